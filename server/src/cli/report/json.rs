//! The JSON report. Its shape is public: keys may be added, but none is ever changed or removed.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;

use super::{Checked, Place};

#[derive(Serialize)]
struct Report<'a> {
    version: u32,
    checked: Amount,
    findings: Vec<Finding<'a>>,
    lowered: &'a BTreeSet<&'a str>,
}

#[derive(Serialize)]
struct Amount {
    workspaces: usize,
    files: usize,
}

#[derive(Serialize)]
struct Finding<'a> {
    code: &'a str,
    severity: &'a str,
    message: String,
    #[serde(flatten)]
    place: Place,
    related: Vec<Related<'a>>,
}

#[derive(Serialize)]
struct Related<'a> {
    message: &'a str,
    #[serde(flatten)]
    place: Place,
}

pub fn render(checked: &Checked, base: &Path) -> String {
    let findings = checked.findings.iter().map(|finding| Finding {
        code: finding.rule.code,
        severity: finding.severity.as_str(),
        message: finding.message(),
        place: Place::new(&finding.at, base),
        related: finding
            .related
            .iter()
            .map(|(at, message)| Related {
                message,
                place: Place::new(at, base),
            })
            .collect(),
    });
    let amount = Amount {
        workspaces: checked.workspaces,
        files: checked.files,
    };
    crate::cli::output::json(&Report {
        version: 1,
        checked: amount,
        findings: findings.collect(),
        lowered: &checked.lowered,
    })
}
