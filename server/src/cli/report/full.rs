//! Each finding with its source lines, as a compiler draws it.

use std::borrow::Cow;

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};

use super::results::{RelativePaths, ReportLocation};
use crate::cli::{output, style};
use crate::rules::{Finding, Severity};
use crate::text::{Span, escape_controls, is_display_control};
use crate::workspace::Location;

/// For a longer line, only its position is given.
const MAX_LINE_LENGTH: usize = 4096;

/// It cuts a long source line around its mark, which would be out of place under a wrapped one.
pub fn renderer() -> Renderer {
    let renderer = if output::has_colour() {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    renderer.term_width(style::text_width())
}

pub fn render<'a>(
    finding: &'a Finding,
    paths: &mut RelativePaths<'a>,
    renderer: &Renderer,
) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Information => Level::INFO.with_name("information"),
        Severity::Hint => Level::NOTE.with_name("hint"),
    };
    let mut group = level
        .primary_title(escape_controls(&finding.problem))
        .id(finding.rule.code)
        .element(source_line(&finding.at, None, paths));
    for (at, label) in &finding.related {
        if !is_same_line(at, &finding.at) {
            group = group.element(source_line(at, Some(label), paths));
        }
    }
    group = group.element(Level::HELP.message(escape_controls(&finding.help)));
    renderer.render(&[group]) + "\n\n"
}

fn is_same_line(left: &Location, right: &Location) -> bool {
    left.path() == right.path() && left.line_number() == right.line_number()
}

/// The first line of `at`, marked as the finding's own place or, with a `label`, as a related one.
fn source_line<'a>(
    at: &'a Location,
    label: Option<&'a str>,
    paths: &mut RelativePaths<'a>,
) -> Element<'a> {
    let ReportLocation { path, start, .. } = ReportLocation::new(at, paths);
    let path = escape_controls(&path).into_owned();
    let line = at.document.line_around(at.span.start);
    if line.range().is_empty() || line.range().len() > MAX_LINE_LENGTH {
        let origin = Origin::path(path)
            .line(start.line)
            .char_column(start.column);
        return origin.into();
    }
    // A replaced character may differ in length, so the marks are measured in the printed text.
    let text = at.document.text();
    let mark_start = printable_up_to(text, line, at.span.start).len();
    let mark_end = printable_up_to(text, line, at.span.end).len();
    let kind = match label {
        Some(_) => AnnotationKind::Context,
        None => AnnotationKind::Primary,
    };
    Snippet::source(printable_up_to(text, line, line.end))
        .line_start(start.line)
        .path(path)
        .annotation(kind.span(mark_start..mark_end).label(label))
        .into()
}

/// The part of `line` before the offset `end`. Each control character becomes one U+FFFD, and not
/// an escape, so that the columns stay right.
fn printable_up_to(text: &str, line: Span, end: usize) -> Cow<'_, str> {
    let part = Span::new(line.start, end.min(line.end)).slice(text);
    if let Cow::Borrowed(_) = escape_controls(part) {
        return part.into();
    }
    part.replace(|c| c != '\t' && is_display_control(c), "\u{fffd}")
        .into()
}
