//! Keeping the server's copy of a buffer in step.

use serde_json::json;

use super::{PAUSED, QUESTIONS, STATE};
use crate::support::Project;
use crate::support::client::{HELIX, VSCODE};

const AFTER_EMOJI: &str = "
    //- questions.md
    | ID | Question | Status | Gate |
    | --- | --- | --- | --- |
    | Q-001 | 🌱é\u{2028}中\u{c}👩‍🌾? | open | advisory |";

#[test]
fn edits_and_ranges_after_wide_characters_hold_in_both_encodings() {
    for (capabilities, newline) in [
        (HELIX, "\n"),
        (HELIX, "\r\n"),
        (VSCODE, "\n"),
        (VSCODE, "\r\n"),
    ] {
        let project = Project::new(AFTER_EMOJI);
        project.write(QUESTIONS, project.read(QUESTIONS).replace('\n', newline));
        let mut client = project.client(capabilities);
        client.open(QUESTIONS);
        client.replace(QUESTIONS, "é", "🌻🌻");
        client.replace(QUESTIONS, "open", "op🌱n");
        let range = client.shows(QUESTIONS, "invalid-question-status")["range"].take();
        assert_eq!(client.covered(QUESTIONS, &range), "op🌱n");
    }
}

#[test]
fn the_changes_of_one_message_apply_in_order() {
    let project = Project::new("//- use base");
    let mut client = project.client(VSCODE);
    client.open_with("/ACTIVE", "seed-swap\n");
    let range = |start, end| json!({ "start": { "line": 0, "character": start }, "end": { "line": 0, "character": end } });
    let changes = json!([{ "text": "🌱 b\n" }, { "range": range(0, 3), "text": "a" }, { "range": range(2, 2), "text": "c" }]);
    client.send_changes("/ACTIVE", changes, "abc\n".into());
    assert!(
        client.shows("/ACTIVE", "invalid-active")["message"]
            .as_str()
            .unwrap()
            .contains("`abc`")
    );
}

#[test]
fn a_long_burst_stays_in_order_and_its_last_change_is_answered() {
    let project = Project::new(PAUSED);
    let mut client = project.client(VSCODE);
    client.open(QUESTIONS);
    let addition = "\n## q-9\nstatus: opne\ngate: blocking\nquestion: 🌱?\n".repeat(8);
    for character in addition.chars() {
        let end = client.text(QUESTIONS).len();
        client.edit(QUESTIONS, end..end, &character.to_string());
    }
    client.shows(QUESTIONS, "duplicate-question");
    project.write(QUESTIONS, client.text(QUESTIONS));
    client.agrees_with_check();
}

#[test]
fn a_bom_and_line_endings_make_no_difference_between_buffer_and_disk() {
    let project = Project::new(PAUSED);
    let clean = project.read(QUESTIONS);
    project.write(
        QUESTIONS,
        format!("\u{feff}{}", clean.replacen('\n', "\r\n", 12)),
    );
    for shown in [
        clean.clone(),
        clean.replace('\n', "\r\n"),
        format!("\u{feff}{clean}"),
    ] {
        let mut client = project.client(VSCODE);
        client.open_with(QUESTIONS, &shown);
        client.agrees_with_check();
        client.refuses(super::RESOLVE, super::HOLDER, None, "type the answer");
    }
}

#[test]
fn a_bom_that_the_editor_keeps_takes_a_column() {
    let project = Project::new("//- state.md\n- Phase: biuld");
    for capabilities in [HELIX, VSCODE] {
        let mut client = project.client(capabilities);
        client.open_with(STATE, "\u{feff}- Phase: biuld\n");
        let range = client.shows(STATE, "invalid-phase")["range"].take();
        assert_eq!(client.covered(STATE, &range), "biuld");
    }
}

#[test]
fn a_file_opened_again_starts_its_versions_anew() {
    let project = Project::new("//- use base");
    let mut client = project.client(HELIX);
    client.open(STATE);
    client.close(STATE);
    client.open(STATE);
    client.replace(STATE, "| build |", "| biuld |");
    client.shows(STATE, "invalid-phase");
}
