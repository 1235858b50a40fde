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
    let kind = match item.kind {
        ItemKind::Key => CompletionItemKind::FIELD,
        ItemKind::Value => CompletionItemKind::ENUM_MEMBER,
        ItemKind::Id => CompletionItemKind::REFERENCE,
        ItemKind::Template => CompletionItemKind::SNIPPET,
    };
    let mut converted = CompletionItem {
        kind: Some(kind),
        sort_text: Some(format!("{rank:04}")),
        text_edit: Some(TextEdit::new(range, item.text).into()),
        label: item.label,
        detail: item.detail,
        ..Default::default()
    };
    if item.kind == ItemKind::Template {
        // An editor hides an item whose filter text does not match the text that it replaces. A
        // template replaces the start of its line, so its filter text has to begin with that.
        let replaced = item.span.slice(file.document.text());
        converted.filter_text = Some(format!("{replaced}{}", converted.label));
        converted.insert_text_format = Some(InsertTextFormat::SNIPPET);
    }
    converted
}
