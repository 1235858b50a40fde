//! Requests about what stands at a position.

use std::collections::HashSet;
use std::sync::Arc;

use lsp_types::{self as lsp, TextDocumentPositionParams, Url};

use super::Focus;
use crate::disk::clock;
use crate::ide::completion::{self, Item, ItemKind};
use crate::ide::target::{self, Target};
use crate::ide::{hover, navigation};
use crate::lsp::convert::Converter;
use crate::lsp::session::Session;
use crate::lsp::view::live_workspaces;
use crate::text::Span;
use crate::workspace::Location;

const MAX_COMPLETIONS: usize = 1000;

/// The document and the offset that a request is about, with the other workspaces if what stands there needs them.
async fn focus_at(
    session: &Arc<Session>,
    at: TextDocumentPositionParams,
) -> Option<(Focus, usize)> {
    let mut focus = Focus::on(session, &at.text_document.uri).await?;
    let offset = Converter::new(session).offset(&focus.document, at.position);
    if Target::at(focus.scope(), offset).is_some_and(|(target, _)| target.spans_workspaces()) {
        session.settled().await;
        focus.neighbours = live_workspaces(session, &focus.view.shared.root);
    }
    Some((focus, offset))
}

fn converted(session: &Session, places: &[Location]) -> Vec<lsp::Location> {
    let converter = Converter::new(session);
    places
        .iter()
        .filter_map(|place| converter.location(place))
        .collect()
}

pub async fn definition(
    session: &Arc<Session>,
    at: TextDocumentPositionParams,
) -> Option<lsp::GotoDefinitionResponse> {
    let (focus, offset) = focus_at(session, at).await?;
    let (target, _) = Target::at(focus.scope(), offset)?;
    Some(converted(session, &navigation::definitions(focus.scope(), &target)).into())
}

pub async fn references(
    session: &Arc<Session>,
    at: TextDocumentPositionParams,
    with_definitions: bool,
) -> Option<Vec<lsp::Location>> {
    let (focus, offset) = focus_at(session, at).await?;
    let (target, _) = Target::at(focus.scope(), offset)?;
    let mut places = navigation::definitions(focus.scope(), &target);
    let defining: HashSet<_> = places
        .iter()
        .map(|place| (place.path().to_owned(), place.span))
        .collect();
    places.retain(|_| with_definitions);
    let all = navigation::references(focus.scope(), &target).into_iter();
    places.extend(all.filter(|place| !defining.contains(&(place.path().to_owned(), place.span))));
    Some(converted(session, &places))
}

pub async fn highlights(
    session: &Arc<Session>,
    at: TextDocumentPositionParams,
) -> Option<Vec<lsp::DocumentHighlight>> {
    let (focus, offset) = focus_at(session, at).await?;
    let (target, _) = Target::at(focus.scope(), offset)?;
    let definitions = navigation::definitions(focus.scope(), &target).into_iter();
    let defining: HashSet<Span> = definitions
        .filter(|place| place.path() == focus.document.path())
        .map(|place| place.span)
        .collect();
    let highlight = |span| lsp::DocumentHighlight {
        range: Converter::new(session).range(&focus.document, span),
        kind: Some(if defining.contains(&span) {
            lsp::DocumentHighlightKind::WRITE
        } else {
            lsp::DocumentHighlightKind::READ
        }),
    };
    Some(
        navigation::occurrences(focus.scope(), &target)
            .into_iter()
            .map(highlight)
            .collect(),
    )
}

pub async fn links(session: &Arc<Session>, uri: &Url) -> Option<Vec<lsp::DocumentLink>> {
    let (focus, converter) = (Focus::on(session, uri).await?, Converter::new(session));
    let links = target::placed(focus.scope())
        .into_iter()
        .filter_map(|(target, span)| {
            let Target::ProjectFile(path) = target else {
                return None;
            };
            let range = converter.range(&focus.document, span);
            Some(lsp::DocumentLink {
                range,
                target: Some(session.uri_of(&path)?),
                tooltip: None,
                data: None,
            })
        });
    Some(links.collect())
}

pub async fn hover(session: &Arc<Session>, at: TextDocumentPositionParams) -> Option<lsp::Hover> {
    let (focus, offset) = focus_at(session, at).await?;
    let ((card, span), as_markdown) = (
        hover::at(focus.scope(), offset)?,
        session.profile().markdown_hover,
    );
    let kind = if as_markdown {
        lsp::MarkupKind::Markdown
    } else {
        lsp::MarkupKind::PlainText
    };
    Some(lsp::Hover {
        contents: lsp::HoverContents::Markup(lsp::MarkupContent {
            kind,
            value: card.render(as_markdown),
        }),
        range: Some(Converter::new(session).range(&focus.document, span)),
    })
}

pub async fn completion(
    session: &Arc<Session>,
    at: TextDocumentPositionParams,
) -> Option<lsp::CompletionResponse> {
    let (focus, converter) = (
        Focus::on(session, &at.text_document.uri).await?,
        Converter::new(session),
    );
    let items = completion::at(
        focus.scope(),
        converter.offset(&focus.document, at.position),
        &clock::now(),
    );
    let takes_snippets = session.profile().snippets;
    let offered = items
        .into_iter()
        .filter(|item| takes_snippets || item.kind != ItemKind::Template);
    let convert = |(
        rank,
        Item {
            label,
            kind,
            detail,
            text,
            span,
        },
    ): (usize, Item)| lsp::CompletionItem {
        // A template replaces the start of its line, by which the editor would otherwise filter it out.
        filter_text: (kind == ItemKind::Template)
            .then(|| format!("{}{label}", span.slice(focus.document.text()))),
        insert_text_format: (kind == ItemKind::Template).then_some(lsp::InsertTextFormat::SNIPPET),
        kind: Some(match kind {
            ItemKind::Key => lsp::CompletionItemKind::FIELD,
            ItemKind::Value => lsp::CompletionItemKind::ENUM_MEMBER,
            ItemKind::Id => lsp::CompletionItemKind::REFERENCE,
            ItemKind::Template => lsp::CompletionItemKind::SNIPPET,
        }),
        sort_text: Some(format!("{rank:04}")),
        text_edit: Some(lsp::TextEdit::new(converter.range(&focus.document, span), text).into()),
        label,
        detail,
        ..Default::default()
    };
    let items: Vec<_> = offered
        .take(MAX_COMPLETIONS)
        .enumerate()
        .map(convert)
        .collect();
    // Which ids are offered depends on the letters typed, so the editor must ask again.
    Some(
        lsp::CompletionList {
            is_incomplete: true,
            items,
        }
        .into(),
    )
}
