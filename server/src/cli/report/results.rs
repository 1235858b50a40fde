//! What every report is made from: the sum of a run of `--check`, and the places of its findings.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;

use crate::rules::{Finding, Severity};
use crate::text::{Encoding, counted};
use crate::workspace::{Document, Location, layout};

/// How much was checked, and what was found.
#[derive(Debug, Default)]
pub struct CheckResults {
    pub workspaces: usize,
    pub files: usize,
    pub findings: Vec<Finding>,
    /// The codes of the rules that `lsp.toml` lowered or turned off.
    pub lowered: BTreeSet<&'static str>,
}

impl CheckResults {
    pub fn merge(mut self, other: Self) -> Self {
        self.workspaces += other.workspaces;
        self.files += other.files;
        self.findings.extend(other.findings);
        self.lowered.extend(other.lowered);
        self
    }

    /// The last line of a report. It gives counts and never says "clean", so that a run which found
    /// nothing to check does not look like a pass.
    pub fn summary(&self) -> String {
        let mut summary = format!(
            "Checked {} ({}): {}, {}",
            counted(self.workspaces, "workspace"),
            counted(self.files, "file"),
            counted(self.count(Severity::Error), "error"),
            counted(self.count(Severity::Warning), "warning"),
        );
        let notes = self.count(Severity::Information) + self.count(Severity::Hint);
        if notes > 0 {
            summary += &format!(", {}", counted(notes, "note"));
        }
        summary.push('.');
        if !self.lowered.is_empty() {
            let codes: Vec<&str> = self.lowered.iter().copied().collect();
            summary += &format!(" Lowered by {}: {}.", layout::CONFIG, codes.join(", "));
        }
        summary
    }

    fn count(&self, severity: Severity) -> usize {
        self.findings
            .iter()
            .filter(|finding| finding.severity == severity)
            .count()
    }
}

/// A location as the reports write it.
#[derive(Debug, Serialize)]
pub(super) struct ReportLocation {
    pub path: String,
    pub start: LineColumn,
    pub end: LineColumn,
}

/// A line, and a column in characters. Both are counted from 1.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct LineColumn {
    pub line: usize,
    pub column: usize,
}

impl ReportLocation {
    /// The path is made relative to `base`.
    pub fn new(at: &Location, base: &Path) -> Self {
        Self {
            path: layout::relative(at.path(), base),
            start: LineColumn::new(&at.document, at.span.start),
            end: LineColumn::new(&at.document, at.span.end),
        }
    }
}

impl LineColumn {
    fn new(document: &Document, offset: usize) -> Self {
        let position = document.position(offset, Encoding::Characters);
        Self {
            line: position.line + 1,
            column: position.column + 1,
        }
    }
}
