//! What folds, and how a selection grows.

use super::outline;
use super::syntax::Syntax;
use crate::text::Span;

const FOLDING_NODES: [&str; 6] = [
    "fenced_code_block",
    "pipe_table",
    "list_item",
    "block_quote",
    "html_block",
    "minus_metadata",
];

/// The protocol nests each step in the one before, and JSON readers give up at some depth.
const MAX_SELECTION_STEPS: usize = 32;

/// The first and last line of each fold, in order. Editors show one fold a line, so the outermost is kept.
pub fn folds(syntax: &Syntax) -> Vec<[usize; 2]> {
    let sections: Vec<Span> = outline::sections(syntax)
        .into_iter()
        .map(|section| section.extent)
        .collect();
    // A block that swallows a heading was misread.
    let is_sound = |block: &Span| {
        let next = sections.get(sections.partition_point(|section| section.start <= block.start));
        next.is_none_or(|next| block.end <= next.start)
    };
    let blocks = syntax
        .blocks()
        .filter(|(kind, _)| FOLDING_NODES.contains(kind))
        .map(|(_, span)| span)
        .filter(is_sound);
    let lines =
        |span: Span| [span.start, span.end].map(|offset| syntax.document.lines().line_at(offset));
    let mut folds: Vec<_> = sections
        .iter()
        .copied()
        .chain(blocks)
        .map(lines)
        .filter(|[first, last]| first < last)
        .collect();
    folds.sort_by_key(|&[first, last]| (first, std::cmp::Reverse(last)));
    folds.dedup_by_key(|[first, _]| *first);
    folds
}

/// For each offset the spans around it, from the whole file inwards.
pub fn selections(syntax: &Syntax, offsets: &[usize]) -> Vec<Vec<Span>> {
    let sections = outline::sections(syntax)
        .into_iter()
        .map(|section| section.extent);
    let blocks = syntax
        .nodes()
        .filter(|&(kind, _)| kind != "section")
        .map(|(_, span)| span);
    let whole = Span::new(0, syntax.document.text().len());
    let all: Vec<Span> = [whole].into_iter().chain(sections).chain(blocks).collect();
    let around = |&offset: &usize| {
        let line = syntax.document.line_around(offset);
        let mut spans: Vec<Span> = all
            .iter()
            .copied()
            .chain([line])
            .filter(|span| span.touches(offset))
            .collect();
        spans.sort_by_key(|span| std::cmp::Reverse(span.end - span.start));
        spans.dedup_by(|inner, outer| inner == outer || !outer.covers(*inner));
        if spans.len() > MAX_SELECTION_STEPS {
            spans.drain(1..=spans.len() - MAX_SELECTION_STEPS);
        }
        spans
    };
    offsets.iter().map(around).collect()
}
