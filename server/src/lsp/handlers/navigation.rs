//! Requests about what stands at a position.

use std::collections::HashSet;

use lsp_types::{self as lsp, Position};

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
        value: card.render(as_markdown),
    };
    Some(lsp::Hover {
        contents: lsp::HoverContents::Markup(content),
        range: Some(to_proto::range(file.converter(), &file.document, span)),
    })
}
