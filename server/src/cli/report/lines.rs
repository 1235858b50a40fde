//! The two reports that have one line for each finding.

use super::results::{RelativePaths, ReportLocation};
use crate::rules::{Finding, Severity};
use crate::text::escape_controls;

pub fn concise<'a>(finding: &'a Finding, paths: &mut RelativePaths<'a>) -> String {
    let ReportLocation { path, start, .. } = ReportLocation::new(&finding.at, paths);
    let line = format!(
        "{path}:{}:{}: {}[{}]: {}",
        start.line,
        start.column,
        finding.severity.as_str(),
        finding.rule.code,
        finding.message()
    );
    [&escape_controls(&line), "\n"].concat()
}

/// A workflow command, which GitHub Actions turns into an annotation.
pub fn github<'a>(finding: &'a Finding, paths: &mut RelativePaths<'a>) -> String {
    let command = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Information | Severity::Hint => "notice",
    };
    let ReportLocation { path, start, end } = ReportLocation::new(&finding.at, paths);
    let file = escape_property(&path);
    let mut properties = format!("file={file},line={},endLine={}", start.line, end.line);
    // GitHub takes columns only for an annotation of one line.
    if start.line == end.line {
        properties += &format!(",col={},endColumn={}", start.column, end.column);
    }
    let title = finding.rule.code;
    // GitHub shows ten annotations of a severity. Of the others it logs only the message, so that
    // has to name the place and the rule too.
    let place = format!("{path}:{}:{}", start.line, start.column);
    let message = escape_message(&format!("{place}: {title}: {}", finding.message()));
    format!("::{command} {properties},title={title}::{message}\n")
}

/// A raw line break would let text from a file start a workflow command of its own.
fn escape_message(text: &str) -> String {
    let encoded = text
        .replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A");
    escape_controls(&encoded).into_owned()
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}
