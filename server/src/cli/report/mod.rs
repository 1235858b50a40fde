//! The reports of `--check`, one file for each format.

mod concise;
mod full;
mod github;
mod json;
mod sarif;

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;

use super::arguments::Format;
use super::output::{self, CliError};
use crate::disk;
use crate::rules::{Finding, Severity};
use crate::text::{Encoding, counted};
use crate::workspace::{Location, layout};

/// How much was checked, and what was found.
#[derive(Debug, Default)]
pub struct Checked {
    pub workspaces: usize,
    pub files: usize,
    pub findings: Vec<Finding>,
    /// The codes of the rules that `lsp.toml` lowered or turned off.
    pub lowered: BTreeSet<&'static str>,
}

impl Checked {
    pub fn merge(mut self, other: Self) -> Self {
        self.workspaces += other.workspaces;
        self.files += other.files;
        self.findings.extend(other.findings);
        self.lowered.extend(other.lowered);
        self
    }

    /// The last line of a report. It never says "clean": with nothing to check, that would be no news.
    fn summary(&self) -> String {
        let count = |severity| {
            self.findings
                .iter()
                .filter(|finding| finding.severity == severity)
                .count()
        };
        let mut found = vec![
            counted(count(Severity::Error), "error"),
            counted(count(Severity::Warning), "warning"),
        ];
        let notes = count(Severity::Information) + count(Severity::Hint);
        found.extend((notes > 0).then(|| counted(notes, "note")));
        let lowered = Vec::from_iter(self.lowered.iter().copied()).join(", ");
        let tuning = if lowered.is_empty() {
            lowered
        } else {
            format!(" Lowered by {}: {lowered}.", layout::CONFIG)
        };
        format!(
            "Checked {} ({}): {}.{tuning}",
            counted(self.workspaces, "workspace"),
            counted(self.files, "file"),
            found.join(", ")
        )
    }
}

/// A line and a column in characters, both counted from 1.
#[derive(Clone, Copy, Debug, Serialize)]
struct Point {
    line: usize,
    column: usize,
}

/// A location as reports write it.
#[derive(Debug, Serialize)]
struct Place {
    path: String,
    start: Point,
    end: Point,
}

impl Place {
    fn new(at: &Location, base: &Path) -> Self {
        let [start, end] = [at.span.start, at.span.end].map(|offset| {
            let position = at.document.position(offset, Encoding::Characters);
            Point {
                line: position.line + 1,
                column: position.column + 1,
            }
        });
        Self {
            path: layout::relative(at.path(), base),
            start,
            end,
        }
    }
}

pub fn print(mut checked: Checked, format: Format, here: &Path) -> Result<(), CliError> {
    let is_for_a_forge = matches!(format, Format::Github | Format::Sarif);
    let of_findings = || disk::git_top_level(layout::root_of(checked.findings.first()?.at.path())?);
    let top = is_for_a_forge
        .then(|| disk::git_top_level(here).or_else(of_findings))
        .flatten();
    let base = top.unwrap_or(here).to_owned();
    checked
        .findings
        .sort_by_cached_key(|finding| layout::relative(finding.at.path(), &base));
    output::print(&match format {
        Format::Full => full::render(&checked, &base, output::has_colour()),
        Format::Concise => concise::render(&checked, &base),
        Format::Json => json::render(&checked, &base),
        Format::Github => github::render(&checked, &base),
        Format::Sarif => sarif::render(&checked, &base),
    })
}
