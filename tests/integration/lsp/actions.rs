//! Code actions and code lenses.

use serde_json::json;

use super::{ADVISORY, HOLDER, PAUSED, QUESTIONS, RESOLVE, STATE};
use crate::support::Project;
use crate::support::client::{Client, HELIX, UNVERSIONED, VSCODE, each, items};

const ON_HOLDER: [&str; 4] = [
    "Resolve question",
    "Resolve with \"A note on the shed board\"",
    "Resolve with \"An email\"",
    "Drop question",
];

#[test]
fn an_open_question_and_its_pause_offer_resolve_each_option_and_drop_last() {
    let project = Project::new(PAUSED);
    let mut client = project.client(HELIX);
    for (name, needle) in [
        (QUESTIONS, HOLDER),
        (QUESTIONS, "An email"),
        (STATE, "question_id"),
        (STATE, "Awaiting"),
    ] {
        assert_eq!(client.titles(name, needle), ON_HOLDER, "at {needle}");
    }
    for (name, needle) in [
        (QUESTIONS, "# Questions"),
        (QUESTIONS, "## Notes"),
        (STATE, "## Log"),
        ("brief.md", "Brief"),
    ] {
        assert_eq!(client.actions(name, needle), json!([]), "at {needle}");
    }
}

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
fn an_option_called_none_and_a_proposal_are_offered_but_no_repeat() {
    let project = Project::new(
        "//- questions.md
## q-1
status: open
options: |
  1. None
  2. Paper — the cheap kind
  3. paper — the cheap kind.
proposed: Foil
## q-2
status: open
proposed: none",
    );
    let mut client = project.client(HELIX);
    let titles = client.titles(QUESTIONS, "q-1");
    assert_eq!(
        titles[1..titles.len() - 1],
        [
            "Resolve with \"Foil\"",
            "Resolve with \"None\"",
            "Resolve with \"Paper — the cheap kind\""
        ]
    );
    assert_eq!(
        client.titles(QUESTIONS, "q-2"),
        ["Resolve question", "Drop question"]
    );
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
fn superseding_drafts_an_open_question_with_the_days_next_id() {
    for (capabilities, newline) in [(VSCODE, "\r\n"), (UNVERSIONED, "\n")] {
        let project = Project::new(PAUSED);
        let before = project.read(QUESTIONS).replace('\n', newline);
        project.write(QUESTIONS, &before);
        let mut client = project.client(capabilities);
        client.open(QUESTIONS);
        assert_eq!(
            client.titles(QUESTIONS, "Seven days"),
            ["Supersede question"]
        );
        client
            .pick(QUESTIONS, "Seven days", "Supersede question")
            .unwrap();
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
fn quick_fixes_converge_on_the_sound_text() {
    let project = Project::new("//- use bullet-pause");
    let mut client = project.client(VSCODE);
    for (name, sound, slip) in [
        (STATE, "Phase: build", "Phase: biuld"),
        (STATE, "Status: awaiting_human", "Status: awaiting_humna"),
        (
            STATE,
            "- Status: awaiting_human",
            "- **Status:** awaiting_human",
        ),
        (STATE, "## Awaiting human", "## Awaiting Human"),
        (
            QUESTIONS,
            "status: open\ngate: advisory",
            "- status: open\n- gate: advisory",
        ),
        (QUESTIONS, "gate: advisory", "gate: advisroy"),
    ] {
        client.mends(name, sound, slip);
    }
}

#[test]
fn no_quick_fix_changes_an_id_a_questions_status_or_a_counter_or_fills_a_file() {
    let project = Project::new("//- use bullet-pause\n//- plan.md\n# Plan");
    project.replace(STATE, "qid: q-2026-03-05-001", "qid: q-2026-03-05-003");
    project.replace(
        STATE,
        "remaining: 3",
        "remaining: 3x\n- sequence_position: 01",
    );
    project.replace(QUESTIONS, "status: answered", "status: answred");
    let mut client = project.client(VSCODE);
    for name in [STATE, QUESTIONS, "plan.md"] {
        client.open(name);
        assert!(!client.codes(name).is_empty());
        client.apply_every_fix(name);
        assert_eq!(client.text(name), project.read(name));
    }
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
    /// Asserts that the quick fixes undo the typing of `slip` over `sound`.
    #[track_caller]
    pub fn mends(&mut self, name: &str, sound: &str, slip: &str) {
        self.open(name);
        self.replace(name, sound, slip);
        self.apply_every_fix(name);
        assert_eq!(self.text(name), self.project.read(name), "after {slip:?}");
        self.close(name);
    }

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
