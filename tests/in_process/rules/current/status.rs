//! What `status` says of the engine, the verdict and finished work.

use serde_json::{Value, json};

use super::{add_successor, any_engine, current, moved_to};
use crate::support::Project;

fn status(project: &Project) -> Value {
    let all = project.run(&["status", "--format", "json"]).exits(0).json();
    let mut workspaces = all["workspaces"].as_array().unwrap().iter();
    let found = workspaces.find(|workspace| workspace["slug"] == "seed-swap");
    found.unwrap().clone()
}

#[test]
fn it_names_the_engine_that_was_assumed() {
    let newest = "using the newest checks, as /rite-vet did";
    for (project, engine, words) in [
        (Project::example("current"), "current", newest),
        (current("spec"), "current", newest),
        (any_engine("vet"), "any", "that all versions share"),
        (
            Project::new("//- use bullets"),
            "legacy",
            "before phase gates",
        ),
    ] {
        assert_eq!(status(&project)["engine"], engine);
        project.run(&["status"]).says(words);
    }
}

#[test]
fn shipping_is_never_recommended_beside_a_no_go() {
    for (phase, line, verdict, next) in [
        ("seal", "Verdict: GO", json!("GO"), "/rite-ship seed-swap"),
        ("seal", "Verdict: NO-GO", json!("NO-GO"), "/rite-status"),
        ("ship", "Verdict: NO-GO", json!("NO-GO"), "/rite-status"),
        ("ship", "No verdict.", json!(null), "/rite-ship seed-swap"),
    ] {
        let project = moved_to(phase, Project::example("current"));
        project.replace("seal.md", "Verdict: GO", line);
        let status = status(&project);
        assert_eq!(status["verdict"], verdict);
        assert_eq!(status["next_command"], next);
    }
}

#[test]
fn finished_work_shows_no_gate() {
    let continued = current("seal");
    add_successor(&continued);
    assert_eq!(status(&continued)["finished"], false);
    assert_eq!(status(&continued)["gate"]["verdict"], "blocked");
    continued.write("seal.md", "Verdict: GO\n");
    for project in [continued, current("done")] {
        let status = status(&project);
        assert_eq!(status["finished"], true);
        assert_eq!(status["gate"]["blockers"], json!([]));
        project.run(&["status"]).never_says("blocked by");
    }
}
