//! Every request at every position.

use serde_json::{Value, json};

use super::requests_at;
use crate::support::Project;
use crate::support::client::{Client, HELIX, VSCODE};

const FILES: [(&str, &str); 10] = [
    ("state.md", "| phase | 🌱 |\n- qid: q-1\n- Status:🌱"),
    ("questions.md", "## q-1 🌱\n- status: open\ngate:é\n"),
    ("tasks.md", "## SLICE-001🌱\nDependencies: 🌱\n|\n"),
    ("spec.md", "🌱AC-001–003/é\n### Requirement: 🌱\n"),
    ("gates.md", "- [x] G1: 🌱\n  CHECK: é\n"),
    ("notes.md", "- NOTE-1: 🌱\n  SUBJECT: 🌱\n"),
    ("a.batch", "--drop 🌱:\nq-1\n"),
    ("/AFK", "allow_gates: [🌱,\n"),
    ("/lsp.toml", "[rules]\n\"🌱\" = 'é\n"),
    ("/ACTIVE", "\u{feff}🌱\n"),
];

/// Counts and checks each range in `answer` against its file, which is `name` unless the answer
/// says otherwise.
fn check_ranges(client: &Client, name: &str, answer: &Value) -> usize {
    let name = answer["uri"].as_str().unwrap_or(name);
    match answer {
        Value::Object(range) if range.contains_key("start") => {
            client.covered(name, answer);
            1
        }
        Value::Object(parts) => parts
            .values()
            .map(|part| check_ranges(client, name, part))
            .sum(),
        Value::Array(parts) => parts
            .iter()
            .map(|part| check_ranges(client, name, part))
            .sum(),
        _ => 0,
    }
}

fn ask_everywhere(capabilities: &str) {
    let project = Project::empty();
    let mut client = project.client(capabilities);
    FILES
        .into_iter()
        .for_each(|(name, text)| client.open_with(name, &text.replace('\n', "\r\n")));
    for (name, text) in FILES {
        // Columns go by bytes and lines one too far, so some positions split a character or lie
        // past the end.
        let lines = text.split('\n').chain([""]).zip(0..);
        let positions = lines
            .flat_map(|(line, number)| (0..line.len() + 2).map(move |column| (number, column)));
        let mut ranges = 0;
        for (line, character) in positions {
            let requests =
                requests_at(&json!({ "line": line, "character": character })).into_iter();
            for (method, params) in
                requests.filter(|(_, params)| *params != json!({}) || (line, character) == (0, 0))
            {
                let answer = client.about(name, method, params);
                ranges += check_ranges(&client, name, &answer);
            }
        }
        assert!(ranges > text.len(), "{name}");
    }
}

#[test]
fn no_request_fails_or_splits_a_character_in_utf16() {
    ask_everywhere(VSCODE);
}

#[test]
fn no_request_fails_or_splits_a_character_in_utf8() {
    ask_everywhere(HELIX);
}
