//! What is shown beside a question, and `show` for ids that are none.

use serde_json::Value;

use crate::snapshots::assert_snapshot;
use crate::support::Project;
use crate::support::repository::{column, inbox};

const OPEN: &str = "q-2026-03-04-001";

fn show(project: &Project, id: &str) -> Value {
    project
        .run(&["show", id, "--format", "json"])
        .exits(0)
        .json()
}

fn context_ids(shown: &Value) -> Vec<&str> {
    column(shown["context"].as_array().unwrap(), "id")
}

#[test]
fn a_question_comes_with_what_it_names_and_what_names_it() {
    let project = Project::new(&format!(
        "//- decisions.md edit\n+ - DEC-003: No names ({OPEN})."
    ));
    let impact = "impact: AC-001 to AC-003, AC-009, shelf/SLICE-001\ngate: advisory";
    project.replace("questions.md", "gate: advisory", impact);
    let shown = show(&project, OPEN);
    assert_eq!(
        context_ids(&shown),
        ["SLICE-002", "AC-001", "AC-002", "AC-003", "DEC-003"]
    );
    assert_eq!(shown["context"][0]["built"], false);
    assert_eq!(shown["context"], inbox(&project)[0]["context"]);
    project
        .run(&["show", OPEN])
        .says("AC-003     A hold older than seven days");
}

#[test]
fn any_id_can_be_shown() {
    let project = Project::new("//- gates.md edit\n+ - [ ] G1: The shed is locked");
    let texts =
        ["AC-001", "slice-001", "DEC-001", "G1"].map(|id| project.transcript(&["show", id]));
    assert_snapshot("views/show-any-id", &texts.join("\n"));
    assert_eq!(
        context_ids(&show(&project, "AC-001")),
        ["REQ-001", "SLICE-001"]
    );
    project
        .run(&["show", "AC-004"])
        .exits(3)
        .says("defines no AC-004; did you mean");
}

#[test]
fn an_id_is_found_in_the_archive() {
    let project = Project::new("");
    project.write("/archive/.keep", "");
    project.rename("/work/seed-swap", "/archive/seed-swap");
    for id in ["DEC-002", OPEN] {
        assert_eq!(show(&project, &format!("seed-swap/{id}"))["id"], id);
    }
    project
        .run(&["show", "--workspace", "seed-swap", "AC-001"])
        .exits(0);
    project.run(&["show", "tools/AC-001"]).exits(2);
}
