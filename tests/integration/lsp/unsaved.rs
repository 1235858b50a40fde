//! Buffers with unsaved edits, and buffers that are merely behind the disk.

use serde_json::json;

use super::{ADVISORY, BLANK_ANSWER, DROP, HOLDER, PAUSED, QUESTIONS, RESOLVE, STATE};
use crate::support::Project;
use crate::support::client::{HELIX, VSCODE, each};

const NEW_QUESTION: &str =
    "\n## q-2026-03-05-003\nstatus: open\ngate: advisory\nquestion: Paint the shed?\n";

fn agent_appends(project: &Project) {
    project.write(QUESTIONS, project.read(QUESTIONS) + NEW_QUESTION);
}

#[test]
fn unsaved_edits_in_either_file_are_written_with_the_answer() {
    for (name, old, new) in [
        (STATE, "# State", "# Our state"),
        (QUESTIONS, "sowing month", "colour"),
    ] {
        let project = Project::new(PAUSED);
        let mut client = project.started_client(HELIX);
        client.open(name);
        client.replace(name, old, new);
        client.run(RESOLVE, HOLDER, Some("By post")).unwrap();
        assert!(project.read(name).contains(new));
        client.mirrors(name);
    }
}

#[test]
fn an_edit_that_was_undone_or_is_in_a_third_file_is_no_obstacle() {
    let project = Project::new(PAUSED);
    let mut client = project.started_client(HELIX);
    for name in [STATE, "brief.md"] {
        client.open(name);
        client.edit(name, 0..0, "x");
    }
    client.edit(STATE, 0..1, "");
    client.run(DROP, HOLDER, None).unwrap();
}

#[test]
fn the_typed_answer_of_another_question_is_written_and_not_recorded() {
    let project = Project::new(PAUSED);
    let mut client = project.started_client(HELIX);
    client.open(QUESTIONS);
    client.type_answer(" By post");
    client.run(DROP, ADVISORY, None).unwrap();
    let shown = project.run(&["show", HOLDER, "--format", "json"]).json();
    assert_eq!(
        (&shown["status"], &shown["typed_answer"]),
        (&json!("open"), &json!("By post"))
    );
}

#[test]
fn a_buffer_that_never_equalled_the_disk_is_unsaved() {
    let project = Project::new(PAUSED);
    let mut client = project.client(VSCODE);
    client.open_with(
        QUESTIONS,
        &(project.read(QUESTIONS) + "Restored from a crash.\n"),
    );
    client.run(DROP, HOLDER, None).unwrap();
    assert!(
        project
            .read(QUESTIONS)
            .ends_with("Restored from a crash.\n")
    );
}

#[test]
fn a_buffer_that_is_behind_gets_one_notice_and_causes_no_drift() {
    let project = Project::new(PAUSED);
    let mut client = project.started_client(HELIX);
    client.open(STATE);
    project.run(&["resolve", HOLDER, "By post"]).exits(0);
    client.shows_only(STATE, &["stale-buffer"]);
    client.shows_only(QUESTIONS, &["open-question"]);
    client.reload(STATE);
    client.agrees_with_check();
}

#[test]
fn a_buffer_that_is_behind_is_no_obstacle_and_never_reaches_the_disk() {
    for typed in [None, Some(" By post")] {
        let project = Project::new(PAUSED);
        let mut client = project.started_client(HELIX);
        client.open(QUESTIONS);
        agent_appends(&project);
        typed.iter().for_each(|text| client.type_answer(text));
        client
            .run(RESOLVE, HOLDER, typed.is_none().then_some("By post"))
            .unwrap();
        let written = project.read(QUESTIONS);
        assert!(
            written.contains("answer: By post\n") && written.ends_with(NEW_QUESTION),
            "{written}"
        );
        client.mirrors(QUESTIONS);
    }
}

#[test]
fn a_buffer_that_is_edited_and_behind_is_merged() {
    let project = Project::new(PAUSED);
    let mut client = project.started_client(HELIX);
    client.open(QUESTIONS);
    agent_appends(&project);
    client.replace(QUESTIONS, "sowing month", "colour");
    client.run(RESOLVE, HOLDER, Some("By post")).unwrap();
    let written = project.read(QUESTIONS);
    assert!(
        written.contains("by colour?") && written.ends_with(NEW_QUESTION),
        "{written}"
    );
    client.mirrors(QUESTIONS);
}

#[test]
fn a_buffer_that_is_edited_and_behind_keeps_a_notice_and_causes_no_drift() {
    let project = Project::new("//- use base");
    let mut client = project.started_client(HELIX);
    client.open(QUESTIONS);
    client.edit(QUESTIONS, 2..2, "x");
    assert!(!client.codes(QUESTIONS).contains(&"stale-buffer".into()));
    project.copy_from(&Project::new(PAUSED));
    assert!(
        client.shows(QUESTIONS, "stale-buffer")["message"]
            .as_str()
            .unwrap()
            .contains("saving would erase")
    );
    client.shows_only(STATE, &[]);
}

#[test]
fn a_pause_that_only_an_old_buffer_shows_is_no_drift() {
    let project = Project::new(PAUSED);
    let mut client = project.started_client(HELIX);
    client.open(STATE);
    project.run(&["resolve", HOLDER, "By post"]).exits(0);
    client.shows(STATE, "stale-buffer");
    assert!(client.titles(STATE, "question_id").is_empty());
    let lenses = client.about(STATE, "codeLens", json!({}));
    assert_eq!(
        each(&lenses, "/command/title"),
        ["Phase build: the gate would pass"]
    );
}

#[test]
fn an_answer_typed_on_disk_is_not_overwritten_from_a_buffer_that_lacks_it() {
    for (typed, given) in [(None, Some("An email")), (Some(" Mine"), None)] {
        let project = Project::new(PAUSED);
        let mut client = project.started_client(HELIX);
        client.open(QUESTIONS);
        typed.iter().for_each(|text| client.type_answer(text));
        project.replace(
            QUESTIONS,
            BLANK_ANSWER,
            &BLANK_ANSWER.replace("answer:", "answer: Theirs"),
        );
        if given.is_some() {
            client.run(RESOLVE, HOLDER, given).unwrap();
            assert!(project.read(QUESTIONS).contains("draft: Theirs\n"));
        } else {
            client.refuses(RESOLVE, HOLDER, None, "on disk, at `answer: Theirs`");
        }
    }
}

#[test]
fn an_answer_may_be_typed_in_the_block_or_the_row_but_not_two() {
    let questions = |cell: &str, field: &str| {
        let row = format!(
            "| Id | Status | Gate | Answer |\n|-|-|-|-|\n| {HOLDER} | open | blocking | {cell} |\n"
        );
        format!("{row}\n## {HOLDER}\nstatus: open\nproposed: An email\nanswer: {field}\n")
    };
    let project = Project::new(PAUSED);
    let mut client = project.started_client(HELIX);
    project.write(QUESTIONS, questions("By post", "See the table"));
    client.refuses(RESOLVE, HOLDER, None, "another in its row");
    project.write(QUESTIONS, questions("By post", "—"));
    client.open(QUESTIONS);
    assert_eq!(
        client.titles(QUESTIONS, HOLDER),
        ["Resolve question", "Drop question"]
    );
    client.run(RESOLVE, HOLDER, None).unwrap();
    assert_eq!(project.read(QUESTIONS).matches("By post").count(), 2);
}

#[test]
fn a_buffer_that_is_behind_is_offered_no_edit() {
    let project = Project::new(PAUSED);
    let mut client = project.started_client(HELIX);
    client.open(QUESTIONS);
    agent_appends(&project);
    client.shows(QUESTIONS, "stale-buffer");
    let before = client.text(QUESTIONS);
    client.refuses(
        "devrites.supersedeQuestion",
        "q-2026-03-02-001",
        None,
        "reload",
    );
    assert_eq!(client.text(QUESTIONS), before);
    assert_eq!(
        client.titles(QUESTIONS, ADVISORY),
        ["Resolve question", "Drop question"]
    );
}

#[test]
fn saving_never_shows_the_buffer_as_behind() {
    let project = Project::new(PAUSED);
    let mut client = project.started_client(HELIX);
    client.open(QUESTIONS);
    for _ in 0..20 {
        client.edit(QUESTIONS, 2..2, "x");
        client.diagnostics(QUESTIONS);
        client.save(QUESTIONS);
        // An empty change asks for a check before the server has read the file again.
        client.edit(QUESTIONS, 0..0, "");
        client.diagnostics(QUESTIONS);
    }
    client.round_trip(QUESTIONS);
    let published = format!("{:?}", client.drain("textDocument/publishDiagnostics"));
    assert!(!published.contains("stale-buffer"));
}
