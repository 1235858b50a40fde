//! The digest with which an engineering review records the plan that it saw.

use super::{Document, Parsed, Workspace};
use crate::markdown::{Line, Row, Scan, Table, TableOptions};
use crate::model::artifact::{
    DECISION_COVERAGE, GATES, PLAN, SPEC, TASKS, TEST_PLAN, TRACEABILITY,
};
use crate::model::digest::Digest;
use crate::model::gates::Ledger;
use crate::text::split_while;

pub const REQUIRED_INPUTS: [&str; 7] = [
    SPEC,
    DECISION_COVERAGE,
    "architecture.md",
    PLAN,
    TASKS,
    TRACEABILITY,
    TEST_PLAN,
];
pub const OPTIONAL_INPUTS: [&str; 3] = ["strategy.md", "design-brief.md", "ai-spec.md"];

/// Whether some recipe's digest covers the workspace's file called `name`.
pub fn is_input(name: &str) -> bool {
    name == GATES || REQUIRED_INPUTS.contains(&name) || OPTIONAL_INPUTS.contains(&name)
}
const PRINCIPLES_INPUT: &str = ".devrites/principles.md";

/// The ways in which schema-4 engines make the digest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recipe {
    /// The files as they are.
    Verbatim,
    /// The files without the progress cells of `traceability.md`.
    WithoutProgress,
    /// The files without those cells, and then the definitions of the gates.
    WithGates,
}

impl Recipe {
    pub const ALL: [Self; 3] = [Self::Verbatim, Self::WithoutProgress, Self::WithGates];
    /// The one that no release has yet, so it marks a workspace as current.
    pub const CURRENT: Self = Self::WithGates;
}

/// The digest of the saved files.
pub fn digest(recipe: Recipe, workspace: &Workspace, principles: Option<&Document>) -> String {
    let (version, input_count) = match recipe {
        Recipe::Verbatim | Recipe::WithoutProgress => ("1", "11"),
        Recipe::WithGates => ("2", "12"),
    };
    let mut digest = Digest::default();
    digest
        .field("devrites-readiness-inputs")
        .field(version)
        .field(input_count);
    for name in REQUIRED_INPUTS.into_iter().chain(OPTIONAL_INPUTS) {
        let saved = workspace.saved(name);
        if name == TRACEABILITY && recipe != Recipe::Verbatim {
            add_input(
                &mut digest,
                name,
                saved.map(|it| without_progress(it.scan())),
            );
        } else {
            add_input(&mut digest, name, saved.map(|it| it.text()));
        }
    }
    add_input(
        &mut digest,
        PRINCIPLES_INPUT,
        principles.map(Document::text),
    );
    if recipe == Recipe::WithGates {
        let ledger = workspace.saved(GATES).and_then(Parsed::new);
        add_input(
            &mut digest,
            GATES,
            ledger.map(|ledger| gate_definitions(ledger.model)),
        );
    }
    digest.hex()
}

fn add_input(digest: &mut Digest, name: &str, content: Option<impl AsRef<[u8]>>) {
    digest.field(name);
    match content {
        Some(content) => digest.field("present").field(content),
        None => digest.field("absent").field(""),
    };
}

/// The text with the cells of its `Evidence` and `Status` columns emptied. Those change as the work
/// goes on, while the plan stays the same.
fn without_progress(scan: &Scan) -> String {
    let lines: Vec<Line> = scan.lines().collect();
    let mut result = String::with_capacity(scan.text().len());
    let mut next_line = 0;
    for table in Table::find_all(&lines, TableOptions::ADJOINING) {
        // The indices of those columns under the last header, in ascending order.
        let mut columns = Vec::new();
        for it in table.rows {
            if it.is_header {
                columns = progress_columns(it.row);
            } else if !it.is_delimiter && !columns.is_empty() {
                result.extend(lines[next_line..it.number].iter().map(|line| line.whole));
                result.push_str(&with_empty_cells(lines[it.number], it.row, &columns));
                next_line = it.number + 1;
            }
        }
    }
    result.extend(lines[next_line..].iter().map(|line| line.whole));
    result
}

fn progress_columns(header: Row) -> Vec<usize> {
    let mut columns = Vec::new();
    for (index, cell) in header.cells().enumerate() {
        if matches!(cell.trim().to_lowercase().as_str(), "evidence" | "status") {
            columns.push(index);
        }
    }
    columns
}

/// The `row` on `line` as the engine rewrites it: closed, ended by a bare LF, and with nothing in
/// these `columns`.
fn with_empty_cells(line: Line, row: Row, columns: &[usize]) -> String {
    let mut cells: Vec<&str> = row.cells().collect();
    for &column in columns {
        let Some(cell) = cells.get_mut(column) else {
            break;
        };
        *cell = "";
    }
    let (indent, _) = split_while(line.text, char::is_whitespace);
    let ending = if line.whole.ends_with('\n') { "\n" } else { "" };
    format!("{indent}|{}|{ending}", cells.join("|"))
}

/// What the gates demand, without their ticks and evidence.
fn gate_definitions(ledger: &Ledger) -> Vec<u8> {
    let mut gates: Vec<_> = ledger.gates.iter().collect();
    gates.sort_by_key(|gate| gate.id);
    let mut bytes = Vec::from((gates.len() as u64).to_be_bytes());
    for gate in gates {
        for value in [
            gate.id,
            gate.title,
            gate.check,
            gate.expect,
            gate.cwd,
            gate.inputs,
            gate.run,
        ] {
            bytes.extend((value.len() as u64).to_be_bytes());
            bytes.extend(value.bytes());
        }
    }
    bytes
}
