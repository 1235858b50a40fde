//! `wait`.

use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::support::Project;
use crate::support::repository::*;

/// A `wait` that has had time to look at the inbox, and has not returned.
fn waiting(project: &Project, options: &[&str]) -> Child {
    let arguments = [&["wait", "--timeout", "60s", "--format", "short"], options].concat();
    let mut command = project.command(&arguments);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    assert_still_waits(&mut child);
    child
}

#[track_caller]
fn assert_still_waits(child: &mut Child) {
    sleep(Duration::from_secs(1));
    while is_busy(child) {
        sleep(Duration::from_millis(50));
    }
    assert_eq!(child.try_wait().unwrap(), None);
}

/// On a loaded machine a second may not be enough to read the inbox. Only Linux can tell.
fn is_busy(child: &Child) -> bool {
    let Ok(threads) = std::fs::read_dir(format!("/proc/{}/task", child.id())) else {
        return false;
    };
    threads.flatten().any(|thread| {
        let stat = std::fs::read_to_string(thread.path().join("stat")).unwrap_or_default();
        stat.contains(") R ") || stat.contains(") D ")
    })
}

fn printed(child: Child) -> String {
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0));
    String::from_utf8(output.stdout).unwrap()
}

fn pause(project: &Project, folder: &str) {
    let paused = Project::new(PAUSE);
    for name in ["questions.md", "state.md"] {
        project.write(&format!("{folder}{name}"), paused.read(name));
    }
}

#[test]
fn an_agent_that_waits_already_ends_it_at_once() {
    let project = Project::new(PAUSE);
    let inbox = project.run(&["inbox"]).stdout;
    assert_eq!(project.run(&["wait"]).exits(0).stdout, inbox);
}

#[test]
fn the_timeout_exits_1() {
    let timed_out = Project::new("").run(&["wait", "--timeout", "200ms"]);
    assert_eq!(timed_out.exits(1).stdout, "");
    Project::new(PAUSE)
        .run(&["wait", "--new", "--timeout", "1"])
        .exits(1);
    Project::new("")
        .run(&["wait", "--timeout", "soon"])
        .exits(2);
    for without_root in [Project::empty(), main_worktree(Project::empty())] {
        without_root.run(&["wait", "--timeout", "60s"]).exits(2);
    }
}

#[test]
fn a_pause_in_another_worktree_wakes_it() {
    let main = main_worktree(Project::empty());
    let agent = add_worktree(&main, "a", Project::new(""));
    let child = waiting(&main, &[]);
    pause(&agent, "");
    assert_eq!(printed(child), "1 waiting\n");
}

#[test]
fn a_new_worktree_and_its_new_root_are_noticed() {
    let main = main_worktree(Project::new(""));
    let mut child = waiting(&main, &[]);
    let agent = add_worktree(&main, "a", Project::empty());
    assert_still_waits(&mut child);
    pause(&agent, "");
    assert_eq!(printed(child), "1 waiting\n");
}

#[test]
fn a_worktree_whose_folder_comes_back_is_noticed() {
    let main = main_worktree(Project::new(""));
    let (agent, attic) = (
        add_worktree(&main, "a", Project::new(PAUSE)),
        Project::empty(),
    );
    std::fs::rename(agent.top(), attic.path("~/away")).unwrap();
    let child = waiting(&main, &[]);
    std::fs::rename(attic.path("~/away"), agent.top()).unwrap();
    assert_eq!(printed(child), "1 waiting\n");
}

#[test]
fn new_passes_over_an_old_pause_even_when_it_is_rewritten() {
    let project = Project::new(PAUSE);
    let mut child = waiting(&project, &["--new"]);
    project.write("state.md", "");
    assert_still_waits(&mut child);
    pause(&project, "");
    assert_still_waits(&mut child);
    pause(&project, "/work/compost/");
    assert_eq!(printed(child), "2 waiting\n");
}

#[test]
fn being_stuck_counts_only_once_it_lasts() {
    let project = Project::new("");
    project.replace("state.md", "| running |", "| awaiting_human |");
    project.run(&["wait", "--timeout", "1s"]).exits(1);
    assert_eq!(printed(waiting(&project, &[])), "1 stuck\n");
}

#[test]
fn it_polls_where_the_system_cannot_watch() {
    let project = Project::new("");
    let mut command = project.command(&["wait", "--timeout", "60s", "--format", "short"]);
    command.env("DEVRITES_TEST_NO_WATCHES", "1");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    assert_still_waits(&mut child);
    project.replace("state.md", "| running |", "| blocked |");
    assert_eq!(printed(child), "1 stopped\n");
}
