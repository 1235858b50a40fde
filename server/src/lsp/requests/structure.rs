//! Outline, folding and selection.

use std::iter::Peekable;
use std::sync::Arc;

use lsp_types as lsp;
use lsp_types::Url;

use super::Focus;
use crate::ide::entries::SymbolKind;
use crate::ide::outline::{self, Symbol};
use crate::ide::ranges;
use crate::ide::syntax::Syntax;
use crate::lsp::convert::{Converter, narrow};
use crate::lsp::session::Session;
use crate::text::Span;
use crate::workspace::Document;

/// Asks `question` of the file's tree, on a blocking thread since that may take a parse.
async fn with_syntax<T: Send + 'static>(
    session: &Arc<Session>,
    uri: &Url,
    question: impl FnOnce(&Syntax) -> T + Send + 'static,
) -> Option<(Focus, T)> {
    let open = session
        .buffers
        .get_mut(&session.path_of(uri)?)
        .and_then(|mut buffer| buffer.syntax());
    let focus = Focus::on(session, uri).await?;
    let syntax = open.unwrap_or_else(|| Syntax::new(focus.document.clone()).into());
    Some((
        focus,
        tokio::task::spawn_blocking(move || question(&syntax))
            .await
            .ok()?,
    ))
}

pub async fn outline(session: &Arc<Session>, uri: Url) -> Option<lsp::DocumentSymbolResponse> {
    let (focus, sections) = with_syntax(session, &uri, outline::sections).await?;
    let (converter, symbols) = (
        Converter::new(session),
        outline::symbols(focus.scope(), sections).into_iter(),
    );
    Some(if session.profile().nested_symbols {
        nested(
            &converter,
            &focus.document,
            &mut symbols.peekable(),
            Span::new(0, usize::MAX),
        )
        .into()
    } else {
        let locate = |span| lsp::Location::new(uri.clone(), converter.range(&focus.document, span));
        symbols
            .map(|symbol| {
                flat(
                    locate(symbol.extent),
                    symbol.name,
                    symbol.detail,
                    symbol.kind,
                )
            })
            .collect::<Vec<_>>()
            .into()
    })
}

/// Takes from `symbols` those that lie in `parent`.
fn nested(
    converter: &Converter,
    document: &Document,
    symbols: &mut Peekable<impl Iterator<Item = Symbol>>,
    parent: Span,
) -> Vec<lsp::DocumentSymbol> {
    let mut siblings = Vec::new();
    while let Some(symbol) = symbols.next_if(|symbol| symbol.span.start < parent.end) {
        let children = nested(converter, document, symbols, symbol.extent);
        let end = symbol.extent.end.min(parent.end);
        #[allow(deprecated, reason = "the type has no other constructor")]
        siblings.push(lsp::DocumentSymbol {
            name: symbol.name,
            detail: symbol.detail,
            kind: kind(symbol.kind),
            range: converter.range(document, Span::new(symbol.extent.start, end)),
            selection_range: converter.range(
                document,
                Span::new(symbol.span.start, symbol.span.end.min(end)),
            ),
            children: Some(children).filter(|children| !children.is_empty()),
            tags: None,
            deprecated: None,
        });
    }
    siblings
}

pub(super) fn flat(
    location: lsp::Location,
    name: String,
    status: Option<String>,
    of: SymbolKind,
) -> lsp::SymbolInformation {
    let name = status
        .iter()
        .fold(name, |name, status| format!("{name} ({status})"));
    #[allow(deprecated, reason = "the type has no other constructor")]
    lsp::SymbolInformation {
        name,
        kind: kind(of),
        location,
        container_name: None,
        tags: None,
        deprecated: None,
    }
}

const fn kind(kind: SymbolKind) -> lsp::SymbolKind {
    match kind {
        SymbolKind::Section => lsp::SymbolKind::STRING,
        SymbolKind::Workspace => lsp::SymbolKind::PACKAGE,
        SymbolKind::Question => lsp::SymbolKind::EVENT,
        SymbolKind::Slice => lsp::SymbolKind::FUNCTION,
        SymbolKind::Gate => lsp::SymbolKind::BOOLEAN,
        SymbolKind::Requirement => lsp::SymbolKind::INTERFACE,
        SymbolKind::Id => lsp::SymbolKind::CONSTANT,
    }
}

pub async fn folds(session: &Arc<Session>, uri: &Url) -> Option<Vec<lsp::FoldingRange>> {
    let (_, folds) = with_syntax(session, uri, ranges::folds).await?;
    let lines = folds.into_iter().map(|fold| fold.map(narrow));
    Some(
        lines
            .map(|[start_line, end_line]| lsp::FoldingRange {
                start_line,
                end_line,
                ..Default::default()
            })
            .collect(),
    )
}

pub async fn selections(
    session: &Arc<Session>,
    params: lsp::SelectionRangeParams,
) -> Option<Vec<lsp::SelectionRange>> {
    let (uri, converter) = (params.text_document.uri, Converter::new(session));
    let owned = session.clone();
    let ask = move |syntax: &Syntax| {
        let offset = |&position| Converter::new(&owned).offset(&syntax.document, position);
        ranges::selections(
            syntax,
            &params.positions.iter().map(offset).collect::<Vec<_>>(),
        )
    };
    let (focus, chains) = with_syntax(session, &uri, ask).await?;
    let link = |parent: Option<lsp::SelectionRange>, span| {
        Some(lsp::SelectionRange {
            range: converter.range(&focus.document, span),
            parent: parent.map(Box::new),
        })
    };
    chains
        .into_iter()
        .map(|spans| spans.into_iter().fold(None, link))
        .collect()
}
