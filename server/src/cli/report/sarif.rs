//! SARIF 2.1.0, the format that code scanning reads.
//!
//! The structs have the names that the standard gives its objects. Their fields are in alphabetical
//! order, which is the order of the keys in the output.
//!
//! The types of `serde-sarif` give the same bytes, but carry every optional field of the standard.
//! With them a report of 30,000 findings took a fifth longer, and twice the memory.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use super::results::{CheckResults, ReportFinding, ReportLocation};
use crate::cli::json_list;
use crate::cli::output::CliError;
use crate::rules::catalog::RULES;
use crate::rules::{Rule, Severity};

/// The `$id` of the schema.
const SCHEMA: &str = "https://raw.githubusercontent.com/oasis-tcs/sarif-spec/master/\
                      Schemata/sarif-schema-2.1.0.json";

const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');

pub fn print(results: &CheckResults) -> Result<(), CliError> {
    let driver = ToolComponent {
        name: env!("CARGO_PKG_NAME"),
        rules: RULES.into_iter().map(ReportingDescriptor::new).collect(),
        version: env!("CARGO_PKG_VERSION"),
    };
    let properties = RunProperties {
        checked: CheckedCounts {
            files: results.files,
            workspaces: results.workspaces,
        },
        summary: results.summary(),
    };
    let run = Run {
        column_kind: "unicodeCodePoints",
        properties,
        results: Vec::new(),
        tool: Tool { driver },
    };
    let log = SarifLog {
        schema: SCHEMA,
        runs: [run],
        version: "2.1.0",
    };
    json_list::print(&log, "results", &results.records(), SarifResult::new)
}

#[derive(Serialize)]
struct SarifLog {
    #[serde(rename = "$schema")]
    schema: &'static str,
    runs: [Run; 1],
    version: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run {
    column_kind: &'static str,
    properties: RunProperties,
    results: Vec<SarifResult>,
    tool: Tool,
}

/// Our own additions, in the run's property bag.
#[derive(Serialize)]
struct RunProperties {
    checked: CheckedCounts,
    summary: String,
}

#[derive(Serialize)]
struct CheckedCounts {
    files: usize,
    workspaces: usize,
}

#[derive(Serialize)]
struct Tool {
    driver: ToolComponent,
}

#[derive(Serialize)]
struct ToolComponent {
    name: &'static str,
    rules: Vec<ReportingDescriptor>,
    version: &'static str,
}

/// A rule.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ReportingDescriptor {
    default_configuration: ReportingConfiguration,
    /// Code scanning requires it. The whole page is in `help`.
    full_description: Message,
    help: MultiformatMessage,
    id: &'static str,
    short_description: Message,
}

impl ReportingDescriptor {
    fn new(rule: &Rule) -> Self {
        Self {
            default_configuration: ReportingConfiguration {
                level: level(rule.class.severity()),
            },
            full_description: Message::escaped(rule.summary()),
            help: MultiformatMessage {
                markdown: rule.page,
                text: rule.page,
            },
            id: rule.code,
            short_description: Message::escaped(rule.summary()),
        }
    }
}

#[derive(Serialize)]
struct ReportingConfiguration {
    level: &'static str,
}

#[derive(Serialize)]
struct MultiformatMessage {
    markdown: &'static str,
    text: &'static str,
}

#[derive(Serialize)]
struct Message {
    text: String,
}

impl Message {
    /// In a SARIF message, square brackets would make a link of a user's text, and braces a
    /// placeholder. A backslash of the user's would undo the escape of the bracket after it.
    fn escaped(text: &str) -> Self {
        let mut escaped = String::with_capacity(text.len());
        for character in text.chars() {
            match character {
                '\\' | '[' | ']' => escaped.push('\\'),
                '{' | '}' => escaped.push(character),
                _ => {}
            }
            escaped.push(character);
        }
        Self { text: escaped }
    }
}

/// A finding.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SarifResult {
    level: &'static str,
    locations: [PrimaryLocation; 1],
    message: Message,
    related_locations: Vec<RelatedLocation>,
    rule_id: &'static str,
    rule_index: Option<usize>,
}

impl SarifResult {
    fn new(finding: &ReportFinding) -> Self {
        let mut related_locations = Vec::new();
        for (id, related) in finding.related.iter().enumerate() {
            related_locations.push(RelatedLocation {
                id,
                message: Message::escaped(&related.message),
                physical_location: PhysicalLocation::new(&related.location),
            });
        }
        let physical_location = PhysicalLocation::new(&finding.location);
        Self {
            level: level(finding.severity),
            locations: [PrimaryLocation { physical_location }],
            message: Message::escaped(&finding.message),
            related_locations,
            rule_id: finding.rule.code,
            rule_index: RULES.iter().position(|&rule| rule == finding.rule),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PrimaryLocation {
    physical_location: PhysicalLocation,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RelatedLocation {
    id: usize,
    message: Message,
    physical_location: PhysicalLocation,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PhysicalLocation {
    artifact_location: ArtifactLocation,
    region: Region,
}

impl PhysicalLocation {
    fn new(location: &ReportLocation) -> Self {
        let ReportLocation { path, start, end } = location;
        Self {
            artifact_location: ArtifactLocation {
                uri: utf8_percent_encode(path, ESCAPED_IN_URI).collect(),
            },
            region: Region {
                end_column: end.column,
                end_line: end.line,
                start_column: start.column,
                start_line: start.line,
            },
        }
    }
}

#[derive(Serialize)]
struct ArtifactLocation {
    uri: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    end_column: usize,
    end_line: usize,
    start_column: usize,
    start_line: usize,
}

const fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Information | Severity::Hint => "note",
    }
}
