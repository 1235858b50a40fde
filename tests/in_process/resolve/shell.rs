//! Slips at the command line, and what the result says.

use super::{OTHER, PAUSED, refused, resolve};
use crate::support::{Outcome, Project};

const PAUSE: &str = "//- use table-pause";

#[test]
fn dash_h_prints_help_unless_it_follows_two_dashes() {
    let project = Project::new(PAUSE);
    let before = project.snapshot();
    resolve(&project, &[PAUSED, "-h"]).exits(0).says("Usage:");
    assert_eq!(project.snapshot(), before);
    resolve(&project, &[PAUSED, "--", "-h"])
        .exits(0)
        .says("Recorded: \"-h\"");
    resolve(&project, &[OTHER, "-hardly"])
        .exits(0)
        .says("Recorded: \"-hardly\"");
}

#[test]
fn the_placeholder_of_the_advice_is_no_answer() {
    let project = Project::new(PAUSE);
    refused(&project, &[PAUSED, "<answer>"], 5).says("only a placeholder");
    refused(&project, &[PAUSED, "--", " <Answer> "], 5);
}

#[test]
fn the_result_names_the_workspace_the_question_and_the_text() {
    resolve(&Project::new(PAUSE), &[PAUSED, "By \u{1b}email"])
        .exits(0)
        .says(&format!(
            "seed-swap: {PAUSED} is answered, and its pause is cleared.\n"
        ))
        .says("  Recorded: \"By \\u{1b}email\"\n")
        .says("  Question: \"Is a member told when a hold lapses? 🌱\"\n");
}

/// A project whose workspace `tax` has `q-1` with the status `in_tax`, and whose active one has it
/// with `in_active`.
fn two_workspaces(in_tax: &str, in_active: &str) -> Project {
    Project::new(&format!(
        "//- questions.md\n## q-1\nstatus: {in_active}\n\
         //- /work/tax/questions.md\n## q-1\nstatus: {in_tax}\n\
         //- /work/tax/state.md\n- Phase: spec\n- Status: running"
    ))
}

fn resolve_in_tax(project: &Project, arguments: &[&str]) -> Outcome {
    project.run_in(
        &project.path("/work/tax"),
        &[],
        &[&["resolve"], arguments].concat(),
    )
}

#[test]
fn inside_another_workspace_an_id_that_is_open_in_both_is_refused() {
    let project = two_workspaces("open", "open");
    let before = project.snapshot();
    resolve_in_tax(&project, &["q-1", "Yes"])
        .exits(2)
        .says("--workspace tax or --workspace seed-swap");
    assert_eq!(project.snapshot(), before);
    resolve_in_tax(&project, &["--workspace", "seed-swap", "q-1", "Yes"])
        .exits(0)
        .says("seed-swap: q-1");
}

#[test]
fn inside_another_workspace_the_open_question_is_meant() {
    resolve_in_tax(&two_workspaces("open", "dropped"), &["q-1", "Yes"])
        .exits(0)
        .says("tax: q-1");
    resolve_in_tax(&two_workspaces("dropped", "open"), &["q-1", "Yes"])
        .exits(0)
        .says("seed-swap: q-1");
    let project = two_workspaces("open", "open");
    project.write("/ACTIVE", "");
    resolve_in_tax(&project, &["q-1", "Yes"])
        .exits(0)
        .says("tax: q-1");
}

#[test]
fn an_answer_that_takes_the_file_over_its_budget_is_recorded_with_a_word() {
    for (lines, is_over) in [(266, false), (268, true)] {
        let project = Project::new("//- questions.md\n## q-1\nstatus: open");
        project.write(
            "questions.md",
            "Text.\n".repeat(lines - 2) + &project.read("questions.md"),
        );
        assert_eq!(
            resolve(&project, &["q-1", "Yes"])
                .exits(0)
                .stdout
                .contains("over its budget"),
            is_over
        );
    }
}

#[test]
fn a_repair_is_advised_only_once_there_is_a_plan() {
    resolve(&Project::new(PAUSE), &[PAUSED, "See AC-001"])
        .exits(0)
        .says("Next: /rite-plan repair");
    let project = Project::new(PAUSE);
    project.write("plan.md", "# Plan\n");
    resolve(&project, &[PAUSED, "See AC-001"])
        .exits(0)
        .says("Next: /rite-build\n");
}

#[test]
fn clear_pause_does_the_second_half_alone() {
    let project = Project::new(PAUSE);
    refused(&project, &["--clear-pause", PAUSED], 5).says("still open");
    project.replace(
        "questions.md",
        "status: open\ngate: blocking",
        "status: dropped\ngate: blocking",
    );
    resolve(&project, &["--clear-pause", PAUSED])
        .exits(0)
        .says("its pause in state.md is now cleared");
    assert!(project.read("state.md").contains("| status | running |"));
}
