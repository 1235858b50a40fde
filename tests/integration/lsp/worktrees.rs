//! The setting `worktrees`, and the notices for agents that are stuck or have stopped.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::{HOLDER, PAUSED, QUESTIONS, RESOLVE, STATE};
use crate::support::Project;
#[cfg(unix)]
use crate::support::client::each;
use crate::support::client::{Client, HELIX, VSCODE, items, uri_of};

const CHANGED: &str = "devrites/statusChanged";

/// Writes what Git records for a linked worktree of `main`.
fn link(main: &Project, name: &str, worktree: &Path) {
    let record = main.top().join(".git/worktrees").join(name);
    fs::create_dir_all(&record).unwrap();
    fs::write(
        worktree.join(".git"),
        format!("gitdir: {}\n", record.display()),
    )
    .unwrap();
    fs::write(record.join("commondir"), "../..\n").unwrap();
    fs::write(
        record.join("gitdir"),
        format!("{}\n", worktree.join(".git").display()),
    )
    .unwrap();
}

fn covering_worktrees<'a>(project: &'a Project, capabilities: &str, is_ours: bool) -> Client<'a> {
    let options = json!({ "worktrees": true, "managesBuffers": is_ours });
    project.client_with(capabilities, json!({ "initializationOptions": options }))
}

/// Whether each workspace is in another worktree, and its state.
fn states(status: &Value) -> Value {
    let workspaces = items(&status["workspaces"]).iter();
    workspaces
        .map(|it| json!([it["in_other_worktree"], it["state"]]))
        .collect()
}

/// A notification may list only some workspaces, but its summary is about all.
fn waits_for_summary(client: &mut Client, expected: &str) {
    while client.next(CHANGED)["inbox"]["summary"] != expected {}
}

#[test]
fn another_worktree_is_listed_and_answered_only_with_the_setting() {
    let (main, other) = (Project::new("//- use base"), Project::new(PAUSED));
    link(&main, "other", other.top());
    let mut client = main.client(VSCODE);
    assert_eq!(states(&client.status()), json!([[false, "open"]]));

    let settings = |wanted: bool| json!({ "settings": { "devrites": { "worktrees": wanted } } });
    client.notify("workspace/didChangeConfiguration", settings(true));
    assert_eq!(
        states(&client.status()),
        json!([[false, "open"], [true, "waiting"]])
    );
    assert_eq!(client.drain("window/showMessage"), [Value::Null; 0]);
    client.agrees_with_check();

    let symbols = client.request("workspace/symbol", json!({ "query": "lapses" }));
    assert_eq!(
        symbols[0]["location"]["uri"],
        uri_of(&other.path(QUESTIONS))
    );
    let request = client.start(RESOLVE, &uri_of(&other.path(STATE)), HOLDER, Some("Yes"));
    client.reply(&request).unwrap();
    assert!(other.read(STATE).contains("| status | running |"));

    client.notify("workspace/didChangeConfiguration", settings(false));
    assert_eq!(states(&client.status()), json!([[false, "open"]]));
}

#[test]
fn its_diagnostics_show_only_while_one_of_its_files_is_open() {
    let (main, other) = (Project::new("//- use base"), Project::new(PAUSED));
    link(&main, "other", other.top());
    let mut client = covering_worktrees(&main, VSCODE, true);
    client.status();
    let (state, questions) = (uri_of(&other.path(STATE)), uri_of(&other.path(QUESTIONS)));
    client.open_with(&state, &other.read(STATE));
    client.shows(&questions, "open-question");
    client.close(&state);
    client.shows_only(&questions, &[]);
    assert_eq!(client.status()["workspaces"][1]["in_other_worktree"], true);
}

#[test]
fn a_worktree_that_is_removed_under_an_open_file_and_added_again_is_followed() {
    let (main, other) = (Project::new("//- use base"), Project::new("//- use base"));
    link(&main, "other", other.top());
    let mut client = covering_worktrees(&main, HELIX, false);
    client.status();
    let state = uri_of(&other.path(STATE));
    client.open_with(&state, &other.read(STATE));
    client.diagnostics(&state);

    other.remove_folder("~/");
    main.remove_folder("~/.git/worktrees/other");
    waits_for_summary(&mut client, "1 open");
    fs::create_dir(other.top()).unwrap();
    link(&main, "other", other.top());
    other.copy_from(&Project::new(PAUSED));
    while !client.next_notice().contains(HOLDER) {}
}

#[test]
fn worktrees_that_come_and_go_are_noticed_from_a_folder_with_no_root() {
    let (main, other) = (Project::empty(), Project::new(PAUSED));
    fs::create_dir(main.top().join(".git")).unwrap();
    let mut client = covering_worktrees(&main, HELIX, false);
    assert_eq!(states(&client.status()), json!([]));

    link(&main, "other", other.top());
    let notice = client.next_notice();
    assert!(
        notice.contains("seed-swap (in allotment é #1) waits for you")
            && notice.ends_with(&format!("(blocking, {HOLDER})")),
        "{notice}"
    );
    waits_for_summary(&mut client, "1 waiting, 1 open");
    assert_eq!(states(&client.status()), json!([[true, "waiting"]]));
    fs::remove_dir_all(main.top().join(".git/worktrees/other")).unwrap();
    waits_for_summary(&mut client, "");
    assert_eq!(states(&client.status()), json!([]));
}

#[test]
#[cfg(unix)]
fn a_worktree_that_is_gone_or_unreadable_hides_no_other() {
    let (main, gone) = (Project::new(PAUSED), Project::empty());
    let (broken, linked) = (Project::empty(), Project::new("//- use base"));
    link(&main, "a", gone.top());
    link(&main, "b", broken.top());
    link(&main, "c", linked.top());
    fs::remove_dir_all(gone.top()).unwrap();
    std::os::unix::fs::symlink(".devrites", broken.top().join(".devrites")).unwrap();

    let status = covering_worktrees(&linked, VSCODE, true).status();
    assert_eq!(states(&status), json!([[false, "open"], [true, "waiting"]]));
    let unreadable = uri_of(&broken.top().join(".devrites"));
    assert_eq!(each(&status["unreadable_roots"], "/root"), [unreadable]);
}

#[test]
fn a_stop_is_announced_at_once_and_being_stuck_after_a_while() {
    let project = Project::new("//- use base");
    let mut client = covering_worktrees(&project, VSCODE, true);
    client.status();
    let mut next_new_state = || {
        let new = client.next_new_items()[0].take();
        format!("{} {}", new["state"], new["detail"])
    };
    project.replace(STATE, "| running |", "| blocked |");
    assert_eq!(next_new_state(), r#""stopped" "the status is blocked""#);
    project.replace(STATE, "| blocked |", "| awaiting_human |");
    assert!(next_new_state().starts_with(r#""stuck" "the status is `awaiting_human`"#));
    assert_eq!(client.drain("window/showMessage"), [Value::Null; 0]);
}

#[test]
fn a_status_has_the_slices_and_how_long_the_agent_has_waited() {
    let project = Project::new(PAUSED);
    project.replace(
        QUESTIONS,
        "proposed:",
        "raised_at: 2026-03-05T09:00:00+01:00\nproposed:",
    );
    project.replace(QUESTIONS, "  2. An email", "  5. An email");
    let workspace = project.client(VSCODE).status()["workspaces"][0].take();
    assert_eq!(workspace["waiting_since"], "2026-03-05T08:00:00Z");
    assert_eq!(workspace["slices"], json!({ "built": 1, "total": 2 }));
    assert_eq!(workspace["next_question"], HOLDER);
    assert_eq!(workspace["open_questions"][0]["options"][1]["number"], 5);
}

#[test]
fn copies_are_one_workspace_and_what_one_has_closed_waits_in_none() {
    let [main, copy, agent] = [PAUSED; 3].map(Project::new);
    link(&main, "copy", copy.top());
    let mut client = covering_worktrees(&main, HELIX, false);
    let status = client.status();
    assert_eq!(states(&status), json!([[false, "waiting"]]));
    assert_eq!(status["inbox"]["summary"], "1 waiting, 1 open");

    // The copy with `AFK` stands for all, and the client's own is listed in any case.
    agent.write("/AFK", "");
    link(&main, "agent", agent.top());
    while items(&client.next(CHANGED)["workspaces"]).len() < 2 {}
    let status = client.status();
    assert_eq!(status["inbox"]["summary"], "1 waiting, 1 open");
    assert_eq!(
        status["inbox"]["items"][0]["uri"],
        status["workspaces"][1]["uri"]
    );

    agent.run(&["resolve", HOLDER, "Yes"]).exits(0);
    agent.replace(STATE, "| running |", "| blocked |");
    assert!(client.next_notice().contains("is stopped"));
    let status = client.status();
    assert_eq!(states(&status), json!([[false, "open"], [true, "stopped"]]));
    assert_eq!(status["inbox"]["short"], "1 stopped");
}

#[test]
fn a_worktree_that_has_moved_is_followed_and_its_pause_is_no_news() {
    let (main, other) = (Project::empty(), Project::new(PAUSED));
    link(&main, "other", other.top());
    let mut client = covering_worktrees(&main, HELIX, false);
    client.status();
    let moved = other.top().with_file_name("moved");
    fs::rename(other.top(), &moved).unwrap();
    link(&main, "other", &moved);
    while client.next(CHANGED)["workspaces"][0]["name"] != "moved/seed-swap" {}
    // A request is answered only once the watches are in place.
    client.status();
    let state = moved.join(".devrites/work/seed-swap/state.md");
    fs::write(state, "phase: build\nstatus: blocked\n").unwrap();
    assert!(client.next_notice().contains("(in moved) is stopped"));
}
