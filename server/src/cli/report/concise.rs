//! One line for each finding.

use std::path::Path;

use super::location::ReportLocation;
use super::results::CheckResults;
use crate::text::escape_controls;

pub fn render(results: &CheckResults, base: &Path) -> String {
    let mut report = String::new();
    for finding in &results.findings {
        let ReportLocation { path, start, .. } = ReportLocation::new(&finding.at, base);
        let line = format!(
            "{path}:{}:{}: {}[{}]: {}",
            start.line,
            start.column,
            finding.severity.as_str(),
            finding.rule.code,
            finding.message()
        );
        report += &escape_controls(&line);
        report.push('\n');
    }
    report + &results.summary() + "\n"
}
