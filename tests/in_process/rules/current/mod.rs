//! What only a current engine blocks, and when a workspace counts as current.

mod dispatch;
mod inputs;
mod next_action;
mod predecessors;
mod slices;
mod status;
mod tightened;
mod transcripts;
mod workflow;

use std::fs;

use super::NONE;
use super::table::{SILENT, judge, moved_to, reports};
use crate::support::{Project, check_with};

/// A current workspace in `phase`. Its readiness digest is stale.
fn current(phase: &str) -> Project {
    moved_to(phase, Project::new("//- use current"))
}

/// The same files, with nothing to say which engine runs them.
fn any_engine(phase: &str) -> Project {
    moved_to(phase, Project::new("//- use current\n//- /lsp.toml remove"))
}

/// The example, which stays current when a reviewed file is edited.
fn sealed() -> Project {
    let project = Project::example("current");
    project.write("/lsp.toml", "engine = \"current\"\n");
    project
}

/// Opens a workspace that continues `seed-swap`.
fn add_successor(project: &Project) {
    let cursor = "| phase | frame |\n| sequence_parent | seed-swap |\n| sequence_position | 2 |\n";
    project.write("/work/next/state.md", cursor);
}

#[test]
fn the_fixture_and_the_example_are_sound() {
    check_with(&["--gate"], "//- use current");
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
    project.write("/lsp.toml", "engine = \"current\"\n");
    let faults = project.faults(&["--gate"]);
    assert_eq!(faults, ["stale-readiness", "unsettled-dispatch"]);
}

#[test]
fn the_setting_refuses_the_digest_of_an_older_engine() {
    let project = Project::new("");
    assert_eq!(project.faults(&["--gate"]), NONE);
    project.write("/lsp.toml", "\u{feff}Engine = ' Current '\r\n");
    reports(&project, "stale-readiness", "an older engine made this");
    reports(&project, "invalid-config", SILENT);
}

#[test]
fn a_wrong_setting_is_an_error_at_its_place() {
    let cases = [
        ("", "engine = \"6\"", "error on <\"6\">: this is no known"),
        ("", "engine = true", "error on <true>"),
        ("", "[rules]\nengine = \"current\"", "above `[rules]`"),
        ("", "engine = \"current\"\n[rules]", SILENT),
    ];
    judge(|| Project::new(""), "/lsp.toml", "invalid-config", &cases);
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
