//! The outline of a file: its headings, and the questions and ids that it defines.

use std::collections::BTreeMap;

use super::Scope;
use super::entries::{self, SymbolKind};
use super::syntax::Syntax;
use crate::markdown::{Field, Heading};
use crate::text::{Span, excerpt};

/// The level of a symbol that is not a heading. It is below `######`, so it has no children.
const LEAF_LEVEL: usize = 7;

/// An item of an outline. Symbols come in order, and one is a child of another if its extent lies
/// inside the other's.
#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: String,
    /// Its status, if it has one.
    pub detail: Option<String>,
    pub kind: SymbolKind,
    /// What the editor selects on going there.
    pub span: Span,
    pub extent: Span,
    level: usize,
}

impl Symbol {
    fn new(title: &str, level: usize, line: Span) -> Self {
        // The protocol forbids an empty name.
        let name = if title.is_empty() {
            "#".repeat(level)
        } else {
            excerpt(title).into()
        };
        Self {
            name,
            detail: None,
            kind: SymbolKind::Section,
            span: line,
            extent: line,
            level,
        }
    }
}

/// The headings, each reaching to the next one of the same or a higher level.
pub fn sections(syntax: &Syntax) -> Vec<Symbol> {
    let document = &syntax.document;
    let mut by_line_start: BTreeMap<usize, Symbol> = BTreeMap::new();
    let mut frontmatter_end = 0;
    for (kind, span) in syntax.blocks() {
        if kind == "minus_metadata" {
            frontmatter_end = span.end;
        } else if let Some(heading) = parse_heading(kind, span.slice(document.text())) {
            let line = document.line_around(span.start);
            by_line_start.insert(line.start, Symbol::new(heading.title, heading.level, line));
        }
    }
    // The tree loses headings after a table that it misreads. The scanner's fill in.
    for (text, heading) in document.scan().without_bom().headings() {
        let line = document.span(text);
        if line.start >= frontmatter_end {
            by_line_start
                .entry(line.start)
                .or_insert_with(|| Symbol::new(heading.title, heading.level, line));
        }
    }
    let mut sections: Vec<Symbol> = by_line_start.into_values().collect();
    extend_to_next_heading(&mut sections, document.text());
    sections
}

fn parse_heading<'a>(node_kind: &str, text: &'a str) -> Option<Heading<'a>> {
    match node_kind {
        "atx_heading" => Heading::parse_lenient(text),
        "setext_heading" => parse_underlined_heading(text),
        _ => None,
    }
}

/// `status: open` above `---` is a heading to Markdown, but a field above a rule to the engine.
fn parse_underlined_heading(text: &str) -> Option<Heading<'_>> {
    let is_field_or_row = text
        .lines()
        .any(|line| Field::parse(line).is_some() || line.starts_with('|'));
    if is_field_or_row {
        return None;
    }
    Some(Heading {
        title: text.lines().next()?.trim(),
        level: if text.ends_with('=') { 1 } else { 2 },
    })
}

fn extend_to_next_heading(sections: &mut [Symbol], text: &str) {
    // Going backwards, this holds for each level where a section of that level would end.
    let mut end_by_level = [text.trim_end().len(); LEAF_LEVEL];
    for section in sections.iter_mut().rev() {
        section.extent.end = end_by_level[section.level].max(section.span.end);
        let text_above = Span::new(0, section.span.start).slice(text);
        end_by_level[section.level..].fill(text_above.trim_end().len());
    }
}

/// The whole outline: the `sections`, and what the document defines. A definition that is a heading
/// gives that heading its kind and status.
pub fn symbols(scope: Scope, sections: Vec<Symbol>) -> Vec<Symbol> {
    let mut by_line_start: BTreeMap<usize, Symbol> = sections
        .into_iter()
        .map(|section| (section.span.start, section))
        .collect();
    for entry in entries::in_document(scope) {
        let line = scope.document.line_around(entry.span.start);
        let symbol = by_line_start
            .entry(line.start)
            .or_insert_with(|| Symbol::new(&entry.name(), LEAF_LEVEL, line));
        symbol.kind = entry.kind;
        symbol.detail = entry.status;
    }
    by_line_start.into_values().collect()
}
