//! Folding ranges and selection ranges.

use std::cmp::Reverse;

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

/// The first and last line of each fold, in order.
pub fn folds(syntax: &Syntax) -> Vec<[usize; 2]> {
    let sections = section_extents(syntax);
    let mut spans = sections.clone();
    for (kind, span) in syntax.blocks() {
        if FOLDING_NODES.contains(&kind) && !runs_into_next_section(span, &sections) {
            spans.push(span);
        }
    }

    let lines = syntax.document.lines();
    let mut folds = Vec::new();
    for span in spans {
        let first = lines.line_at(span.start);
        let last = lines.line_at(span.end);
        if first < last {
            folds.push([first, last]);
        }
    }
    // Editors show one fold for each line, so only the outermost is kept.
    folds.sort_by_key(|&[first, last]| (first, Reverse(last)));
    folds.dedup_by_key(|[first, _]| *first);
    folds
}

/// Such a block was misread: to tree-sitter, a table with a blank row reaches to the file's end.
fn runs_into_next_section(block: Span, sections: &[Span]) -> bool {
    let index = sections.partition_point(|section| section.start <= block.start);
    sections
        .get(index)
        .is_some_and(|next| next.start < block.end)
}

fn section_extents(syntax: &Syntax) -> Vec<Span> {
    let sections = outline::sections(syntax);
    sections.iter().map(|section| section.extent).collect()
}

/// For each offset the spans around it, from the whole file inwards.
pub fn selections(syntax: &Syntax, offsets: &[usize]) -> Vec<Vec<Span>> {
    let mut candidates = vec![Span::new(0, syntax.document.text().len())];
    // The outline's sections replace the tree's, since the tree may have lost a heading.
    candidates.extend(section_extents(syntax));
    for (kind, span) in syntax.nodes() {
        if kind != "section" {
            candidates.push(span);
        }
    }
    offsets
        .iter()
        .map(|&offset| spans_around(offset, syntax.document.line_around(offset), &candidates))
        .collect()
}

fn spans_around(offset: usize, line: Span, candidates: &[Span]) -> Vec<Span> {
    let mut spans: Vec<Span> = candidates
        .iter()
        .copied()
        .chain([line])
        .filter(|span| span.touches(offset))
        .collect();
    spans.sort_by_key(|span| Reverse(span.end - span.start));
    // Each step must be smaller than the one before, and lie inside it.
    spans.dedup_by(|inner, outer| inner == outer || !outer.covers(*inner));
    // Keep the whole file and the innermost steps.
    if spans.len() > MAX_SELECTION_STEPS {
        spans.drain(1..=spans.len() - MAX_SELECTION_STEPS);
    }
    spans
}
