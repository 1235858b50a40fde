//! The commands that write, and the answers that they take from the file.

use serde_json::json;

use super::{
    ADVISORY, BLANK_ANSWER, DROP, HOLDER, PAUSED, QUESTIONS, RESOLVE, STATE, manages_buffers,
};
use crate::support::Project;
use crate::support::client::{HELIX, NEOVIM, VSCODE};

/// Asserts that `project` is what `resolve` with these `arguments` makes of `fixture`.
#[track_caller]
fn equals_command_line(project: &Project, fixture: &str, arguments: &[&str]) {
    let twin = Project::new(fixture);
    twin.run(&[&["resolve"], arguments].concat()).exits(0);
    assert_eq!(project.snapshot(), twin.snapshot());
}

#[test]
fn the_editor_writes_what_the_command_line_writes() {
    let text = "Costs $1 & \\1 | more\r\n  than [this](command:x) 🌱";
    for fixture in [PAUSED, "//- use bullet-pause", "//- use list-pause"] {
        let project = Project::new(fixture);
        project
            .client(HELIX)
            .run(RESOLVE, HOLDER, Some(text))
            .unwrap();
        equals_command_line(&project, fixture, &[HOLDER, text]);
        assert!(
            project
                .read(QUESTIONS)
                .contains("answer: Costs $1 & \\1 | more than [this](command:x) 🌱\n")
        );
    }
}

#[test]
fn the_reply_names_the_changed_files_and_what_comes_next() {
    let project = Project::new(PAUSED);
    let mut client = project.client_with(VSCODE, manages_buffers());
    let request = client.start(DROP, "/work/seed-swap/", ADVISORY, None);
    let reply = client.reply(&request).unwrap();
    assert_eq!(
        (&reply["files"], &reply["next"]["paused_on"]),
        (&json!([client.uri(QUESTIONS)]), &json!(HOLDER))
    );

    let reply = client.run(RESOLVE, HOLDER, Some("By post")).unwrap();
    assert_eq!(
        reply["files"],
        json!([client.uri(QUESTIONS), client.uri(STATE)])
    );
    assert!(
        reply["message"]
            .as_str()
            .unwrap()
            .contains("its pause is cleared")
    );
    assert!(
        reply["next"]["command"]
            .as_str()
            .unwrap()
            .starts_with("/rite-build")
    );
    assert!(
        reply["next"]["advice"]
            .as_str()
            .unwrap()
            .contains("/rite-plan repair")
    );
    assert!(reply["next"]["paused_on"].is_null());
}

#[test]
fn a_command_to_paste_names_its_workspace_unless_that_is_the_active_one() {
    for (active, option) in [("seed-swap", ""), ("", "--workspace seed-swap ")] {
        let project = Project::new(PAUSED);
        project.write("/ACTIVE", active);
        let mut client = project.client_with(VSCODE, manages_buffers());
        let expected = format!("devrites-lsp resolve {option}{HOLDER} \"<answer>\"");
        assert_eq!(client.status()["workspaces"][0]["next_command"], expected);
        assert_eq!(
            client.run(DROP, ADVISORY, None).unwrap()["next"]["command"],
            expected
        );
    }
}

#[test]
fn an_option_is_recorded_without_its_number_mark_and_rationale() {
    let project = Project::new(PAUSED);
    project
        .client(HELIX)
        .pick(
            STATE,
            "question_id",
            "Resolve with \"A note on the shed board\"",
        )
        .unwrap();
    equals_command_line(
        &project,
        PAUSED,
        &["--human", HOLDER, "A note on the shed board"],
    );
}

#[test]
fn a_drop_with_no_reason_records_dropped() {
    let project = Project::new(PAUSED);
    project
        .client(HELIX)
        .pick(QUESTIONS, HOLDER, "Drop question")
        .unwrap();
    equals_command_line(&project, PAUSED, &["--human", "--drop", HOLDER, "dropped"]);
}

#[test]
fn each_refusal_names_its_cause() {
    let project = Project::new(PAUSED);
    let mut client = project.client(HELIX);
    client.refuses(
        RESOLVE,
        "q-2026-03-02-001",
        Some("Nine days"),
        "history is never overwritten",
    );
    assert!(
        client
            .next_notice()
            .contains("history is never overwritten")
    );
    client.refuses(
        RESOLVE,
        "q-2026-03-02-001",
        None,
        "history is never overwritten",
    );
    client.refuses(RESOLVE, "q-2026-03-05-003", Some("Yes"), "did you mean");
    client.refuses(RESOLVE, HOLDER, Some(" \n"), "blank");
    client.refuses(RESOLVE, HOLDER, Some("a\0b"), "NUL");
    client.refuses("devrites.clearPause", HOLDER, None, "still open");
    project.replace(STATE, "| question_id | q-2026-03-05-001 |\n", "");
    client.refuses(RESOLVE, HOLDER, Some("Yes"), "/rite-plan repair");
    client.refuses(DROP, HOLDER, None, "/rite-plan repair");
}

#[test]
fn a_typed_answer_is_flagged_and_then_recorded_with_its_continuation_lines() {
    for is_saved in [false, true] {
        let project = Project::new(PAUSED);
        let mut client = project.client(HELIX);
        client.open(QUESTIONS);
        client.type_answer(" By post,\n  second class");
        if is_saved {
            client.save(QUESTIONS);
        }
        assert!(
            client.shows(QUESTIONS, "open-question")["message"]
                .as_str()
                .unwrap()
                .contains("not recorded yet")
        );
        assert_eq!(
            client.titles(QUESTIONS, HOLDER),
            ["Resolve question", "Drop question"]
        );
        client.pick(QUESTIONS, HOLDER, "Resolve question").unwrap();
        equals_command_line(
            &project,
            PAUSED,
            &["--human", HOLDER, "By post, second class"],
        );
        client.mirrors(QUESTIONS);
    }
}

#[test]
fn a_typed_reason_goes_with_a_drop() {
    let project = Project::new(PAUSED);
    let mut client = project.client(NEOVIM);
    client.open(QUESTIONS);
    client.type_answer(" Out of scope");
    client.run(DROP, HOLDER, None).unwrap();
    equals_command_line(&project, PAUSED, &["--drop", HOLDER, "Out of scope"]);
}

#[test]
fn an_answer_typed_into_a_rows_cell_is_recorded() {
    let project = Project::new("//- use register");
    let mut client = project.client(HELIX);
    client.open(QUESTIONS);
    client.replace(QUESTIONS, "packets? |  |", "packets? | One \\| two |");
    client.pick(QUESTIONS, "Q-002", "Resolve question").unwrap();
    equals_command_line(
        &project,
        "//- use register",
        &["--human", "Q-002", "One | two"],
    );
    client.mirrors(QUESTIONS);
}

#[test]
fn with_no_answer_the_cursor_is_led_to_a_place_where_typing_one_works() {
    let no_column = "//- questions.md\n| ID | Status | Gate |\n| --- | --- | --- |\n| Q-002 | open | advisory |";
    let short_row = "//- questions.md\n| ID | Status | Gate | Answer |\n| - | - | - | - |\n| Q-002 | open | advisory |";
    for (fixture, id) in [
        (PAUSED, HOLDER),
        (PAUSED, ADVISORY),
        ("//- use register", "Q-002"),
        ("//- use register", "Q-003"),
        (no_column, "Q-002"),
        (short_row, "Q-002"),
    ] {
        let project = Project::new(fixture);
        let mut client = project.client(HELIX);
        client.open(QUESTIONS);
        client.refuses(RESOLVE, id, None, "type the answer");
        let cursor = client.next("window/showDocument")["selection"].take();
        client.edit(
            QUESTIONS,
            client.bytes(&client.text(QUESTIONS), &cursor),
            "By post",
        );
        assert!(
            client
                .codes(QUESTIONS)
                .iter()
                .all(|code| code == "open-question"),
            "{}",
            client.text(QUESTIONS)
        );
        let typed = client.text(QUESTIONS);
        client
            .run(RESOLVE, id, None)
            .unwrap_or_else(|error| panic!("{error} in:\n{typed}"));
        let saved = format!("{fixture}\n//- questions.md\n{}", typed.trim_end());
        equals_command_line(&project, &saved, &[id, "By post"]);
        client.mirrors(QUESTIONS);
    }
}

#[test]
fn with_no_answer_a_closed_file_is_shown_but_not_edited() {
    let project = Project::new(PAUSED);
    let mut client = project.client(HELIX);
    client.refuses(RESOLVE, ADVISORY, None, "type the answer");
    assert_eq!(
        client.next("window/showDocument")["uri"],
        client.uri(QUESTIONS)
    );
    assert!(client.drain("workspace/applyEdit").is_empty());
}

#[test]
fn a_command_in_a_file_is_never_run() {
    let project = Project::new("//- use table-pause\n//- /AFK\nnotify: touch ran");
    project.replace("gates.md", "CHECK: cargo test reserve", "CHECK: touch ran");
    project.replace(
        QUESTIONS,
        BLANK_ANSWER,
        &BLANK_ANSWER.replacen(':', ": $(touch ran) `touch ran`", 1),
    );
    let names = |project: &Project| project.snapshot().into_keys().collect::<Vec<_>>();
    let before = names(&project);
    project.client(HELIX).run(RESOLVE, HOLDER, None).unwrap();
    assert_eq!(names(&project), before);
}
