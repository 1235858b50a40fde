//! Each finding with its source lines, as a compiler draws it.

use std::path::Path;

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};

use super::{Checked, Place};
use crate::rules::{Finding, Severity};
use crate::text::{Span, escape_controls, steers_terminal};
use crate::workspace::Location;

/// A longer line is pointed at but not drawn.
const MAX_LINE_LENGTH: usize = 4096;

pub fn render(checked: &Checked, base: &Path, has_colour: bool) -> String {
    let renderer = if has_colour {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    let drawn = checked
        .findings
        .iter()
        .map(|finding| draw(finding, base, &renderer) + "\n\n");
    drawn.chain([checked.summary() + "\n"]).collect()
}

fn draw(finding: &Finding, base: &Path, renderer: &Renderer) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Information => Level::INFO.with_name("information"),
        Severity::Hint => Level::NOTE.with_name("hint"),
    };
    let related = finding
        .related
        .iter()
        .filter(|(at, _)| !same_line(at, &finding.at));
    let group = level
        .primary_title(escape_controls(&finding.problem))
        .id(finding.rule.code)
        .element(source(&finding.at, None, base))
        .elements(related.map(|(at, label)| source(at, Some(label), base)))
        .element(Level::HELP.message(escape_controls(&finding.help)));
    renderer.render(&[group])
}

fn same_line(left: &Location, right: &Location) -> bool {
    left.path() == right.path() && left.line_number() == right.line_number()
}

/// The first line of `at`, marked as the finding's own place or, with a `label`, as a related one.
fn source<'a>(at: &Location, label: Option<&'a str>, base: &Path) -> Element<'a> {
    let Place { path, start, .. } = Place::new(at, base);
    let path = escape_controls(&path).into_owned();
    let (text, line) = (at.document.text(), at.document.line_around(at.span.start));
    if line.range().is_empty() || line.range().len() > MAX_LINE_LENGTH {
        return Origin::path(path)
            .line(start.line)
            .char_column(start.column)
            .into();
    }
    // One stand-in for each control character keeps the columns right.
    let drawable = |end: usize| {
        let is_safe = |c: char| c == '\t' || !steers_terminal(c);
        Span::new(line.start, end.min(line.end))
            .slice(text)
            .replace(|c| !is_safe(c), "\u{fffd}")
    };
    let marked = drawable(at.span.start).len()..drawable(at.span.end).len();
    let kind = if label.is_some() {
        AnnotationKind::Context
    } else {
        AnnotationKind::Primary
    };
    let snippet = Snippet::source(drawable(line.end))
        .line_start(start.line)
        .path(path);
    snippet.annotation(kind.span(marked).label(label)).into()
}
