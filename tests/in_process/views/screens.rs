//! The whole text of each view, for each state that an agent can be in.

use crate::snapshots::assert_snapshot;
use crate::support::Project;
use crate::support::repository::{PAUSED, drifted, paused_since};

#[track_caller]
fn screens(name: &str, project: &Project, id: &str) {
    project.date_to("2026-03-05T09:15:00Z");
    let commands: [&[&str]; 3] = [&["status"], &["inbox"], &["show", id]];
    let texts = commands.map(|command| project.transcript(command));
    assert_snapshot(&format!("views/{name}"), &texts.join("\n"));
}

#[test]
fn running() {
    screens("running", &Project::new(""), "q-2026-03-04-001");
}

#[test]
fn waiting() {
    screens("waiting", &paused_since("2026-03-05T09:15:00Z"), PAUSED);
}

#[test]
fn stuck() {
    screens("stuck", &drifted(), PAUSED);
}

#[test]
fn stopped() {
    let project = Project::new("");
    project.replace("state.md", "| running |", "| blocked |");
    screens("stopped", &project, "q-2026-03-02-001");
}

#[test]
fn the_example_morning() {
    let project = Project::example("morning");
    assert_eq!(project.faults(&[]), ["open-question"]);
    screens("morning", &project, "seed-swap/q-2026-03-05-003");
}

#[test]
fn long_texts_fit_80_columns_and_a_command_is_never_broken() {
    let project = paused_since("2026-03-05T09:15:00Z");
    let long = "when-a-hold lapses on a day on which the shed is shut ".repeat(4);
    project.replace("questions.md", "when a hold lapses", &long);
    project.replace("questions.md", "An email", &long);
    for command in [&["status"][..], &["inbox"], &["show", PAUSED]] {
        let outcome = project.run(command);
        let outcome = outcome.says(&format!("devrites-lsp resolve seed-swap/{PAUSED}\n"));
        for line in outcome.stdout.lines() {
            assert!(line.chars().count() <= 80, "{line}");
            assert!(!line.ends_with('-'), "{line}");
        }
    }
}
