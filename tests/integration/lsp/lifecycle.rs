//! Starting and stopping.

use serde_json::{Value, json};

use super::{HOLDER, PAUSED, QUESTIONS, RESOLVE, STATE};
use crate::support::Project;
use crate::support::client::{Client, HELIX, NEOVIM, PLAIN, VSCODE};

#[test]
fn positions_are_utf8_where_the_client_takes_that() {
    let project = Project::new("//- use base");
    for (capabilities, encoding) in [
        (HELIX, "utf-8"),
        (NEOVIM, "utf-8"),
        (VSCODE, "utf-16"),
        (PLAIN, "utf-16"),
    ] {
        assert_eq!(
            project.client(capabilities).offers["positionEncoding"],
            encoding
        );
    }
}

#[test]
fn sync_is_incremental_and_diagnostics_are_only_pushed() {
    let project = Project::new("//- use base");
    let client = project.client(VSCODE);
    assert_eq!(client.offers["textDocumentSync"]["change"], 2);
    assert_eq!(client.offers.get("diagnosticProvider"), None);
    assert_eq!(client.offers.get("renameProvider"), None);
    let commands = json!([
        "devrites.resolveQuestion",
        "devrites.dropQuestion",
        "devrites.clearPause",
        "devrites.supersedeQuestion",
        "devrites.recordAgain",
        "devrites.agree",
        "devrites.withdrawAgreement"
    ]);
    assert_eq!(
        client.offers["executeCommandProvider"]["commands"],
        commands
    );
}

#[test]
fn the_flags_that_clients_add_are_accepted() {
    let project = Project::new("//- use base");
    let mut client = Client::spawn(
        &project,
        &mut project.command(&["--stdio", "--clientProcessId=1"]),
    );
    client.initialize(VSCODE, json!({}));
    client.shows(QUESTIONS, "open-question");
}

#[test]
fn exit_after_shutdown_is_a_success_though_stdin_stays_open() {
    let project = Project::new("//- use base");
    let mut client = project.client(HELIX);
    assert_eq!(client.request("shutdown", Value::Null), Value::Null);
    assert_eq!(
        client
            .try_request("devrites/status", json!({}))
            .unwrap_err()["code"],
        -32600
    );
    client.notify("exit", Value::Null);
    assert_eq!(client.wire.exit_status(), Some(0));
    assert_eq!(client.wire.take_log(), "");
}

#[test]
fn exit_without_shutdown_is_a_failure() {
    let project = Project::new("//- use base");
    let mut client = project.client(HELIX);
    client.notify("exit", Value::Null);
    assert_eq!(client.wire.exit_status(), Some(1));
}

#[test]
fn the_server_does_not_outlive_its_stdin() {
    let project = Project::new("//- use base");
    for half_a_message in ["", "Content-Len", "Content-Length: 90\r\n\r\n{\"id\":"] {
        let mut client = project.client(HELIX);
        client.open(STATE);
        client.wire.send_bytes(half_a_message);
        client.wire.close_stdin();
        assert_eq!(client.wire.exit_status(), Some(0));
    }
}

#[test]
fn a_command_sent_just_before_stdin_closes_is_seen_through() {
    let project = Project::new(PAUSED);
    let mut client = project.client(HELIX);
    let request = client.start(RESOLVE, STATE, HOLDER, Some("By post"));
    client.wire.close_stdin();
    client.reply(&request).unwrap();
    assert_eq!(client.wire.exit_status(), Some(0));
    assert!(project.read(STATE).contains("| status | running |"));
}

#[cfg(unix)]
#[test]
fn the_server_does_not_outlive_its_editor_though_stdin_stays_open() {
    let project = Project::new("//- use base");
    let mut editor = std::process::Command::new("sleep")
        .arg("60")
        .spawn()
        .unwrap();
    let mut client = project.client_with(HELIX, json!({ "processId": editor.id() }));
    client.shows(QUESTIONS, "open-question");
    editor.kill().unwrap();
    editor.wait().unwrap();
    assert_eq!(client.wire.exit_status(), Some(1));

    // An id that names no process at the start is that of another machine or container.
    let mut client = project.client_with(HELIX, json!({ "processId": editor.id() }));
    client.shows(QUESTIONS, "open-question");
}
