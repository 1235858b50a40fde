//! One line for each finding.

use std::path::Path;

use super::{Checked, Place};
use crate::text::escape_controls;

pub fn render(checked: &Checked, base: &Path) -> String {
    let lines = checked.findings.iter().map(|finding| {
        let Place { path, start, .. } = Place::new(&finding.at, base);
        let (severity, code) = (finding.severity.as_str(), finding.rule.code);
        let line = format!(
            "{path}:{}:{}: {severity}[{code}]: {}",
            start.line,
            start.column,
            finding.message()
        );
        escape_controls(&line).into_owned()
    });
    lines
        .chain([checked.summary()])
        .map(|line| line + "\n")
        .collect()
}
