//! What only a current engine blocks, and when a workspace counts as current.

mod dispatch;
mod inputs;
mod next_action;
mod predecessors;
mod sequences;
mod slices;
mod status;
mod tightened;
mod transcripts;
mod workflow;

use std::fs;

use super::NONE;
use super::table::{SILENT, judge, keep_current, moved_to, reports};
use crate::support::Project;

/// A current workspace in `phase`, which stays so when a reviewed file is edited.
fn current(phase: &str) -> Project {
    let project = any_engine(phase);
    keep_current(&project);
    project
}

/// The same files, with nothing to say which engine runs them. The readiness digest is stale.
fn any_engine(phase: &str) -> Project {
    moved_to(phase, Project::new("//- use current"))
}

/// The example, which stays current too.
fn sealed() -> Project {
    let project = Project::example("current");
    keep_current(&project);
    project
}

/// Opens a workspace that continues `seed-swap`.
fn add_successor(project: &Project) {
    let cursor = "| phase | frame |\n| sequence_parent | seed-swap |\n| sequence_position | 2 |\n";
    project.write("/work/next/state.md", cursor);
}

#[test]
fn the_fixture_and_the_example_are_sound() {
    assert_eq!(current("vet").faults(&["--gate"]), NONE);
    let example = Project::example("current");
    let outcome = example.run(&["--check", "--gate", "--deny-warnings", "--format", "json"]);
    assert_eq!(outcome.exits(0).json()["findings"], serde_json::json!([]));
}

#[test]
fn a_digest_makes_a_workspace_current_only_while_it_matches() {
    let project = Project::example("current");
    fs::remove_file(project.path("dispatch.json")).unwrap();
    assert_eq!(project.faults(&["--gate"]), ["unsettled-dispatch"]);
    project.replace("plan.md", "together", "at once");
    assert_eq!(project.faults(&["--gate"]), ["stale-readiness"]);
}

#[test]
fn a_digest_outranks_the_manifest() {
    let project = Project::example("current");
    project.install("5.14.4");
    fs::remove_file(project.path("dispatch.json")).unwrap();
    assert_eq!(project.faults(&["--gate"]), ["unsettled-dispatch"]);
}

#[test]
fn finished_work_is_judged_only_when_it_is_named() {
    let continued = Project::example("current");
    add_successor(&continued);
    for project in [continued, moved_to("done", Project::example("current"))] {
        project.write("~/src/more.py", "");
        fs::remove_file(project.path("dispatch.json")).unwrap();
        for code in ["unmet-gate", "unsettled-dispatch"] {
            reports(&project, code, SILENT);
        }
        let named = project.faults(&[".devrites/work/seed-swap"]);
        assert_eq!(named, ["unmet-gate", "unsettled-dispatch"]);
    }
}

#[test]
fn finished_work_is_not_told_to_migrate() {
    let project = Project::new("//- state.md edit\n- | schema | 4 |");
    reports(&project, "outdated-schema", "hint on <build>");
    add_successor(&project);
    let project = moved_to("seal", project);
    project.write("seal.md", "Verdict: GO\n");
    let findings = project.findings(&[".devrites/work/seed-swap/state.md"]);
    assert!(findings.iter().all(|it| it.code != "outdated-schema"));
    let done = Project::new("//- state.md edit\n- | schema | 4 |");
    reports(&moved_to("done", done), "outdated-schema", SILENT);
}
