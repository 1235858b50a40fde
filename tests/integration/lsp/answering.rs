//! What a command's argument can say besides the answer, and what is offered on a question.

use serde_json::{Value, json};

use super::{HOLDER, PAUSED, QUESTIONS, RESOLVE, STATE, manages_buffers};
use crate::support::Project;
use crate::support::client::{Client, HELIX, VSCODE, items};

const WORDING: &str = "Is a member told when a hold lapses? 🌱";

impl Client<'_> {
    /// Answers the paused question with "No", and with `more` in the argument.
    pub(super) fn answer_with(&mut self, more: Value) -> Result<Value, Value> {
        let mut argument = json!({ "uri": self.uri(STATE), "id": HOLDER, "text": "No" });
        argument
            .as_object_mut()
            .unwrap()
            .extend(more.as_object().unwrap().clone());
        self.try_request(
            "workspace/executeCommand",
            json!({ "command": RESOLVE, "arguments": [argument] }),
        )
    }
}

#[test]
fn actions_and_lenses_send_the_wording_and_that_a_human_answers() {
    let project = Project::new(PAUSED);
    let mut client = project.client(VSCODE);
    let (actions, lenses) = (
        client.actions(STATE, "question_id"),
        client.about(QUESTIONS, "codeLens", json!({})),
    );
    for offer in items(&actions).iter().chain(&items(&lenses)[..2]) {
        let argument = &offer["command"]["arguments"][0];
        assert_eq!(
            (&argument["question"], &argument["human"]),
            (&json!(WORDING), &json!(true))
        );
    }
    client
        .pick(STATE, "question_id", "Resolve with \"An email\"")
        .unwrap();
    assert!(
        project
            .read(QUESTIONS)
            .contains("answer: An email\nanswered_by: human\n")
    );
}

#[test]
fn a_question_that_was_reworded_meanwhile_is_refused() {
    let project = Project::new(PAUSED);
    let mut client = project.client_with(VSCODE, manages_buffers());
    project.replace(QUESTIONS, WORDING, "May the shelf be sold?");
    let before = project.snapshot();
    let error = client
        .answer_with(json!({ "question": WORDING }))
        .unwrap_err();
    assert!(
        error["message"]
            .as_str()
            .unwrap()
            .contains("now asks: \"May the shelf be sold?\""),
        "{error}"
    );
    assert_eq!(project.snapshot(), before);
    client
        .answer_with(json!({ "question": "May the shelf be sold?" }))
        .unwrap();
}

#[test]
fn an_option_that_was_withdrawn_meanwhile_is_refused() {
    let project = Project::new(PAUSED);
    let mut client = project.client(HELIX);
    let actions = client.actions(STATE, "question_id");
    assert_eq!(actions[2]["title"], "Resolve with \"An email\"");
    project.replace(QUESTIONS, "2. An email", "2. A letter");
    let before = project.snapshot();
    let error = client
        .try_request("workspace/executeCommand", actions[2]["command"].clone())
        .unwrap_err();
    assert!(error.to_string().contains("no longer offers"), "{error}");
    assert_eq!(project.snapshot(), before);
}

#[test]
fn a_typed_answer_that_may_go_on_at_the_margin_is_refused_from_a_prompt_too() {
    let project = Project::new(PAUSED);
    project.replace(QUESTIONS, "answer:\n", "answer: No\nunless they ask\n");
    let mut client = project.client_with(VSCODE, manages_buffers());
    client.refuses(RESOLVE, HOLDER, None, "it is unclear whether line");
    client.answer_with(json!({ "typed": "No" })).unwrap_err();
}

#[test]
fn two_long_options_never_get_the_same_title() {
    let start = "Keep the packet on the shelf ".repeat(5);
    let project = Project::new(&format!(
        "//- questions.md\n## q-1\nstatus: open\noptions: |\n  1. {start}a week\n  2. {start}a month"
    ));
    let titles = project.client(HELIX).titles(QUESTIONS, "q-1");
    assert!(
        titles[1].ends_with("a week\"") && titles[2].ends_with("a month\""),
        "{titles:?}"
    );
}

#[test]
fn an_unsaved_typed_answer_becomes_a_draft_for_a_client_without_a_prompt() {
    let project = Project::new(PAUSED);
    let mut client = project.client(HELIX);
    client.open(QUESTIONS);
    client.type_answer(" Perhaps");
    assert!(
        client.answer_with(json!({})).unwrap()["message"]
            .as_str()
            .unwrap()
            .contains("draft")
    );
    assert!(
        project
            .read(QUESTIONS)
            .contains("draft: Perhaps\nanswer: No\n")
    );
    client.mirrors(QUESTIONS);
}

#[test]
fn only_the_answer_that_was_edited_in_the_prompt_is_replaced() {
    for (typed, is_kept) in [
        (json!({}), true),
        (json!({ "typed": "Perhaps" }), false),
        (json!({ "typed": "" }), true),
    ] {
        let project = Project::new(PAUSED);
        project.replace(QUESTIONS, "answer:\n", "answer: Perhaps\n");
        project
            .client_with(VSCODE, manages_buffers())
            .answer_with(typed)
            .unwrap();
        assert_eq!(project.read(QUESTIONS).contains("draft: Perhaps"), is_kept);
    }
}

#[test]
fn an_option_loses_its_mark_and_a_proposal_does_not_repeat_it() {
    let options = "options: |\n\n1. **A note (Recommended)** — logic: it is free\n1. An email\n";
    for proposed in ["a note.", "A note — it is free", "1. A note", "Option 1"] {
        let project = Project::new(&format!(
            "//- questions.md\n## q-1\nstatus: open\n{options}   proposed: {proposed}"
        ));
        let titles = project.client(HELIX).titles(QUESTIONS, "q-1");
        assert_eq!(
            titles,
            [
                "Resolve question",
                "Resolve with \"A note\"",
                "Resolve with \"An email\"",
                "Drop question"
            ]
        );
    }
}

#[test]
fn the_fixes_of_damaged_questions_restore_them() {
    let open = "status: open\ngate: advisory\n";
    let cases = [
        (
            format!("## q-1\n{open}answer: A## q-2 Why?\n{open}"),
            "## q-2",
            format!("## q-1\n{open}answer: A\n\n## q-2 Why?\n{open}"),
        ),
        (
            format!("## q-1\n{open}\nq-2\n---\n{open}"),
            "q-2",
            format!("## q-1\n{open}\n## q-2\n{open}"),
        ),
        (
            format!("## **q-1 Why?**\n{open}"),
            "q-1",
            format!("## q-1 Why?\n{open}"),
        ),
        (
            "## q-1\nstatus: open gate: advisory\n".into(),
            "status",
            format!("## q-1\n{open}"),
        ),
        (
            format!("## q-1\n{open}options: |\n\n1. No\n   proposed: No\n   answer:\n"),
            "answer:",
            format!("## q-1\n{open}options: |\n\n1. No\n\nproposed: No\nanswer:\n"),
        ),
    ];
    for (damaged, needle, mended) in cases {
        let project = Project::new("");
        project.write(QUESTIONS, &damaged);
        let mut client = project.client(VSCODE);
        client.open(QUESTIONS);
        let actions = client.actions(QUESTIONS, needle);
        client.apply(
            &items(&actions)
                .iter()
                .find(|action| action["isPreferred"] == true)
                .expect(&damaged)["edit"],
        );
        assert_eq!(client.text(QUESTIONS), mended);
    }
}
