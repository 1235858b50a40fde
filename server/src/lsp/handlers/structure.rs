//! Outline, folding and selection. These may have to parse the file's tree.

use std::iter::Peekable;
use std::vec::IntoIter;

use lsp_types as lsp;

use crate::ide::outline::{self, Symbol};
use crate::ide::ranges;
use crate::lsp::snapshot::DocumentSnapshot;
use crate::lsp::{from_proto, to_proto};
use crate::text::Span;

fn range(file: &DocumentSnapshot, span: Span) -> lsp::Range {
    to_proto::range(file.converter(), &file.document, span)
}

fn kind(file: &DocumentSnapshot, symbol: &Symbol) -> lsp::SymbolKind {
    to_proto::symbol_kind(symbol.kind, file.converter().client.newer_outline_kinds)
}

pub fn outline(file: &DocumentSnapshot) -> lsp::DocumentSymbolResponse {
    let symbols = outline::symbols(file.scope(), outline::sections(&file.syntax));
    if file.converter().client.nested_symbols {
        let mut symbols = symbols.into_iter().peekable();
        return nested(file, &mut symbols, usize::MAX).into();
    }
    let mut flat = Vec::new();
    for symbol in symbols {
        let location = lsp::Location::new(file.uri.clone(), range(file, symbol.extent));
        let kind = kind(file, &symbol);
        let converted = to_proto::flat_symbol(location, symbol.name, symbol.detail, kind);
        flat.push(converted);
    }
    flat.into()
}

/// Takes from `symbols` those that start before `parent_end`, each with its children.
fn nested(
    file: &DocumentSnapshot,
    symbols: &mut Peekable<IntoIter<Symbol>>,
    parent_end: usize,
) -> Vec<lsp::DocumentSymbol> {
    let mut siblings = Vec::new();
    while let Some(symbol) = symbols.next_if(|symbol| symbol.span.start < parent_end) {
        let children = nested(file, symbols, symbol.extent.end);
        let children = if children.is_empty() {
            None
        } else {
            Some(children)
        };
        // The protocol wants a symbol's name to lie within its range, and we keep that range within
        // its parent's.
        let end = symbol.extent.end.min(parent_end);
        let extent = Span::new(symbol.extent.start, end);
        let selection = Span::new(symbol.span.start, symbol.span.end.min(end));
        #[allow(deprecated, reason = "the type has no other constructor")]
        siblings.push(lsp::DocumentSymbol {
            kind: kind(file, &symbol),
            name: symbol.name,
            detail: symbol.detail,
            range: range(file, extent),
            selection_range: range(file, selection),
            children,
            tags: None,
            deprecated: None,
        });
    }
    siblings
}

pub fn folds(file: &DocumentSnapshot) -> Vec<lsp::FoldingRange> {
    let mut folds = Vec::new();
    for [first, last] in ranges::folds(&file.syntax) {
        folds.push(lsp::FoldingRange {
            start_line: to_proto::number(first),
            end_line: to_proto::number(last),
            ..Default::default()
        });
    }
    folds
}

pub fn selections(
    file: &DocumentSnapshot,
    positions: &[lsp::Position],
) -> Option<Vec<lsp::SelectionRange>> {
    let offsets: Vec<usize> = positions
        .iter()
        .map(|&at| from_proto::offset(file.converter(), &file.document, at))
        .collect();
    let mut selections = Vec::new();
    for spans in ranges::selections(&file.syntax, &offsets) {
        let mut innermost = None;
        for span in spans {
            innermost = Some(lsp::SelectionRange {
                range: range(file, span),
                parent: innermost.map(Box::new),
            });
        }
        selections.push(innermost?);
    }
    Some(selections)
}
