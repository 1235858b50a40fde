//! The JSON report. Its shape is public: keys may be added, but none is ever changed or removed.

use std::collections::BTreeSet;

use serde::Serialize;

use super::results::{CheckResults, RelatedPlace, ReportFinding, ReportLocation};
use crate::cli::json_list;
use crate::cli::output::CliError;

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
    message: &'a str,
    #[serde(flatten)]
    location: &'a ReportLocation,
    related: &'a [RelatedPlace],
}

pub fn print(results: &CheckResults) -> Result<(), CliError> {
    let report = JsonReport {
        version: 1,
        checked: CheckedCounts {
            workspaces: results.workspaces,
            files: results.files,
        },
        findings: Vec::new(),
        lowered: &results.lowered,
    };
    json_list::print(&report, "findings", &results.records(), JsonFinding::new)
}

impl<'a> JsonFinding<'a> {
    fn new(finding: &'a ReportFinding) -> Self {
        Self {
            code: finding.rule.code,
            severity: finding.severity.as_str(),
            message: &finding.message,
            location: &finding.location,
            related: &finding.related,
        }
    }
}
