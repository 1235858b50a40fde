//! What a run of `--check` adds up to.

use std::collections::BTreeSet;

use crate::rules::{Finding, Severity};
use crate::text::counted;
use crate::workspace::layout;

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
