//! A disk that changes faster than it can be read, or cannot be watched.

use std::fs;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use serde_json::json;

use super::errors;
use crate::lsp::{PAUSED, QUESTIONS, STATE};
use crate::support::Project;
use crate::support::client::{Client, HELIX};

fn without_watches(project: &Project) -> Client<'_> {
    let mut client = Client::spawn(
        project,
        project.command(&[]).env("DEVRITES_TEST_NO_WATCHES", "1"),
    );
    client.initialize(HELIX, json!({}));
    let notice = client.next_notice();
    assert!(
        notice.contains("watch limit") && notice.contains("polled"),
        "{notice}"
    );
    client
}

/// Asserts that the server agrees with `--check`, and still hears of a write.
#[track_caller]
fn is_in_step(client: &mut Client) {
    client.agrees_with_check();
    client.project.replace(STATE, "| build |", "| biuld |");
    client.shows(STATE, "invalid-phase");
    client.project.replace(STATE, "| biuld |", "| build |");
    client.agrees_with_check();
}

#[test]
fn a_root_is_deleted_and_made_again_slowly_at_once_or_by_a_rename() {
    let (project, model) = (Project::new("//- use base"), Project::new(PAUSED));
    let root = project.path("~/.devrites");
    for start in [|project| Project::client(project, HELIX), without_watches] {
        let mut client = start(&project);
        project.remove_folder("~/.devrites");
        client.shows_findings(&[]);
        project.copy_from(&model);
        is_in_step(&mut client);
        for _ in 0..5 {
            project.remove_folder("~/.devrites");
            project.copy_from(&model);
        }
        is_in_step(&mut client);
        let other = Project::new("//- use register");
        fs::rename(&root, other.path("~/old")).unwrap();
        fs::rename(other.path("~/.devrites"), &root).unwrap();
        is_in_step(&mut client);
    }
}

/// On Windows nobody can remove the folder that the server runs in.
#[cfg(unix)]
#[test]
fn a_project_folder_that_was_replaced_is_watched_again_after_a_status_request() {
    let (project, model) = (Project::new(PAUSED), Project::new(PAUSED));
    let mut client = project.client(HELIX);
    client.shows(QUESTIONS, "open-question");
    fs::remove_dir_all(project.top()).unwrap();
    client.shows_findings(&[]);
    project.copy_from(&model);
    client.status();
    is_in_step(&mut client);
}

#[test]
fn folders_that_vanish_while_they_are_read_break_nothing() {
    // Windows deletes a folder only when its last reader is done, and until then any step can fail.
    let churn = |step: io::Result<()>| assert!(cfg!(windows) || step.is_ok(), "{step:?}");
    let project = Project::new(PAUSED);
    let (mut client, is_over) = (project.client(HELIX), AtomicBool::new(false));
    let outcomes = thread::scope(|scope| {
        scope.spawn(|| {
            while !is_over.load(Ordering::Relaxed) {
                for name in [
                    "/work/brief/state.md",
                    "/work/brief/a/b/c.md",
                    "/specs/brief/spec.md",
                ] {
                    let path = project.path(name);
                    churn(fs::create_dir_all(path.parent().unwrap()));
                    churn(fs::write(path, "- Phase: frame\n"));
                }
                churn(fs::remove_dir_all(project.path("/work/brief")));
                churn(fs::remove_dir_all(project.path("/specs")));
            }
        });
        let look = |_| {
            (
                client.ask("devrites/status", json!({})),
                project.run(&["--check"]),
            )
        };
        let outcomes: Vec<_> = (0..25).map(look).collect();
        is_over.store(true, Ordering::Relaxed);
        outcomes
    });
    for (request, outcome) in outcomes {
        client.reply(&request).unwrap();
        assert!(matches!(
            outcome.never_says("unreadable-file").status,
            Some(0 | 1)
        ));
    }
    is_in_step(&mut client);
}

#[test]
fn ten_thousand_events_at_once_end_in_the_right_findings() {
    let project = Project::new("//- use base");
    let mut client = project.client(HELIX);
    for number in 0..10_000 {
        project.write(&format!("/work/bed-{}/pictures/{number}", number % 50), "");
    }
    for number in 0..50 {
        project.write(&format!("/work/bed-{number}/state.md"), "No phase.\n");
    }
    assert_eq!(
        errors(&client.agrees_with_check()),
        ["invalid-phase state.md"; 50]
    );
    for number in 0..50 {
        project.remove_folder(&format!("/work/bed-{number}"));
    }
    is_in_step(&mut client);
}

#[test]
fn with_no_watches_left_the_server_says_so_once_and_polls() {
    let project = Project::new("//- use base");
    let mut client = without_watches(&project);
    is_in_step(&mut client);
    project.write("/work/beds/brief.md", "Words.\n");
    fs::remove_file(project.path(QUESTIONS)).unwrap();
    is_in_step(&mut client);
    assert!(client.drain("window/showMessage").is_empty());
}

#[test]
fn a_polling_server_notices_a_root_made_later() {
    let (project, model) = (Project::empty(), Project::new(PAUSED));
    let mut client = without_watches(&project);
    project.copy_from(&model);
    is_in_step(&mut client);
}
