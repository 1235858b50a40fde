//! When the server reads, and how few watches it gets by with.

use std::fs;
use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use crate::lsp::{HOLDER, PAUSED, QUESTIONS, STATE};
use crate::support::Project;
use crate::support::client::{Client, HELIX};

/// Many times what the server waits before it reads a changed file.
const A_WHILE: Duration = Duration::from_millis(150);

/// A client whose server has its watches in place, and nothing left to read.
fn idle_client<'a>(project: &'a Project, log_level: &str) -> Client<'a> {
    let mut client = Client::spawn(project, project.command(&[]).env("DEVRITES_LOG", log_level));
    client.initialize(HELIX, json!({}));
    client.status();
    client.status();
    client
}

#[test]
fn a_writer_that_locks_and_stages_sets_off_no_read() {
    let project = Project::new(PAUSED);
    let mut client = idle_client(&project, "debug");
    client.wire.take_log();
    for name in [".lock", ".state.md.tmp-41", ".questions.md.staged"] {
        project.write(name, "- Phase: bu");
        fs::remove_file(project.path(name)).unwrap();
    }
    // Events come in order, so once this one shows, the server has seen those.
    project.write("/AFK", "mode: x\n");
    client.shows("/AFK", "invalid-afk-config");
    let log = client.wire.take_log();
    let changes = Vec::from_iter(log.lines().filter(|line| line.contains("changed on disk")));
    let changes = changes.join("\n");
    assert!(
        changes.contains("AFK") && !changes.contains("seed-swap"),
        "{log}"
    );
}

#[test]
fn the_state_between_the_two_renames_is_not_shown() {
    let finished = Project::new(PAUSED);
    finished.run(&["resolve", HOLDER, "By post"]).exits(0);
    let project = Project::new(PAUSED);
    let mut client = idle_client(&project, "warn");
    let staged = |name: &str| format!(".{name}.staged");
    for name in [QUESTIONS, STATE] {
        project.write(&staged(name), finished.read(name));
    }
    for name in [QUESTIONS, STATE] {
        fs::rename(project.path(&staged(name)), project.path(name)).unwrap();
        sleep(A_WHILE);
    }
    client.agrees_with_check();
    let published = json!(client.drain("textDocument/publishDiagnostics")).to_string();
    assert!(!published.contains("awaiting-closed-question"));
}

#[test]
fn what_a_killed_writer_left_half_done_is_shown() {
    let project = Project::new(PAUSED);
    let mut client = idle_client(&project, "warn");
    project.write(".state.md.staged", "- Phase: bu");
    project.replace(QUESTIONS, "open\ngate: blocking", "dropped\ngate: blocking");
    client.shows(STATE, "awaiting-closed-question");
}

/// On Windows and macOS, that takes one watch on the project.
#[test]
fn the_sealed_files_are_followed_when_their_folder_moves() {
    let project = Project::new("//- use sealed");
    let mut client = idle_client(&project, "warn");
    let sound = client.agrees_with_check().len();
    project.write("~/src/a.rs", "y\n");
    assert!(client.agrees_with_check().len() > sound);
    project.write("~/src/a.rs", "x\n");
    assert_eq!(client.agrees_with_check().len(), sound);
    project.rename("~/src", "~/moved");
    assert!(client.agrees_with_check().len() > sound);
    project.rename("~/moved", "~/src");
    assert_eq!(client.agrees_with_check().len(), sound);
    project.replace(STATE, "| seal |", "| sael |");
    client.shows(STATE, "invalid-phase");
}
