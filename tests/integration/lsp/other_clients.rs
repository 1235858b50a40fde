//! Clients other than our three: those that can do little, and those that are loose with the
//! protocol.

use std::time::Instant;

use serde_json::{Value, json};

use super::{HOLDER, PAUSED, QUESTIONS, RESOLVE, STATE};
use crate::support::Project;
use crate::support::client::{Client, HELIX, PLAIN, TIMEOUT, VSCODE, each, folder, items, uri_of};

#[test]
fn a_client_that_takes_no_edits_is_sent_none_and_told_that_it_is_behind() {
    let project = Project::new(PAUSED);
    let mut client = project.client(PLAIN);
    client.open(QUESTIONS);
    client.run(RESOLVE, HOLDER, Some("By post")).unwrap();
    client.shows(QUESTIONS, "stale-buffer");
    assert!(client.drain("workspace/applyEdit").is_empty());
}

#[test]
fn only_helix_is_told_to_run_its_own_command() {
    for (name, advice) in [("helix", "run :reload."), ("Zed", "reload the file.")] {
        let project = Project::new(PAUSED);
        let mut client = project.client_with(HELIX, json!({ "clientInfo": { "name": name } }));
        client.open(QUESTIONS);
        client.run(RESOLVE, HOLDER, Some("By post")).unwrap();
        let notice = client.next_notice();
        assert!(notice.contains(advice), "{notice}");
    }
}

#[test]
fn a_client_that_takes_no_action_literals_gets_bare_commands() {
    let project = Project::new(PAUSED);
    let mut client = project.client(PLAIN);
    assert_eq!(client.offers["codeActionProvider"], true);
    let actions = client.actions(QUESTIONS, HOLDER);
    assert!(each(&actions, "/command").contains(&RESOLVE));
    let last = items(&actions).last().unwrap().clone();
    client.request("workspace/executeCommand", last);
    assert!(project.read(STATE).contains("| status | running |"));
}

#[test]
fn related_places_and_newer_kinds_of_symbol_go_only_to_a_client_that_takes_them() {
    for (capabilities, takes_them) in [(PLAIN, false), (VSCODE, true)] {
        let project = Project::new(PAUSED);
        project.replace(QUESTIONS, "open\ngate: blocking", "dropped\ngate: blocking");
        let mut client = project.client(capabilities);
        let finding = client.shows(STATE, "awaiting-closed-question");
        assert_eq!(finding.get("relatedInformation").is_some(), takes_them);
        let outline = client.about(QUESTIONS, "documentSymbol", json!({}));
        let found = client.request("workspace/symbol", json!({ "query": HOLDER }));
        for symbols in [outline, found].map(|symbols| symbols.to_string()) {
            assert!(symbols.contains(HOLDER));
            assert_eq!(symbols.contains(r#""kind":24"#), takes_them, "{symbols}");
        }
    }
}

#[test]
fn a_value_of_initialize_that_cannot_be_read_is_passed_over() {
    let project = Project::new(PAUSED);
    let (top, unreadable) = (project.top(), json!({ "uri": "file://a b/", "name": "" }));
    for params in [
        json!({ "rootUri": "" }),
        json!({ "trace": "compact", "processId": -1 }),
        json!({ "workspaceFolders": [unreadable, folder(top)] }),
        json!({ "workspaceFolders": [unreadable], "rootUri": uri_of(top) }),
    ] {
        project
            .client_with(PLAIN, params)
            .shows(QUESTIONS, "open-question");
    }

    let mut client = project.client_with(PLAIN, json!({ "workspaceFolders": [] }));
    let event = json!({ "added": [unreadable, folder(top)], "removed": [unreadable] });
    client.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({ "event": event }),
    );
    client.shows(QUESTIONS, "open-question");
}

/// The next message, whatever it is.
fn receive(client: &Client) -> Option<Value> {
    client.wire.receive(Instant::now() + TIMEOUT)
}

#[test]
fn nothing_follows_the_reply_to_shutdown() {
    let project = Project::new(PAUSED);
    let mut client = project.started_client(VSCODE);
    client.request("shutdown", Value::Null);
    project.replace(STATE, "| build |", "| biuld |");
    // Many times what it takes to see that write. A slow machine makes the test weaker, never red.
    std::thread::sleep(std::time::Duration::from_millis(400));
    client.notify("exit", Value::Null);
    assert_eq!(receive(&client), None);
}

#[test]
fn a_request_without_parameters_has_no_such_key() {
    let project = Project::new(PAUSED);
    let mut client = project.started_client(VSCODE);
    client.open(STATE);
    client.round_trip(STATE);
    client.drain("workspace/codeLens/refresh");
    project.run(&["resolve", HOLDER, "By post"]).exits(0);
    let mut messages = std::iter::from_fn(|| receive(&client));
    let refresh = messages.find(|message| message["method"] == "workspace/codeLens/refresh");
    assert_eq!(refresh.unwrap().get("params"), None);
}

#[test]
fn a_hover_comes_in_the_format_that_the_client_lists_first() {
    let project = Project::new(PAUSED);
    for formats in [["plaintext", "markdown"], ["markdown", "plaintext"]] {
        let capabilities = json!({ "textDocument": { "hover": { "contentFormat": formats } } });
        let mut client = project.client(&capabilities.to_string());
        let hover = client.look_up("hover", "state.md", "q-2026-03-05-001 |");
        assert_eq!(hover["contents"]["kind"], formats[0]);
    }
}
