//! Reviewing in an editor: the actions, and `devrites/review`.

use serde_json::json;

use super::{QUESTIONS, RESOLVE, manages_buffers};
use crate::support::Project;
use crate::support::client::{HELIX, VSCODE, each};

const DECISIONS: &str = "decisions.md";

#[test]
fn an_entry_is_agreed_to_once_and_can_still_be_changed() {
    let project = Project::new("");
    let mut client = project.client(HELIX);
    client.open(DECISIONS);
    assert_eq!(client.titles(DECISIONS, "DEC-001"), [""; 0]);
    assert_eq!(
        client.titles(DECISIONS, "scheduled"),
        ["Agree", "Change answer"]
    );
    client.pick(DECISIONS, "scheduled", "Agree").unwrap();
    assert!(client.next_notice().contains("you have agreed to DEC-002"));
    assert_eq!(client.titles(DECISIONS, "scheduled"), ["Change answer"]);
    assert_eq!(client.status()["inbox"]["unreviewed"], 2);
}

#[test]
fn with_no_prompt_the_change_of_an_entry_is_drafted_in_the_buffer_of_the_questions() {
    let project = Project::new("");
    let before = project.read(QUESTIONS);
    let mut client = project.client(HELIX);
    client.open(DECISIONS);
    client
        .pick(DECISIONS, "scheduled", "Change answer")
        .unwrap();
    assert_eq!(
        client.next("window/showDocument")["uri"],
        client.uri(QUESTIONS)
    );
    client.open(QUESTIONS);
    client.next("window/showDocument");
    assert_eq!(project.read(QUESTIONS), before);

    let end = client.text(QUESTIONS).trim_end().len();
    client.edit(QUESTIONS, end..end, " A nightly job");
    client.run(RESOLVE, "q-2026-03-05-001", None).unwrap();
    assert!(project.read(QUESTIONS).contains("impact: DEC-002\n"));
}

#[test]
fn each_item_of_the_list_brings_its_commands() {
    let project = Project::new("//- state.md edit\n+ - [x] SLICE-002 built");
    let mut client = project.client_with(VSCODE, manages_buffers());
    let listed = client.request("devrites/review", json!({}));
    let items = &listed["items"];
    assert_eq!(
        each(items, "/kind"),
        ["picked", "assumed", "assumption", "decision"]
    );
    assert_eq!(items[3]["uri"], client.uri(DECISIONS));

    let mut change = items[3]["change"].clone();
    let shown = client.request("devrites/question", change["arguments"][0].clone());
    assert_eq!(shown["question"], change["arguments"][0]["question"]);
    assert_eq!(shown["is_entry"], true);
    change["arguments"][0]["text"] = json!("A nightly job");
    client.request("workspace/executeCommand", change);
    client.shows(QUESTIONS, "unapplied-answer");
    for index in 0..3 {
        client.request("workspace/executeCommand", items[index]["agree"].clone());
    }
    assert_eq!(client.request("devrites/review", json!({}))["count"], 0);
    assert!(!project.read(QUESTIONS).contains("status: open"));

    let mut withdraw = items[2]["agree"].clone();
    withdraw["command"] = json!("devrites.withdrawAgreement");
    client.request("workspace/executeCommand", withdraw);
    project.replace("assumptions.md", "one terminal", "two terminals");
    let refusal = client.try_request("workspace/executeCommand", items[2]["agree"].clone());
    assert!(
        refusal.unwrap_err()["message"]
            .as_str()
            .unwrap()
            .contains("reworded")
    );
    assert_eq!(client.request("devrites/review", json!({}))["count"], 1);
}

#[test]
fn a_prompt_and_a_hover_say_what_the_ids_in_a_question_stand_for() {
    let project = Project::new("");
    let mut client = project.client(VSCODE);
    let argument = json!({ "uri": client.uri(QUESTIONS), "id": "q-2026-03-04-001" });
    let shown = client.request("devrites/question", argument);
    assert_eq!(shown["is_entry"], false);
    assert_eq!(each(&shown["context"], "/id"), ["SLICE-002"]);
    let hover = client
        .look_up("hover", QUESTIONS, "q-2026-03-04-001")
        .to_string();
    assert!(
        hover.contains("SLICE-002 (not built): Let holds lapse"),
        "{hover}"
    );
}
