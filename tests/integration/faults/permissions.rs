//! A full disk, and files that the user may not touch.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Command;

use serde_json::json;

use super::{errors, launched_by};
use crate::lsp::{HOLDER, PAUSED, QUESTIONS, RESOLVE, STATE};
use crate::support::client::{Client, HELIX};
use crate::support::{BINARY, Outcome, Project};

const NOBODY: u32 = 65534;
const WORKSPACE: &str = "/work/seed-swap";

fn set_mode(project: &Project, name: &str, mode: u32) {
    fs::set_permissions(project.path(name), Permissions::from_mode(mode)).unwrap();
}

/// The program, run by a user whom permissions bind. That user may not reach the build folder, so
/// it runs a copy.
fn unprivileged(project: &Project, arguments: &[&str]) -> Command {
    if fs::metadata(project.top()).unwrap().uid() != 0 {
        return project.command(arguments);
    }
    let copy = project.top().with_file_name("devrites-lsp");
    // A file that this process wrote could still be open in a sibling's child, and then would not
    // run.
    assert!(
        copy.exists()
            || Command::new("cp")
                .arg(BINARY)
                .arg(&copy)
                .status()
                .unwrap()
                .success()
    );
    assert!(
        Command::new("chmod")
            .arg("a+rx")
            .args([copy.parent().unwrap(), &copy])
            .status()
            .unwrap()
            .success()
    );
    let mut command = launched_by(copy, &[], &project.command(arguments));
    command.uid(NOBODY).gid(NOBODY);
    command
}

/// The program, unable to write a file of more than 2 or 4 KiB, by the shell's idea of a block.
fn on_full_disk(project: &Project, arguments: &[&str]) -> Command {
    let shell = ["-c", "ulimit -f 4 && exec \"$0\" \"$@\"", BINARY].map(AsRef::as_ref);
    launched_by("/bin/sh", &shell, &project.command(arguments))
}

/// Asserts that neither the command line nor the server changes anything, and that both give the
/// `cause`.
#[track_caller]
fn cannot_write(project: &Project, launch: fn(&Project, &[&str]) -> Command, cause: &str) {
    let before = project.snapshot();
    Outcome::of(&mut launch(project, &["resolve", HOLDER, "By post"]))
        .exits(1)
        .says("cannot write")
        .says(cause);
    assert_eq!(project.snapshot(), before);
    let mut client = Client::spawn(project, &mut launch(project, &[]));
    client.initialize(HELIX, json!({}));
    client.refuses(RESOLVE, HOLDER, Some("By post"), cause);
    client.agrees_with_check();
}

#[test]
fn a_full_disk_changes_nothing_whichever_file_it_stops() {
    for name in [QUESTIONS, STATE] {
        let project = Project::new(PAUSED);
        project.write(name, project.read(name) + &"Words. ".repeat(1000));
        cannot_write(&project, on_full_disk, &format!("{name}: File too large"));
    }
}

#[test]
fn a_read_only_folder_changes_nothing_with_or_without_a_lock_file() {
    let project = Project::new(PAUSED);
    for has_lock in [false, true] {
        if has_lock {
            project.write(".lock", "");
            set_mode(&project, ".lock", 0o666);
        }
        set_mode(&project, WORKSPACE, 0o555);
        cannot_write(&project, unprivileged, "Permission denied");
        set_mode(&project, WORKSPACE, 0o755);
    }
}

#[test]
fn a_lock_file_that_another_user_made_still_locks() {
    let project = Project::new(PAUSED);
    project.write(".lock", "");
    set_mode(&project, ".lock", 0o444);
    set_mode(&project, WORKSPACE, 0o777);
    Outcome::of(&mut unprivileged(&project, &["resolve", HOLDER, "By post"])).exits(0);
}

#[test]
fn what_may_not_be_read_is_never_clean_and_is_followed_once_it_may() {
    let project = Project::new("//- use base");
    for name in ["plan.md", WORKSPACE, "/work", "~/.devrites"] {
        set_mode(&project, name, 0o000);
        let report = Outcome::of(&mut unprivileged(
            &project,
            &["--check", "--format", "json"],
        ))
        .exits(1)
        .json();
        let findings: Vec<_> = serde_json::from_value(report["findings"].clone()).unwrap();
        assert!(
            errors(&findings)
                .iter()
                .all(|error| error.starts_with("unreadable-file")),
            "{findings:#?}"
        );
        let mut client = Client::spawn(&project, &mut unprivileged(&project, &[]));
        client.initialize(HELIX, json!({}));
        client.shows_findings(&findings);
        set_mode(&project, name, 0o755);
        client.agrees_with_check();
        project.replace(STATE, "running", "runing");
        client.shows(STATE, "unknown-status");
        project.replace(STATE, "runing", "running");
    }
}
