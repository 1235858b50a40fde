//! `invalid-workflow`.

use super::{SILENT, judge, moved_to};
use crate::support::Project;

const CODE: &str = "invalid-workflow";
/// All that is said of a sound admission.
const UNVERIFIED: &str = "information on <| Path |";

fn workflow(phase: &str) -> Project {
    moved_to(phase, Project::new("//- use workflow"))
}

#[test]
fn each_criterion_needs_a_behaviour_row() {
    let row = "| AC-001 | `WA-BEH-HOLD` |";
    #[rustfmt::skip]
    judge(|| workflow("define"), "tasks.md", CODE, &[
        (row, "| AC-001 | WA-BEH-OTHER |", SILENT),
        (row, "| AC-001 | holds |", "error on <holds>"),
        (row, "| AC-001 | WA-BEH-HOLD | more |", "on <AC-001>: AC-001 has no behaviour row"),
        (row, "Left to `unmapped-acceptance`.", SILENT),
        ("Work scope: workflow-only", "| AC-001 | holds |", SILENT),
    ]);
    #[rustfmt::skip]
    judge(|| workflow("define"), "tasks.md", "task-graph", &[
        ("", "```\nWork scope: workflow-only\n```", SILENT),
        ("", "Work scope: workflow-only", "error on <Work scope: workflow-only>"),
    ]);
}

#[test]
fn from_vet_the_behaviour_must_be_admitted() {
    let project = workflow("vet");
    project.replace("tasks.md", "WA-BEH-HOLD", "WA-BEH-OTHER");
    let outcome = project.run(&["--check", "--gate", ".devrites/work/seed-swap/tasks.md"]);
    outcome.exits(1).says("test-plan.md has WA-BEH-OTHER");
}

#[test]
fn the_admission_has_its_fields_in_order_and_within_their_limits() {
    #[rustfmt::skip]
    judge(|| workflow("vet"), "test-plan.md", CODE, &[
        ("", "More prose.", UNVERIFIED),
        ("Artifact admission", "admission", "needs a section"),
        ("", "## Coverage", "may not repeat a heading"),
        ("admission.v1", "admission.v2", "needs the line"),
        ("| `seed-swap` |", "| `shelf` |", "on <shelf>: `active_slug` must be"),
        ("| `seed-swap` |", "| seed-swap |", "must be in backticks"),
        ("`/rite-prove seed-swap`", "`/rite-prove`", "ends in this workspace's slug"),
        ("| `prove` |", "| `TBD` |", "is a placeholder"),
        ("| return_phase | `prove` |\n", "", "needs the row of `return_phase`"),
        ("`9`", "`8`", "on <8>: `transaction_file_limit` must be a number of at least 9"),
        ("`256`", "`255`", "must be 256"),
        ("`34`", "`33`", "from 34 to 280"),
        ("`34`", "`280`", UNVERIFIED),
        ("`3`", "`2`", "at least 3"),
        ("`120`", "`59`", "at least 60"),
        ("`5`", "`60`", "from 1 to 59"),
        ("`1000`", "`99999999999999999999`", "at least 1"),
        ("", "| `b.sh` | `x` | `x` | `WA-BEH-HOLD` |", "has 2 targets"),
    ]);
}

#[test]
fn a_value_without_backticks_has_a_fix() {
    let project = workflow("vet");
    project.mends("test-plan.md", "`256`", "256");
}
