//! Files that another program holds, long paths, and the spellings of drives and shares.

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use crate::lsp::{HOLDER, PAUSED, QUESTIONS, STATE};
use crate::support::client::{NEOVIM, VSCODE, uri_of};
use crate::support::{Outcome, Project};

const ANSWER: [&str; 3] = ["resolve", HOLDER, "By post"];
const SHARE_READ_AND_WRITE: u32 = 3;

/// Opens a file as most readers do, which lets nobody replace it.
fn hold(project: &Project, name: &str) -> File {
    let mut options = File::options();
    options.read(true).share_mode(SHARE_READ_AND_WRITE);
    options.open(project.path(name)).unwrap()
}

/// Starts a command that replaces `state.md`, and gives it time to fail its first renames.
fn start_writer(project: &Project, arguments: &[&str]) -> Child {
    let mut command = project.command(arguments);
    let mut writer = command.stdout(Stdio::null()).spawn().unwrap();
    while !project.path(".state.md.staged").exists() && writer.try_wait().unwrap().is_none() {
        sleep(Duration::from_millis(5));
    }
    sleep(Duration::from_millis(300));
    writer
}

#[test]
fn a_resolve_waits_for_a_program_that_holds_a_file() {
    for name in [QUESTIONS, STATE] {
        let project = Project::new(PAUSED);
        let holder = hold(&project, name);
        let mut resolve = start_writer(&project, &ANSWER);
        drop(holder);
        assert_eq!(resolve.wait().unwrap().code(), Some(0));
        assert!(project.read(QUESTIONS).contains("answer: By post"));
        assert!(project.read(STATE).contains("| status | running |"));
    }
}

#[test]
fn so_does_a_fix() {
    let project = Project::new("");
    project.replace(STATE, "## Log", "### Log");
    let holder = hold(&project, STATE);
    let mut fix = start_writer(&project, &["check", "--fix"]);
    drop(holder);
    assert_eq!(fix.wait().unwrap().code(), Some(0));
    assert!(project.read(STATE).contains("\n## Log"));
}

#[test]
fn a_file_that_stays_held_is_a_refusal_that_leaves_nothing_behind() {
    let project = Project::new(PAUSED);
    let before = project.snapshot();
    let _holder = hold(&project, QUESTIONS);
    project
        .run(&ANSWER)
        .exits(1)
        .says("open in another program");
    assert_eq!(project.snapshot(), before);
}

#[test]
fn a_file_that_stays_closed_to_readers_is_unreadable() {
    let project = Project::new("");
    let mut options = File::options();
    options.read(true).share_mode(0);
    let _holder = options.open(project.path("plan.md")).unwrap();
    assert_eq!(project.faults(&[]), ["unreadable-file"]);
}

#[test]
fn a_path_of_over_260_characters_is_resolved() {
    let project = Project::new(PAUSED);
    let slug = "s".repeat(64);
    let top = project.top().join("d".repeat(200));
    fs::create_dir(&top).unwrap();
    fs::rename(
        project.path("/work/seed-swap"),
        project.path("/work").join(&slug),
    )
    .unwrap();
    fs::rename(project.path("~/.devrites"), top.join(".devrites")).unwrap();
    let mut command = project.command(&["resolve", "--workspace", &slug, HOLDER, "By post"]);
    Outcome::of(command.env("DEVRITES_ROOT", &top)).exits(0);
    let questions = top.join(".devrites/work").join(slug).join(QUESTIONS);
    assert!(fs::read_to_string(questions).unwrap().contains("By post"));
}

/// Asserts that a client whose folder is the project, with its drive written as `start` makes it,
/// gets closed and open files named in that way.
fn serves_under(capabilities: &str, start: impl Fn(&str) -> String) {
    let project = Project::new(PAUSED);
    let respell = |uri: String| {
        let (drive, rest) = uri["file:///".len()..].split_once(':').unwrap();
        start(drive) + rest
    };
    let folder = json!({ "uri": respell(uri_of(project.top())), "name": "beds" });
    let mut client = project.client_with(capabilities, json!({ "workspaceFolders": [folder] }));
    let [questions, state] = [QUESTIONS, STATE].map(|name| respell(client.uri(name)));
    client.shows(&questions, "open-question");
    client.open_with(&state, "- Phase: biuld\n");
    client.shows(&state, "invalid-phase");
}

#[test]
fn a_drive_is_written_as_the_client_writes_it() {
    serves_under(VSCODE, |drive| {
        format!("file:///{}%3A", drive.to_lowercase())
    });
}

/// Windows shares each drive of this machine under a name such as `C$`.
#[test]
fn a_share_is_served_under_both_its_spellings() {
    serves_under(VSCODE, |drive| format!("file://127.0.0.1/{drive}$"));
    serves_under(NEOVIM, |drive| format!("file:////127.0.0.1/{drive}$"));
}
