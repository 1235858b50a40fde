//! Workflow commands, which GitHub Actions turns into annotations.

use std::path::Path;

use super::{Checked, Place};
use crate::rules::Severity;
use crate::text::escape_controls;

pub fn render(checked: &Checked, base: &Path) -> String {
    let commands = checked.findings.iter().map(|finding| {
        let command = match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Information | Severity::Hint => "notice",
        };
        let Place { path, start, end } = Place::new(&finding.at, base);
        // GitHub takes columns only for an annotation of one line.
        let columns = if start.line == end.line {
            format!(",col={},endColumn={}", start.column, end.column)
        } else {
            String::new()
        };
        let (file, title, message) = (property(&path), finding.rule.code, data(&finding.message()));
        format!(
            "::{command} file={file},line={},endLine={}{columns},title={title}::{message}",
            start.line, end.line
        )
    });
    commands
        .chain([checked.summary()])
        .map(|line| line + "\n")
        .collect()
}

fn data(text: &str) -> String {
    escape_controls(
        &text
            .replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A"),
    )
    .into_owned()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
