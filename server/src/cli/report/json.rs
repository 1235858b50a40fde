//! The JSON report. Its shape is public: keys may be added, but none is ever changed or removed.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;

use super::results::{CheckResults, ReportLocation};
use crate::cli::output;
use crate::rules::Finding;

#[derive(Serialize)]
struct JsonReport<'a> {
    version: u32,
    checked: CheckedCounts,
    findings: Vec<JsonFinding<'a>>,
    lowered: &'a BTreeSet<&'a str>,
}

#[derive(Serialize)]
struct CheckedCounts {
    workspaces: usize,
    files: usize,
}

#[derive(Serialize)]
struct JsonFinding<'a> {
    code: &'a str,
    severity: &'a str,
    message: String,
    #[serde(flatten)]
    location: ReportLocation,
    related: Vec<RelatedLocation<'a>>,
}

#[derive(Serialize)]
struct RelatedLocation<'a> {
    message: &'a str,
    #[serde(flatten)]
    location: ReportLocation,
}

pub fn render(results: &CheckResults, base: &Path) -> String {
    let findings = results
        .findings
        .iter()
        .map(|finding| JsonFinding::new(finding, base))
        .collect();
    output::json(&JsonReport {
        version: 1,
        checked: CheckedCounts {
            workspaces: results.workspaces,
            files: results.files,
        },
        findings,
        lowered: &results.lowered,
    })
}

impl<'a> JsonFinding<'a> {
    fn new(finding: &'a Finding, base: &Path) -> Self {
        let mut related = Vec::new();
        for (at, message) in &finding.related {
            let location = ReportLocation::new(at, base);
            related.push(RelatedLocation { message, location });
        }
        Self {
            code: finding.rule.code,
            severity: finding.severity.as_str(),
            message: finding.message(),
            location: ReportLocation::new(&finding.at, base),
            related,
        }
    }
}
