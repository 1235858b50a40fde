//! The whole text of each view, for each state that an agent can be in.

use crate::snapshots::assert_snapshot;
use crate::support::Project;
use crate::support::repository::{PAUSED, drifted, paused_since};

#[track_caller]
fn screens(name: &str, project: &Project, id: &str) {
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
