//! The outline of a file: its headings, and the questions and ids that it defines.

use std::collections::BTreeMap;

use super::Scope;
use super::entries::{self, SymbolKind};
use super::syntax::Syntax;
use crate::markdown::{self, Field, Heading};
use crate::text::{Span, excerpt};

/// The level of an entry that is no heading, and so has no children.
const LEAF: usize = 7;

/// An entry of an outline. Entries come in order, and one lies inside another if its extent does.
#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: String,
    /// Its status, if it has one.
    pub detail: Option<String>,
    pub kind: SymbolKind,
    /// What is selected on going there.
    pub span: Span,
    pub extent: Span,
    level: usize,
}

impl Symbol {
    fn section(title: &str, level: usize, line: Span) -> Self {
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

/// The headings, each reaching to the next of its level. Where the tree has lost one, the scanner's fills in.
pub fn sections(syntax: &Syntax) -> Vec<Symbol> {
    let document = &syntax.document;
    let mut by_line: BTreeMap<usize, Symbol> = BTreeMap::new();
    let mut frontmatter_end = 0;
    for (kind, span) in syntax.blocks() {
        let written = span.slice(document.text());
        let heading = match kind {
            "atx_heading" => Heading::parse_lenient(written),
            "setext_heading" => underlined(written),
            "minus_metadata" => {
                frontmatter_end = span.end;
                None
            }
            _ => None,
        };
        let line = document.line_around(span.start);
        by_line.extend(heading.map(|heading| {
            (
                line.start,
                Symbol::section(heading.title, heading.level, line),
            )
        }));
    }
    for line in markdown::unfenced(document.body())
        .filter(|line| document.span(line).start >= frontmatter_end)
    {
        if let Some(Heading { title, level }) = Heading::parse(line) {
            let span = document.span(line);
            by_line
                .entry(span.start)
                .or_insert_with(|| Symbol::section(title, level, span));
        }
    }
    let mut sections: Vec<Symbol> = by_line.into_values().collect();
    extend_to_next(&mut sections, document.text());
    sections
}

/// A setext heading, unless it is really a field or a table row above a rule.
fn underlined(written: &str) -> Option<Heading<'_>> {
    let title = written.lines().next()?.trim();
    let is_data = written
        .lines()
        .any(|line| Field::parse(line).is_some() || line.starts_with('|'));
    (!is_data).then_some(Heading {
        title,
        level: if written.ends_with('=') { 1 } else { 2 },
    })
}

fn extend_to_next(sections: &mut [Symbol], text: &str) {
    let mut ends = [text.trim_end().len(); LEAF];
    for section in sections.iter_mut().rev() {
        section.extent.end = ends[section.level].max(section.span.end);
        ends[section.level..].fill(
            Span::new(0, section.span.start)
                .slice(text)
                .trim_end()
                .len(),
        );
    }
}

/// Every entry of the document's outline, given its `sections`.
pub fn symbols(scope: Scope, sections: Vec<Symbol>) -> Vec<Symbol> {
    let document = scope.document;
    let mut by_line: BTreeMap<usize, Symbol> = sections
        .into_iter()
        .map(|one| (one.span.start, one))
        .collect();
    for entry in entries::in_document(scope) {
        let line = document.line_around(entry.span.start);
        let symbol = by_line
            .entry(line.start)
            .or_insert_with(|| Symbol::section(&entry.name(), LEAF, line));
        (symbol.kind, symbol.detail) = (entry.kind, entry.status);
    }
    by_line.into_values().collect()
}
