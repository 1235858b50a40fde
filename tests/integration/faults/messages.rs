//! Messages that are malformed, too large or out of order. The server answers, and lives.

use serde_json::{Value, json};

use crate::lsp::{PAUSED, QUESTIONS, STATE, requests_at};
use crate::support::Project;
use crate::support::client::{Client, HELIX, VSCODE, frame, items};

const PARSE_ERROR: i64 = -32700;
const INVALID_REQUEST: i64 = -32600;
const UNKNOWN_METHOD: i64 = -32601;
const INVALID_PARAMS: i64 = -32602;

#[track_caller]
fn lives(client: &mut Client) {
    client.open(STATE);
    client.replace(STATE, "| build |", "| biuld |");
    client.shows(STATE, "invalid-phase");
    client.close(STATE);
}

#[track_caller]
fn error_of(client: &mut Client, id: Value) -> Value {
    client.reply(&id).unwrap_err()["code"].take()
}

#[test]
fn a_body_that_is_no_message_gets_an_error() {
    let project = Project::new(PAUSED);
    let (mut client, deep) = (project.client(HELIX), "[".repeat(100_000));
    for (body, id, code) in [
        (&b""[..], json!(null), PARSE_ERROR),
        (b"{\"id\": 1, \"method\": ", json!(null), PARSE_ERROR),
        (b"\xff\xfe\0", json!(null), PARSE_ERROR),
        (deep.as_bytes(), json!(null), PARSE_ERROR),
        (b"null", json!(null), INVALID_REQUEST),
        (
            b"[{\"id\": 1, \"method\": \"shutdown\"}]",
            json!(null),
            INVALID_REQUEST,
        ),
        (b"\"method\"", json!(null), INVALID_REQUEST),
        (b"{\"id\": \"a\"}", json!("a"), INVALID_REQUEST),
        (
            b"{\"id\": \"b\", \"method\": 7}",
            json!("b"),
            INVALID_REQUEST,
        ),
        (
            b"{\"id\": {}, \"method\": \"shutdown\"}",
            json!(null),
            INVALID_REQUEST,
        ),
    ] {
        client.wire.send_body(body);
        assert_eq!(
            error_of(&mut client, id),
            code,
            "{:.40}",
            String::from_utf8_lossy(body)
        );
    }
    lives(&mut client);
}

#[test]
fn a_broken_header_costs_only_its_own_message() {
    let project = Project::new(PAUSED);
    let mut client = project.client(HELIX);
    for bytes in [
        "Content-Length: -1\r\n\r\n{}",
        "Content-Type: x\r\n\r\n",
        "Content-Length: 3\r\n\r\n{\"id\": 1}",
    ] {
        client.wire.send_bytes(bytes);
        assert_eq!(error_of(&mut client, Value::Null), PARSE_ERROR);
        lives(&mut client);
    }
    for noise in [
        "\r\n\r\n".to_owned(),
        "Welcome to the shell\n".into(),
        "x".repeat(4090),
        "x".repeat(100_000),
    ] {
        client.wire.send_bytes(noise);
        lives(&mut client);
    }
}

#[test]
fn a_message_may_come_in_pieces_with_other_headers() {
    let project = Project::new(PAUSED);
    let mut client = project.client(HELIX);
    let body = r#"{"id": "🌱", "method": "devrites/status"}"#;
    let message = format!(
        "content-length:{}\nContent-Type: application/vscode-jsonrpc\n\n{body}",
        body.len()
    );
    message
        .bytes()
        .for_each(|byte| client.wire.send_bytes([byte]));
    assert_eq!(client.reply(&json!("🌱")).unwrap()["active"], "seed-swap");
}

#[test]
fn a_message_over_the_limit_is_passed_over() {
    let project = Project::new(PAUSED);
    let mut client = project.client(HELIX);
    client.wire.send_bytes(frame(&vec![b' '; (64 << 20) + 1]));
    assert!(
        client
            .reply(&Value::Null)
            .unwrap_err()
            .to_string()
            .contains("64 MiB")
    );
    lives(&mut client);
}

#[test]
fn a_buffer_far_over_the_limit_is_flagged_until_it_shrinks() {
    let project = Project::new("//- /principles.md\nKeep it small.");
    let mut client = project.client(HELIX);
    for name in [QUESTIONS, "/principles.md"] {
        let text = project.read(name);
        client.open_with(name, &(text.clone() + &"x".repeat(3 << 20)));
        client.shows(name, "unreadable-file");
        client.status();
        for (method, params) in requests_at(&json!({ "line": 0, "character": 0 })) {
            assert!(items(&client.about(name, method, params)).is_empty());
        }
        client.edit(name, text.len()..text.len() + (3 << 20), "");
        client.agrees_with_check();
    }
}

#[test]
fn unknown_methods_and_bad_parameters_get_their_errors() {
    let project = Project::new(PAUSED);
    let mut client = project.client(HELIX);
    let command = |name: &str, arguments| json!({ "command": name, "arguments": arguments });
    for (method, params, code) in [
        ("textDocument/rename", json!({}), INVALID_PARAMS),
        ("nothing/known", json!({}), UNKNOWN_METHOD),
        ("$/nothing", json!({}), UNKNOWN_METHOD),
        ("textDocument/hover", Value::Null, INVALID_PARAMS),
        (
            "textDocument/hover",
            json!({ "textDocument": { "uri": "no uri" } }),
            INVALID_PARAMS,
        ),
        ("devrites/status", json!({ "uri": 7 }), INVALID_PARAMS),
        (
            "workspace/executeCommand",
            command("other", json!([])),
            INVALID_PARAMS,
        ),
        (
            "workspace/executeCommand",
            command("devrites.dropQuestion", json!([])),
            INVALID_PARAMS,
        ),
        (
            "workspace/executeCommand",
            command("devrites.dropQuestion", json!([{ "id": 1 }])),
            INVALID_PARAMS,
        ),
    ] {
        assert_eq!(
            client.try_request(method, params.clone()).unwrap_err()["code"],
            code,
            "{method} {params}"
        );
        client.notify(method, params);
    }
    for params in [
        json!(7),
        json!([]),
        json!({ "contentChanges": [7, { "range": [] }] }),
    ] {
        client.notify("textDocument/didChange", params);
    }
    lives(&mut client);
}

#[test]
fn messages_out_of_order_are_refused_or_ignored() {
    let project = Project::new(PAUSED);
    let mut client = Client::spawn(&project, &mut project.command(&[]));
    client.notify("initialized", json!({}));
    assert_eq!(
        client
            .try_request("devrites/status", json!({}))
            .unwrap_err()["code"],
        -32002
    );
    assert_eq!(
        client
            .try_request("initialize", json!({ "capabilities": 7 }))
            .unwrap_err()["code"],
        INVALID_PARAMS
    );
    client.initialize(VSCODE, json!({}));
    assert_eq!(
        client
            .try_request("initialize", json!({ "capabilities": {} }))
            .unwrap_err()["code"],
        INVALID_REQUEST
    );

    let unopened = json!({ "textDocument": { "uri": client.uri(STATE), "version": 9 }, "contentChanges": [{ "text": "" }] });
    for method in [
        "textDocument/didChange",
        "textDocument/didSave",
        "textDocument/didClose",
    ] {
        client.notify(method, unopened.clone());
    }
    for id in [json!(0), json!("never asked"), Value::Null] {
        client.send(json!({ "id": id, "result": null }));
        client.notify("$/cancelRequest", json!({ "id": id }));
    }
    client.open_with(STATE, "Opened twice.\n");
    client.diagnostics(STATE);
    lives(&mut client);
    client.agrees_with_check();
}

#[test]
fn an_edit_out_of_range_is_clamped_and_keeps_the_copies_in_step() {
    let project = Project::new("//- use base");
    let mut client = project.client(VSCODE);
    for (start, end, result) in [
        (json!([0, 99]), json!([0, 99]), "a🌱bX"),
        (json!([0, 2]), json!([0, 2]), "aX🌱b"),
        (json!([0, 3]), json!([0, 1]), "aXb"),
        (json!([0, 1]), json!([99, 0]), "aX"),
        (json!([0, 1]), json!([0, 9_007_199_254_740_991_u64]), "aX"),
        (json!([-1, -1]), json!([0, 1.0]), "X🌱b"),
    ] {
        client.open_with("/ACTIVE", "a🌱b\r\n");
        let [start, end] = [start, end].map(|at| json!({ "line": at[0], "character": at[1] }));
        client.send_changes(
            "/ACTIVE",
            json!([{ "range": { "start": start, "end": end }, "text": "X" }]),
            result.into(),
        );
        let finding = client.shows("/ACTIVE", "invalid-active").to_string();
        assert!(
            finding.contains(&format!("`{result}`")),
            "{result} in {finding}"
        );
        client.close("/ACTIVE");
        client.status();
    }
}

#[test]
fn half_a_surrogate_pair_takes_one_column() {
    let project = Project::new("//- use base");
    let mut client = project.client(VSCODE);
    let document = json!({ "uri": client.uri("/ACTIVE"), "languageId": "", "version": 1, "text": "HALF\\ud83d🌱" });
    let open = json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } });
    client
        .wire
        .send_body(open.to_string().replace("HALF", "\\ud83d"));
    let finding = client.shows("/ACTIVE", "invalid-active");
    assert_eq!(
        finding["range"]["end"]["character"],
        1 + "\\ud83d".len() + 2
    );
}

#[test]
fn every_request_of_a_flood_gets_one_reply_though_half_are_cancelled() {
    let project = Project::new(PAUSED);
    let mut client = project.client(VSCODE);
    client.open(QUESTIONS);
    let mut asked = Vec::new();
    for (number, (method, mut params)) in requests_at(&client.at(QUESTIONS, "q-"))
        .into_iter()
        .cycle()
        .take(400)
        .enumerate()
    {
        params["textDocument"] = json!({ "uri": client.uri(QUESTIONS) });
        asked.push(client.ask(&format!("textDocument/{method}"), params));
        client.edit(QUESTIONS, 2..2, "x");
        if number % 2 == 1 {
            client.notify("$/cancelRequest", json!({ "id": asked[number] }));
        }
    }
    for (number, id) in asked.iter().enumerate() {
        assert!(
            client
                .reply(id)
                .err()
                .is_none_or(|error| number % 2 == 1 && error["code"] == -32800)
        );
    }
    lives(&mut client);
}

#[test]
fn a_handler_that_panics_gives_an_error_and_a_log_entry() {
    let project = Project::new(PAUSED);
    let mut client = project.client(HELIX);
    assert_eq!(
        client
            .try_request("devrites/test/panic", Value::Null)
            .unwrap_err()["code"],
        -32603
    );
    let log = client.wire.take_log();
    assert!(log.contains("panicked") && log.contains("a test asked for this"));
    lives(&mut client);
}
