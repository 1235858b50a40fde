//! The requests about one position: definition, references, highlights, links, hover and completion.

use std::collections::HashSet;

use lsp_types::{
    self as lsp, CompletionItem, CompletionItemKind, CompletionList, CompletionResponse,
    InsertTextFormat, Position, TextEdit,
};

use crate::ide::completion::{self, Item, ItemKind};
use crate::ide::target::{self, Target};
use crate::ide::{hover, navigation};
use crate::lsp::snapshot::DocumentSnapshot;
use crate::lsp::{from_proto, to_proto};
use crate::text::Span;
use crate::workspace::Location;

pub fn target_at(file: &DocumentSnapshot, position: Position) -> Option<Target<'_>> {
    let offset = from_proto::offset(file.converter(), &file.document, position);
    let (target, _span) = Target::at(file.scope(), offset)?;
    Some(target)
}

fn locations(file: &DocumentSnapshot, places: &[Location]) -> Vec<lsp::Location> {
    places
        .iter()
        .filter_map(|place| to_proto::location(file.converter(), place))
        .collect()
}

pub fn definition(
    file: &DocumentSnapshot,
    position: Position,
) -> Option<lsp::GotoDefinitionResponse> {
    let target = target_at(file, position)?;
    let definitions = navigation::definitions(file.scope(), &target);
    Some(locations(file, &definitions).into())
}

pub fn references(
    file: &DocumentSnapshot,
    position: Position,
    with_definitions: bool,
) -> Option<Vec<lsp::Location>> {
    let target = target_at(file, position)?;
    let definitions = navigation::definitions(file.scope(), &target);
    let defining: HashSet<_> = definitions
        .iter()
        .map(|place| (place.path(), place.span))
        .collect();
    let mut places = if with_definitions {
        definitions.clone()
    } else {
        Vec::new()
    };
    for place in navigation::references(file.scope(), &target) {
        if !defining.contains(&(place.path(), place.span)) {
            places.push(place);
        }
    }
    Some(locations(file, &places))
}

pub fn highlights(
    file: &DocumentSnapshot,
    position: Position,
) -> Option<Vec<lsp::DocumentHighlight>> {
    let target = target_at(file, position)?;
    let definitions = navigation::definitions(file.scope(), &target);
    let mut defining: HashSet<Span> = HashSet::new();
    for place in &definitions {
        if place.path() == file.document.path() {
            defining.insert(place.span);
        }
    }
    let mut highlights = Vec::new();
    for span in navigation::occurrences(file.scope(), &target) {
        let kind = if defining.contains(&span) {
            lsp::DocumentHighlightKind::WRITE
        } else {
            lsp::DocumentHighlightKind::READ
        };
        highlights.push(lsp::DocumentHighlight {
            range: to_proto::range(file.converter(), &file.document, span),
            kind: Some(kind),
        });
    }
    Some(highlights)
}

pub fn links(file: &DocumentSnapshot) -> Vec<lsp::DocumentLink> {
    let mut links = Vec::new();
    for (target, span) in target::positional_targets(file.scope()) {
        if let Target::ProjectFile(path) = target
            && let Some(uri) = file.converter().uri(&path)
        {
            let range = to_proto::range(file.converter(), &file.document, span);
            links.push(lsp::DocumentLink {
                range,
                target: Some(uri),
                tooltip: None,
                data: None,
            });
        }
    }
    links
}

pub fn hover(file: &DocumentSnapshot, position: Position) -> Option<lsp::Hover> {
    let offset = from_proto::offset(file.converter(), &file.document, position);
    let (card, span) = hover::at(file.scope(), offset)?;
    let as_markdown = file.converter().client.markdown_hover;
    let kind = if as_markdown {
        lsp::MarkupKind::Markdown
    } else {
        lsp::MarkupKind::PlainText
    };
    let content = lsp::MarkupContent {
        kind,
        value: card.render(as_markdown, |path| {
            file.converter().uri(path).map(String::from)
        }),
    };
    Some(lsp::Hover {
        contents: lsp::HoverContents::Markup(content),
        range: Some(to_proto::range(file.converter(), &file.document, span)),
    })
}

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
