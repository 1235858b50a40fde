//! Answers of several lines, and changing an answer.

use serde_json::{Value, json};

use super::{HOLDER, PAUSED, QUESTIONS, RESOLVE, STATE, manages_buffers};
use crate::support::Project;
use crate::support::client::{Client, HELIX, VSCODE, each};

const SUPERSEDE: &str = "devrites.supersedeQuestion";
const SUCCESSOR: &str = "q-2026-03-05-003";

impl Client<'_> {
    fn run_keeping_lines(&mut self, command: &str, id: &str, text: &str) -> Result<Value, Value> {
        let argument = json!({ "uri": self.uri(STATE), "id": id, "text": text, "keepLines": true, "human": true });
        self.try_request(
            "workspace/executeCommand",
            json!({ "command": command, "arguments": [argument] }),
        )
    }
}

#[test]
fn kept_lines_are_indented_so_that_none_has_a_meaning() {
    let text = "Both:\n\nstatus: open\n## q-9\n```\n| a | b |\n  - deeper  \n";
    let written = "answer: |\n    Both:\n\n    status: open\n    ## q-9\n    ```\n    | a | b |\n      - deeper\nanswered_by: human\n\n## q-2026-03-05-002";
    for newline in ["\n", "\r\n"] {
        let project = Project::new(PAUSED);
        project.write(QUESTIONS, project.read(QUESTIONS).replace('\n', newline));
        let mut client = project.client(VSCODE);
        let reply = client.run_keeping_lines(RESOLVE, HOLDER, text).unwrap();
        assert!(!reply["message"].as_str().unwrap().contains("joined"));
        let after = project.read(QUESTIONS);
        assert!(after.contains(&written.replace('\n', newline)), "{after}");
        assert_eq!(project.faults(&["--gate"]), [""; 0]);

        let params = json!({ "uri": client.uri(STATE), "id": HOLDER });
        let question = client.request("devrites/question", params);
        assert_eq!(question["answer"], text.trim());
    }
}

#[test]
fn a_line_that_counts_at_any_indent_is_refused_by_its_number() {
    let project = Project::new(PAUSED);
    let mut client = project.client(VSCODE);
    let before = project.snapshot();
    for line in [
        "Answered_By: human",
        "| Id | Status | Gate |",
        "| q-7 | open | blocking |",
    ] {
        let text = format!("Yes.\n{line}");
        let error = client
            .run_keeping_lines(RESOLVE, HOLDER, &text)
            .unwrap_err();
        assert!(
            error["message"]
                .as_str()
                .unwrap()
                .starts_with("line 2 of the text"),
            "{error}"
        );
    }
    assert_eq!(project.snapshot(), before);
}

#[test]
fn an_answer_typed_under_a_bar_keeps_its_lines_and_a_plain_text_is_joined() {
    let project = Project::new(PAUSED);
    let mut client = project.client(HELIX);
    client.open(QUESTIONS);
    client.type_answer(" |\n  A note.\n  Then a call.");
    client.run(RESOLVE, HOLDER, None).unwrap();
    assert!(
        project
            .read(QUESTIONS)
            .contains("answer: |\n    A note.\n    Then a call.\n\n")
    );

    client.mirrors(QUESTIONS);
    client
        .run(RESOLVE, super::ADVISORY, Some("Yes,\nby month"))
        .unwrap();
    assert!(project.read(QUESTIONS).contains("answer: Yes, by month\n"));
}

#[test]
fn changing_an_answer_adds_a_question_and_keeps_the_old_one() {
    let project = Project::new(PAUSED);
    let mut client = project.client(HELIX);
    client.refuses(SUPERSEDE, HOLDER, Some("Too soon"), "still open");
    client.run(RESOLVE, HOLDER, Some("An email")).unwrap();
    let before = project.read(QUESTIONS);
    client.open(QUESTIONS);
    let change = "Change answer to \"A note on the shed board\"";
    assert_eq!(
        client.titles(QUESTIONS, HOLDER),
        ["Agree", "Change answer", change]
    );

    let reply = client.pick(QUESTIONS, HOLDER, change).unwrap();
    assert!(
        reply["message"]
            .as_str()
            .unwrap()
            .contains(&format!("It supersedes {HOLDER}"))
    );
    let after = project.read(QUESTIONS);
    let added = after.strip_prefix(&before).unwrap();
    for part in [
        &format!("\n## {SUCCESSOR}\nstatus: answered\n"),
        "options:\n  1. A note on the shed board (Recommended) — logic: no addresses to keep\n  2. An email",
        &format!("supersedes: {HOLDER}\n"),
        "answer: A note on the shed board\nanswered_by: human\n",
    ] {
        assert!(added.contains(part), "no {part:?} in {added}");
    }
    assert_eq!(project.faults(&["--gate"]), ["unapplied-answer"]);

    client.mirrors(QUESTIONS);
    let hover = client.look_up("hover", QUESTIONS, HOLDER).to_string();
    assert!(
        hover.contains(&format!("superseded by {SUCCESSOR}: A note")),
        "{hover}"
    );
    assert_eq!(client.titles(QUESTIONS, HOLDER), [""; 0]);
    client.refuses(SUPERSEDE, HOLDER, Some("Again"), SUCCESSOR);
    client.refuses(SUPERSEDE, HOLDER, None, SUCCESSOR);
    let latest = client.request("devrites/answers", json!({}));
    assert_eq!(
        each(&latest["answers"], "/id"),
        [SUCCESSOR, "q-2026-03-02-001"]
    );
}

#[test]
fn nothing_is_superseded_under_a_fence_that_is_left_open() {
    let project = Project::new(PAUSED);
    project.write(QUESTIONS, project.read(QUESTIONS) + "```\n");
    let mut client = project.client(HELIX);
    client.refuses(SUPERSEDE, "q-2026-03-02-001", Some("Nine days"), "fence");
}

#[test]
fn a_client_that_prompts_gets_one_action_and_must_send_the_answer() {
    let project = Project::new(PAUSED);
    let mut client = project.client_with(VSCODE, manages_buffers());
    client.run(RESOLVE, HOLDER, Some("An email")).unwrap();
    client.open(QUESTIONS);
    assert_eq!(client.titles(QUESTIONS, HOLDER), ["Agree", "Change answer"]);
    client.refuses(SUPERSEDE, HOLDER, None, "blank");
}

#[test]
fn a_draft_is_brought_on_screen() {
    let project = Project::new(PAUSED);
    let mut client = project.client(HELIX);
    client.open(QUESTIONS);
    client
        .pick(QUESTIONS, "Seven days", "Change answer")
        .unwrap();
    let shown = client.next("window/showDocument");
    let last_line = client.text(QUESTIONS).lines().count() - 1;
    assert_eq!(
        shown["selection"]["start"],
        json!({ "line": last_line, "character": 7 })
    );
}

#[test]
fn the_first_kept_line_stays_in_its_place_against_the_others() {
    let project = Project::new(PAUSED);
    let mut client = project.client(VSCODE);
    let code = "\n  if late:  \n    call()\n  close()\n";
    client.run_keeping_lines(RESOLVE, HOLDER, code).unwrap();
    let written = "answer: |\n    if late:  \n      call()\n    close()\n";
    assert!(project.read(QUESTIONS).contains(written));
}
