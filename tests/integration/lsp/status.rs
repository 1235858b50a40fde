//! `devrites/status`, its notification, and the notice of a new pause.

use serde_json::{Value, json};

use super::{ADVISORY, HOLDER, PAUSED, QUESTIONS, STATE, manages_buffers};
use crate::support::Project;
use crate::support::client::{Client, HELIX, VSCODE, each, items};

const CHANGED: &str = "devrites/statusChanged";

impl Client<'_> {
    /// The ids in the next notification that has new items, all of which must be pauses.
    #[track_caller]
    pub(super) fn next_pauses(&mut self) -> Vec<String> {
        let pauses = self.next_new_items();
        assert!(
            each(&pauses, "/state")
                .iter()
                .all(|state| *state == "waiting"),
            "{pauses:#}"
        );
        each(&pauses, "/question/id")
            .into_iter()
            .map(String::from)
            .collect()
    }

    /// Waits for a notification in which the first workspace has `value` at `pointer`.
    #[track_caller]
    fn hears_status(&mut self, pointer: &str, value: &str) {
        while self.next(CHANGED)["workspaces"][0].pointer(pointer) != Some(&json!(value)) {}
    }
}

/// Writes the two files of a pause, in this order.
fn agent_pauses(project: &Project, order: [&str; 2]) {
    let paused = Project::new(PAUSED);
    order
        .into_iter()
        .for_each(|name| project.write(name, paused.read(name)));
}

/// Whether all that `part` says is in `whole` too.
fn holds(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (_, Value::Object(part)) => part
            .iter()
            .all(|(key, value)| whole.get(key).is_some_and(|own| holds(own, value))),
        (Value::Array(whole), Value::Array(part)) => {
            whole.len() == part.len()
                && whole.iter().zip(part).all(|(own, value)| holds(own, value))
        }
        _ => whole == part,
    }
}

#[test]
fn the_status_has_the_shape_of_the_command_lines() {
    let project =
        Project::new("//- use bullet-pause\n//- /AFK\n//- /work/weeds/state.md\n- Phase: frame");
    let status = project
        .client(VSCODE)
        .request("devrites/status", Value::Null);
    let printed = project.run(&["status", "--format", "json"]).json();
    assert!(holds(&status, &printed), "{status:#}\n{printed:#}");
}

#[test]
fn the_status_adds_locations_and_options() {
    let project = Project::new(PAUSED);
    let mut client = project.client(VSCODE);
    let workspace = client.status()["workspaces"][0].take();
    let expected = json!({
        "uri": client.uri("/work/seed-swap"),
        "root": client.uri("~/.devrites"),
        "active": true,
        "paused_on": [HOLDER],
        "gate": { "verdict": "blocked", "blocker_count": 1, "blockers": [{ "code": "open-question", "line": 10 }] },
        "open_questions": [
            { "id": HOLDER, "paused": true, "typed_answer": null, "options": [
                { "text": "A note on the shed board", "recommended": true, "rationale": "logic: no addresses to keep" },
                { "text": "An email", "recommended": false },
            ] },
            { "id": ADVISORY, "paused": false, "options": [] },
        ],
    });
    assert!(holds(&workspace, &expected), "{workspace:#}");
    let covered = |place: &Value| {
        client.covered(
            place["location"]["uri"].as_str().unwrap(),
            &place["location"]["range"],
        )
    };
    assert_eq!(
        [
            covered(&workspace),
            covered(&workspace["open_questions"][0])
        ],
        ["build", HOLDER]
    );
    assert!(
        items(&workspace["sections"])
            .iter()
            .all(|one| one["present"] == one.get("location").is_some())
    );
}

#[test]
fn a_status_request_for_one_file_lists_every_workspace_the_active_one_first() {
    let project = Project::new("//- use table-pause\n//- /work/beds/state.md\n- Phase: frame");
    let mut client = project.client_with(VSCODE, json!({ "workspaceFolders": [] }));
    let status = client.request("devrites/status", json!({ "uri": client.uri(STATE) }));
    assert_eq!(each(&status["workspaces"], "/slug"), ["seed-swap", "beds"]);
}

#[test]
fn the_notification_follows_the_disk_and_unsaved_answers() {
    let project = Project::new(PAUSED);
    let mut client = Client::spawn(&project, &mut project.command(&[]));
    client.initialize(VSCODE, manages_buffers());
    assert_eq!(client.next(CHANGED)["inbox"]["new"], json!([]));
    client.open(QUESTIONS);
    client.type_answer(" By post");
    client.hears_status("/open_questions/0/typed_answer", "By post");
    project.replace(STATE, "| build |", "| vet |");
    client.hears_status("/phase", "vet");
}

#[test]
fn a_new_pause_is_in_one_notification_whichever_file_comes_first() {
    for order in [[QUESTIONS, STATE], [STATE, QUESTIONS]] {
        let project = Project::new("//- use base");
        let mut client = project.client_with(VSCODE, manages_buffers());
        client.next(CHANGED);
        agent_pauses(&project, order);
        assert_eq!(client.next_pauses(), [HOLDER]);
        agent_pauses(&project, order);
        project.replace(
            STATE,
            "| gate | blocking |",
            &format!("\n- qid: {ADVISORY}"),
        );
        assert_eq!(client.next_pauses(), [ADVISORY]);
        assert!(client.drain("window/showMessage").is_empty());
    }
}

#[test]
fn another_client_gets_one_message_for_each_new_pause_and_no_notification() {
    let project = Project::new(PAUSED);
    let mut client = Client::spawn(&project, &mut project.command(&[]));
    client.initialize(HELIX, json!({}));
    client.shows(QUESTIONS, "open-question");
    for id in [ADVISORY, "q-3"] {
        project.write(
            QUESTIONS,
            project.read(QUESTIONS) + "\n## q-3\nstatus: open\nquestion: [Go](command:x)?\n",
        );
        let paused = project.read(STATE);
        project.write(STATE, "");
        client.shows(STATE, "invalid-phase");
        project.write(STATE, paused + &format!("- qid: {id}\n"));
        let notice = client.next_notice();
        assert!(
            notice.contains("seed-swap waits for you: ")
                && notice.ends_with(&format!("{id})"))
                && !notice.contains("]("),
            "{notice}"
        );
    }
    assert!(client.drain("window/showMessage").is_empty() && client.drain(CHANGED).is_empty());
}

#[test]
fn a_pause_that_is_only_typed_is_no_news() {
    let project = Project::new(PAUSED);
    let mut client = project.client_with(VSCODE, manages_buffers());
    client.open(STATE);
    client.replace(
        STATE,
        "| gate | blocking |",
        &format!("\n- qid: {ADVISORY}"),
    );
    let mut status = client.next(CHANGED);
    while status["workspaces"][0]["unsaved"] != json!([STATE]) {
        status = client.next(CHANGED);
    }
    assert_eq!(status["inbox"]["new"], json!([]));
    assert_eq!(status["workspaces"][0]["paused_on"], json!([HOLDER]));
}

#[test]
fn the_status_follows_the_disk_under_unsaved_text() {
    let project = Project::new("//- brief.md\n# Brief");
    let mut client = project.client_with(VSCODE, manages_buffers());
    client.next(CHANGED);
    for name in [QUESTIONS, "brief.md"] {
        client.open(name);
        client.edit(name, 0..0, "A repair.\n");
    }
    let paused = Project::new(PAUSED);
    for name in [QUESTIONS, STATE] {
        project.write(name, paused.read(name));
    }
    let mut status = client.next(CHANGED);
    while status["inbox"]["new"] == json!([]) {
        status = client.next(CHANGED);
    }
    let workspace = &status["workspaces"][0];
    assert_eq!(workspace["paused_on"], json!([HOLDER]));
    assert!(each(&workspace["gate"]["blockers"], "/code").contains(&"missing-artifact"));
    assert_eq!(
        client.status()["workspaces"][0]["unsaved"],
        json!(["brief.md", QUESTIONS])
    );
}

#[test]
fn after_the_first_notification_a_client_hears_only_of_what_changed() {
    let cursor = "- Phase: frame\n- Status: running";
    let project = Project::new(&format!(
        "//- /work/a/state.md\n{cursor}\n//- /work/b/state.md\n{cursor}"
    ));
    let mut client = project.client_with(VSCODE, manages_buffers());
    let first = client.next(CHANGED);
    assert_eq!(each(&first["workspaces"], "/slug"), ["seed-swap", "a", "b"]);
    assert!(first.get("partial").is_none());
    project.write("/work/a/next", "- Phase: frame\n- Status: blocked\n");
    std::fs::rename(
        project.path("/work/a/next"),
        project.path("/work/a/state.md"),
    )
    .unwrap();
    let delta = client.next(CHANGED);
    assert_eq!(
        (&delta["partial"], each(&delta["workspaces"], "/status")),
        (&json!(true), vec!["blocked"])
    );
    assert_eq!(
        each(&delta["inbox"]["items"], "/headline"),
        ["a is stopped"]
    );
    assert_eq!(delta["inbox"]["count"], client.status()["inbox"]["count"]);

    project.remove_folder("/work/b");
    assert_eq!(
        client.next(CHANGED)["removed"],
        json!([client.uri("/work/b")])
    );
}

#[test]
fn a_long_load_reports_its_progress() {
    let project = Project::empty();
    (0..150).for_each(|number| {
        project.write(&format!("/work/bed-{number}/state.md"), "- Phase: frame\n")
    });
    let mut client = Client::spawn(&project, &mut project.command(&[]));
    client.initialize(VSCODE, json!({}));
    let token = client.next("window/workDoneProgress/create")["token"].take();
    assert!(holds(
        &client.next("$/progress"),
        &json!({ "token": token, "value": { "kind": "begin" } })
    ));
    while client.next("$/progress")["value"]["kind"] != "end" {}
    client.agrees_with_check();
}

#[test]
fn a_pause_whose_question_never_comes_is_announced_too() {
    let project = Project::new("//- use base");
    let mut client = project.client(HELIX);
    client.status();
    project.write(STATE, Project::new(PAUSED).read(STATE));
    let notice = client.next_notice();
    assert!(
        notice.contains(&format!(
            "seed-swap is stuck (next: /rite-plan repair): the workspace waits on {HOLDER}"
        )),
        "{notice}"
    );
}
