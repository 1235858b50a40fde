//! Completion.

use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionList, CompletionResponse, InsertTextFormat,
    Position, TextEdit,
};

use crate::ide::completion::{self, Item, ItemKind};
use crate::lsp::snapshot::DocumentSnapshot;
use crate::lsp::{from_proto, to_proto};

const MAX_COMPLETIONS: usize = 1000;

pub fn completion(file: &DocumentSnapshot, position: Position, now: &str) -> CompletionResponse {
    let offset = from_proto::offset(file.converter(), &file.document, position);
    let mut items = completion::at(file.scope(), offset, now);
    if !file.converter().client.snippets {
        items.retain(|item| item.kind != ItemKind::Template);
    }
    items.truncate(MAX_COMPLETIONS);
    let items = items
        .into_iter()
        .enumerate()
        .map(|(rank, item)| convert(file, rank, item))
        .collect();
    // Which ids are offered depends on the letters typed, so the editor must ask again.
    CompletionList {
        is_incomplete: true,
        items,
    }
    .into()
}

fn convert(file: &DocumentSnapshot, rank: usize, item: Item) -> CompletionItem {
    let range = to_proto::range(file.converter(), &file.document, item.span);
    let mut converted = CompletionItem {
        kind: Some(match item.kind {
            ItemKind::Key => CompletionItemKind::FIELD,
            ItemKind::Value => CompletionItemKind::ENUM_MEMBER,
            ItemKind::Id => CompletionItemKind::REFERENCE,
            ItemKind::Template => CompletionItemKind::SNIPPET,
        }),
        sort_text: Some(format!("{rank:04}")),
        text_edit: Some(TextEdit::new(range, item.text).into()),
        label: item.label,
        detail: item.detail,
        ..Default::default()
    };
    if item.kind == ItemKind::Template {
        // A template replaces the start of its line, by which the editor would otherwise filter it
        // out.
        converted.filter_text = Some(format!(
            "{}{}",
            item.span.slice(file.document.text()),
            converted.label
        ));
        converted.insert_text_format = Some(InsertTextFormat::SNIPPET);
    }
    converted
}
