//! The digest with which an engineering review records the plan that it saw.

use std::borrow::Cow;

use super::{Document, Parsed, Workspace};
use crate::markdown::{Row, lines};
use crate::model::artifact::{GATES, SPEC, TASKS, TEST_PLAN, TRACEABILITY};
use crate::model::digest::Digest;
use crate::model::gates::Ledger;

pub const REQUIRED_INPUTS: [&str; 7] = [
    SPEC,
    "decision-coverage.md",
    "architecture.md",
    "plan.md",
    TASKS,
    TRACEABILITY,
    TEST_PLAN,
];
pub const OPTIONAL_INPUTS: [&str; 3] = ["strategy.md", "design-brief.md", "ai-spec.md"];
const PRINCIPLES_INPUT: &str = ".devrites/principles.md";

/// The ways in which schema-4 engines make the digest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Recipe {
    /// The files as they are.
    A,
    /// As A, without the progress cells of `traceability.md`.
    B,
    /// As B, with the definitions of the gates.
    C,
}

/// Whether `recorded` is the digest of the saved files by any recipe.
pub fn is_fresh(recorded: &str, workspace: &Workspace, principles: Option<&Document>) -> bool {
    [Recipe::A, Recipe::B, Recipe::C]
        .into_iter()
        .any(|recipe| digest(recipe, workspace, principles) == recorded)
}

fn digest(recipe: Recipe, workspace: &Workspace, principles: Option<&Document>) -> String {
    let mut digest = Digest::default();
    let (version, count) = if recipe == Recipe::C {
        ("2", "12")
    } else {
        ("1", "11")
    };
    digest
        .field("devrites-readiness-inputs")
        .field(version)
        .field(count);
    let mut add = |name: &str, bytes: Option<&[u8]>| {
        digest
            .field(name)
            .field(if bytes.is_some() { "present" } else { "absent" })
            .field(bytes.unwrap_or_default());
    };
    for name in REQUIRED_INPUTS.into_iter().chain(OPTIONAL_INPUTS) {
        let is_blanked = name == TRACEABILITY && recipe != Recipe::A;
        let text = workspace.saved(name).map(|saved| saved.text());
        let text = text.map(|text| {
            if is_blanked {
                without_progress(text).into()
            } else {
                Cow::from(text)
            }
        });
        add(name, text.as_deref().map(str::as_bytes));
    }
    add(
        PRINCIPLES_INPUT,
        principles.map(|saved| saved.text().as_bytes()),
    );
    if recipe == Recipe::C {
        add(
            GATES,
            workspace
                .saved(GATES)
                .and_then(Parsed::new)
                .map(|ledger| definitions(ledger.model))
                .as_deref(),
        );
    }
    digest.hex()
}

/// `text` with the cells of its `Evidence` and `Status` columns emptied.
fn without_progress(text: &str) -> String {
    let (mut result, mut is_progress) = (String::with_capacity(text.len()), Vec::new());
    let mut remaining = lines(text).peekable();
    while let Some(line) = remaining.next() {
        let is_header = remaining
            .peek()
            .and_then(|next| Row::parse_lenient(next.text))
            .is_some_and(|next| next.is_delimiter());
        let names_progress =
            |cell: &str| matches!(&*cell.trim().to_lowercase(), "evidence" | "status");
        match Row::parse_lenient(line.text) {
            None => is_progress.clear(),
            Some(row) if is_header => is_progress = row.cells().map(names_progress).collect(),
            Some(row) if row.is_delimiter() => {}
            Some(row) if !is_progress.is_empty() => {
                let kept = row.cells().enumerate().map(|(at, cell)| {
                    if is_progress.get(at) == Some(&true) {
                        ""
                    } else {
                        cell
                    }
                });
                let indent = &line.text[..line.text.len() - line.text.trim_start().len()];
                let ending = if line.whole.ends_with('\n') { "\n" } else { "" };
                result.extend([
                    indent,
                    "|",
                    &kept.collect::<Vec<_>>().join("|"),
                    "|",
                    ending,
                ]);
                continue;
            }
            Some(_) => {}
        }
        while is_progress.pop_if(|last| !*last).is_some() {}
        result.push_str(line.whole);
    }
    result
}

/// What the gates demand, without their ticks and evidence.
fn definitions(ledger: &Ledger) -> Vec<u8> {
    let mut gates: Vec<_> = ledger.gates.iter().collect();
    gates.sort_by_key(|gate| gate.id);
    let mut bytes = Vec::from((gates.len() as u64).to_be_bytes());
    // The seventh value is an attribute whose name we do not know. A ledger that has it counts as
    // unverified.
    for value in gates.iter().flat_map(|gate| {
        [
            gate.id,
            gate.title,
            gate.check,
            gate.expect,
            gate.cwd,
            gate.inputs,
            "",
        ]
    }) {
        bytes.extend(
            (value.len() as u64)
                .to_be_bytes()
                .into_iter()
                .chain(value.bytes()),
        );
    }
    bytes
}
