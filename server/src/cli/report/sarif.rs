//! SARIF 2.1.0.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Checked, Place};
use crate::rules::catalog::RULES;
use crate::rules::{Finding, Rule, Severity};
use crate::workspace::Location;

/// The `$id` of the schema.
const SCHEMA: &str = "https://raw.githubusercontent.com/oasis-tcs/sarif-spec/master/Schemata/sarif-schema-2.1.0.json";

const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');

pub fn render(checked: &Checked, base: &Path) -> String {
    let driver = json!({
        "name": env!("CARGO_PKG_NAME"),
        "version": env!("CARGO_PKG_VERSION"),
        "rules": RULES.map(rule).to_vec(),
    });
    let run = json!({
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "results": checked.findings.iter().map(|finding| result(finding, base)).collect::<Value>(),
        "properties": {
            "checked": {"workspaces": checked.workspaces, "files": checked.files},
            "summary": checked.summary(),
        },
    });
    crate::cli::output::json(&json!({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}))
}

fn rule(rule: &Rule) -> Value {
    json!({
        "id": rule.code,
        "shortDescription": {"text": rule.summary()},
        "help": {"text": rule.page, "markdown": rule.page},
        "defaultConfiguration": {"level": level(rule.class.severity())},
    })
}

fn result(finding: &Finding, base: &Path) -> Value {
    let related = finding.related.iter().enumerate().map(|(id, (at, label))| {
        json!({"id": id, "physicalLocation": physical_location(at, base), "message": message(label)})
    });
    json!({
        "ruleId": finding.rule.code,
        "ruleIndex": RULES.iter().position(|&rule| rule == finding.rule),
        "level": level(finding.severity),
        "message": message(&finding.message()),
        "locations": [{"physicalLocation": physical_location(&finding.at, base)}],
        "relatedLocations": related.collect::<Value>(),
    })
}

/// In a SARIF message, square brackets would make a link of a user's text.
fn message(text: &str) -> Value {
    json!({"text": text.replace('[', "\\[").replace(']', "\\]")})
}

fn physical_location(at: &Location, base: &Path) -> Value {
    let Place { path, start, end } = Place::new(at, base);
    json!({
        "artifactLocation": {"uri": utf8_percent_encode(&path, ESCAPED_IN_URI).to_string()},
        "region": {"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column},
    })
}

const fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Information | Severity::Hint => "note",
    }
}
