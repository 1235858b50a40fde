//! Code actions and code lenses.

use serde_json::json;

use super::{ADVISORY, HOLDER, PAUSED, QUESTIONS, RESOLVE, STATE};
use crate::support::Project;
use crate::support::client::{Client, HELIX, UNVERSIONED, VSCODE, each, items};

#[test]
fn those_actions_only_run_commands_and_none_is_preferred() {
    let project = Project::new(PAUSED);
    let mut client = project.client(VSCODE);
    let actions = client.actions(QUESTIONS, HOLDER);
    assert!(
        items(&actions)
            .iter()
            .all(|action| action.get("edit").or(action.get("isPreferred")).is_none())
    );
    assert_eq!(
        each(&actions, "/command/command"),
        [RESOLVE, RESOLVE, RESOLVE, super::DROP]
    );
    let uri = client.uri(QUESTIONS);
    let question = "Is a member told when a hold lapses? 🌱";
    let mut argument = json!({ "uri": uri, "id": HOLDER, "question": question, "human": true });
    assert_eq!(actions[0]["command"]["arguments"], json!([argument]));
    argument["text"] = "An email".into();
    argument["option"] = true.into();
    assert_eq!(actions[2]["command"]["arguments"], json!([argument]));
}

#[test]
fn a_question_in_a_fence_offers_nothing() {
    let project = Project::new(
        "//- questions.md\nFor example:\n```\n## q-1\nstatus: open\ngate: blocking\n```",
    );
    let mut client = project.client(VSCODE);
    assert_eq!(client.actions(QUESTIONS, "q-1"), json!([]));
    assert_eq!(client.about(QUESTIONS, "codeLens", json!({})), json!([]));
}

#[test]
fn a_fix_all_gets_nothing() {
    let project = Project::new(PAUSED);
    let mut client = project.client(VSCODE);
    let at = client.at(QUESTIONS, HOLDER);
    let context = json!({ "diagnostics": [], "only": ["source.fixAll"] });
    let params = json!({ "range": { "start": at, "end": at }, "context": context });
    assert_eq!(client.about(QUESTIONS, "codeAction", params), json!([]));
}

#[test]
fn a_pause_on_a_closed_question_can_be_cleared_and_other_drift_cannot() {
    let project = Project::new(PAUSED);
    project.replace(
        STATE,
        "question_id | q-2026-03-05-001",
        "question_id | q-2026-03-05-009",
    );
    let mut client = project.client(HELIX);
    assert_eq!(client.actions(STATE, "question_id"), json!([]));
    project.replace(STATE, "q-2026-03-05-009", "q-2026-03-02-001");
    client.shows(STATE, "awaiting-closed-question");
    let questions = project.read(QUESTIONS);
    client
        .pick(STATE, "question_id", "Clear the pause")
        .unwrap();
    let state = project.read(STATE);
    assert!(
        state.contains("| status | running |")
            && state.ends_with("build: resolved q-2026-03-02-001\n"),
        "{state}"
    );
    assert_eq!(project.read(QUESTIONS), questions);
}

#[test]
fn with_no_prompt_a_change_drafts_an_open_question_with_the_days_next_id() {
    for (capabilities, newline) in [(VSCODE, "\r\n"), (UNVERSIONED, "\n")] {
        let project = Project::new(PAUSED);
        let before = project.read(QUESTIONS).replace('\n', newline);
        project.write(QUESTIONS, &before);
        let mut client = project.client(capabilities);
        client.open(QUESTIONS);
        assert_eq!(
            client.titles(QUESTIONS, "Seven days"),
            ["Agree", "Change answer"]
        );
        client
            .pick(QUESTIONS, "Seven days", "Change answer")
            .unwrap();
        client.next("window/showDocument");
        let draft = "\n## q-2026-03-05-003\nstatus: open\ngate: blocking\nquestion: How long does a hold last?\n\
                     supersedes: q-2026-03-02-001\nraised_at: 2026-03-05T10:00:00Z\nanswered_at:\nanswer:\n";
        assert_eq!(
            client.text(QUESTIONS),
            before + &draft.replace('\n', newline)
        );
        assert_eq!(client.codes(QUESTIONS), ["open-question"; 3]);
    }
}

#[test]
fn a_quick_fix_mends_the_unsaved_buffer() {
    let project = Project::new("//- use bullet-pause");
    let mut client = project.client(VSCODE);
    client.open(STATE);
    client.replace(STATE, "Phase: build", "Phase: biuld");
    client.apply_every_fix(STATE);
    assert_eq!(client.text(STATE), project.read(STATE));
}

#[test]
fn lenses_stand_on_each_open_question_and_run() {
    let project = Project::new(PAUSED);
    let mut client = project.client(VSCODE);
    let lenses = client.about(QUESTIONS, "codeLens", json!({}));
    assert_eq!(
        each(&lenses, "/command/title"),
        ["Resolve question", "Drop question"].repeat(2)
    );
    let places: Vec<_> = items(&lenses)
        .iter()
        .map(|lens| client.covered(QUESTIONS, &lens["range"]))
        .collect();
    assert_eq!(places, [HOLDER, HOLDER, ADVISORY, ADVISORY]);
    client.request("workspace/executeCommand", lenses[3]["command"].clone());
    assert!(
        project
            .read(QUESTIONS)
            .contains("status: dropped\ngate: advisory")
    );
}

#[test]
fn the_lens_on_the_phase_says_what_blocks_it_and_is_refreshed() {
    let project = Project::new(PAUSED);
    let mut client = project.client(VSCODE);
    client.open(STATE);
    let lenses = client.about(STATE, "codeLens", json!({}));
    let titles = [
        "Phase build: blocked by 1 finding (open-question)",
        "Resolve question",
        "Drop question",
    ];
    assert_eq!(each(&lenses, "/command/title"), titles);
    assert_eq!(lenses[0]["command"]["command"], "");
    client.drain("workspace/codeLens/refresh");
    client.run(RESOLVE, HOLDER, Some("By post")).unwrap();
    client.mirrors(STATE);
    client.next("workspace/codeLens/refresh");
    assert_eq!(
        each(
            &client.about(STATE, "codeLens", json!({})),
            "/command/title"
        ),
        ["Phase build: the gate would pass"]
    );
}

impl Client<'_> {
    /// Applies quick fixes, one at a time, until none is offered anywhere in the file.
    #[track_caller]
    pub fn apply_every_fix(&mut self, name: &str) {
        for _ in 0..200 {
            let text = self.text(name);
            let range = json!({ "start": self.position(&text, 0), "end": self.position(&text, text.len()) });
            let actions = self.about(
                name,
                "codeAction",
                json!({ "range": range, "context": { "diagnostics": [] } }),
            );
            let Some(fix) = items(&actions)
                .iter()
                .find(|action| action["isPreferred"] == true)
            else {
                return;
            };
            self.apply(&fix["edit"]);
        }
        panic!("the fixes go on for ever in:\n{}", self.text(name));
    }
}
