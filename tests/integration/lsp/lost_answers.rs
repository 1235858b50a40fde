//! A stale copy of `questions.md` costs one key.

use serde_json::json;

use super::{HOLDER, PAUSED, QUESTIONS, STATE, manages_buffers};
use crate::support::Project;
use crate::support::client::{HELIX, VSCODE, each};

const SUPERSEDE: &str = "devrites.supersedeQuestion";

#[test]
fn a_lost_answer_is_announced_offered_first_and_restored() {
    let project = Project::new(PAUSED);
    let stale = project.read(QUESTIONS);
    let mut client = project.started_client(HELIX);
    client.answer_with(json!({ "human": true })).unwrap();
    let answered = project.read(QUESTIONS);
    client.drain("window/showMessage");

    project.write(QUESTIONS, stale);
    let notice = client.next_notice();
    assert!(
        notice.contains(HOLDER) && notice.contains("Record it again"),
        "{notice}"
    );
    client.shows(QUESTIONS, "lost-answer");
    assert_eq!(client.titles(QUESTIONS, HOLDER)[0], "Record it again");
    client.pick(QUESTIONS, HOLDER, "Record it again").unwrap();
    assert_eq!(project.read(QUESTIONS), answered);
    client.shows_only(QUESTIONS, &["open-question"]);
}

#[test]
fn a_client_that_prompts_hears_of_it_once_though_the_pause_is_back_too() {
    let project = Project::new(PAUSED);
    let (questions, state) = (project.read(QUESTIONS), project.read(STATE));
    let mut client = project.client_with(VSCODE, manages_buffers());
    client.answer_with(json!({ "human": true })).unwrap();
    project.write(QUESTIONS, questions);
    project.write(STATE, state);
    let new = client.next_new_items();
    assert_eq!(each(&new, "/headline"), ["seed-swap has lost your answer"]);
    assert_eq!(new[0]["next"]["kind"], "record-again");
    assert_eq!(new[0]["next"]["id"], HOLDER);
    let workspace = client.status()["workspaces"][0].take();
    assert_eq!(workspace["lost_answers"][0]["answer"], "No");
    assert_eq!(workspace["open_questions"][0]["earlier_answer"], "No");
    let target = json!({ "uri": client.uri(STATE), "id": HOLDER });
    let prompt = client.request("devrites/question", target);
    assert_eq!(
        (&prompt["earlier_answer"], &prompt["earlier_status"]),
        (&json!("No"), &json!("answered"))
    );
}

#[test]
fn an_undo_that_is_not_saved_loses_no_answer() {
    let project = Project::new(PAUSED);
    let mut client = project.client_with(VSCODE, manages_buffers());
    let before = project.read(QUESTIONS);
    client.answer_with(json!({ "human": true })).unwrap();
    client.open(QUESTIONS);
    client.diagnostics(QUESTIONS);
    client.send_changes(QUESTIONS, json!([{ "text": before }]), before.clone());
    assert!(!client.codes(QUESTIONS).contains(&"lost-answer".into()));
    client.save(QUESTIONS);
    client.shows(QUESTIONS, "lost-answer");
}

#[test]
fn changing_an_answer_to_itself_records_nothing_unless_it_overrules_a_lost_one() {
    let project = Project::new(PAUSED);
    let mut client = project.client_with(VSCODE, manages_buffers());
    client.answer_with(json!({ "human": true })).unwrap();
    let before = project.snapshot();
    let reply = client.run(SUPERSEDE, HOLDER, Some("No")).unwrap();
    assert_eq!(reply["files"], json!([]));
    assert_eq!(project.snapshot(), before);

    project.replace(QUESTIONS, "answer: No\n", "answer: Never\n");
    client.shows(QUESTIONS, "lost-answer");
    client.run(SUPERSEDE, HOLDER, Some("Never")).unwrap();
    client.shows_only(QUESTIONS, &["open-question"]);
}

#[test]
fn a_drafted_question_gets_no_id_from_history() {
    let project = Project::new(PAUSED);
    project.write(
        "history/questions.md",
        "## q-2026-03-05-007\nstatus: dropped\n",
    );
    let mut client = project.client(VSCODE);
    client.open(QUESTIONS);
    client
        .pick(QUESTIONS, "Seven days", "Change answer")
        .unwrap();
    client.next("window/showDocument");
    assert!(client.text(QUESTIONS).contains("## q-2026-03-05-008\n"));
}
