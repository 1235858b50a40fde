//! What every report is made from: the sum of a run of `--check`, and the places of its findings.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::rules::{Finding, Rule, Severity};
use crate::text::{Encoding, counted};
use crate::workspace::{Document, Location, layout};

/// How much was checked, and what was found.
#[derive(Debug, Default)]
pub struct CheckResults {
    pub workspaces: usize,
    pub files: usize,
    /// How many findings there are of each severity.
    pub counts: BTreeMap<Severity, usize>,
    pub reports: Vec<FileReport>,
    /// The codes of the rules that `lsp.toml` lowered or turned off.
    pub lowered: BTreeSet<&'static str>,
}

impl CheckResults {
    pub fn merge(&mut self, other: Self) {
        self.workspaces += other.workspaces;
        self.files += other.files;
        for (severity, count) in other.counts {
            *self.counts.entry(severity).or_default() += count;
        }
        self.reports.extend(other.reports);
        self.lowered.extend(other.lowered);
    }

    pub fn worst_severity(&self) -> Option<Severity> {
        self.counts.keys().max().copied()
    }

    pub(super) fn records(&self) -> Vec<&ReportFinding> {
        self.reports.iter().flat_map(|it| &it.records).collect()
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
        self.counts.get(&severity).copied().unwrap_or(0)
    }
}

/// The findings of one file: as `text` for the formats that are lines, and as `records` for those
/// that are JSON, whose text would take several times the room.
#[derive(Debug)]
pub struct FileReport {
    pub(super) path: Arc<str>,
    pub(super) text: Box<str>,
    pub(super) records: Box<[ReportFinding]>,
}

/// A finding that no longer holds on to its files.
#[derive(Debug)]
pub(super) struct ReportFinding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub message: Box<str>,
    pub location: ReportLocation,
    pub related: Box<[RelatedPlace]>,
}

#[derive(Debug, Serialize)]
pub(super) struct RelatedPlace {
    pub message: String,
    #[serde(flatten)]
    pub location: ReportLocation,
}

impl ReportFinding {
    pub fn new<'a>(finding: &'a Finding, paths: &mut RelativePaths<'a>) -> Self {
        let related = finding.related.iter().map(|(at, label)| RelatedPlace {
            message: label.clone(),
            location: ReportLocation::new(at, paths),
        });
        Self {
            rule: finding.rule,
            severity: finding.severity,
            message: finding.message().into(),
            related: related.collect(),
            location: ReportLocation::new(&finding.at, paths),
        }
    }
}

/// Spells paths from one folder, each once however many findings name it.
pub(super) struct RelativePaths<'a> {
    base: &'a Path,
    known: HashMap<&'a OsStr, Arc<str>>,
}

impl<'a> RelativePaths<'a> {
    pub fn new(base: &'a Path) -> Self {
        let known = HashMap::new();
        Self { base, known }
    }

    pub fn get(&mut self, at: &'a Location) -> Arc<str> {
        let entry = self.known.entry(at.path().as_os_str());
        let spelt = entry.or_insert_with(|| layout::relative(at.path(), self.base).into());
        spelt.clone()
    }
}

/// A location as the reports write it.
#[derive(Debug, Serialize)]
pub(super) struct ReportLocation {
    #[serde(serialize_with = "serialize_path")]
    pub path: Arc<str>,
    pub start: LineColumn,
    pub end: LineColumn,
}

fn serialize_path<S: Serializer>(path: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(path)
}

/// A line, and a column in characters. Both are counted from 1.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct LineColumn {
    pub line: usize,
    pub column: usize,
}

impl ReportLocation {
    pub fn new<'a>(at: &'a Location, paths: &mut RelativePaths<'a>) -> Self {
        Self {
            path: paths.get(at),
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
