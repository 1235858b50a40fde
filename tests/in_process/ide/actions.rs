//! Which code actions are offered, and what the quick fixes do.

use super::{HOLDER, PAUSED, QUESTIONS, STATE};
use crate::support::Project;

const ON_HOLDER: [&str; 4] = [
    "Resolve question",
    "Resolve with \"A note on the shed board\"",
    "Resolve with \"An email\"",
    "Drop question",
];

#[test]
fn an_open_question_and_its_pause_offer_resolve_each_option_and_drop_last() {
    let project = Project::new(PAUSED);
    for (name, needle) in [
        (QUESTIONS, HOLDER),
        (QUESTIONS, "An email"),
        (STATE, "question_id"),
        (STATE, "Awaiting"),
    ] {
        assert_eq!(project.titles(name, needle), ON_HOLDER, "at {needle}");
    }
    for (name, needle) in [
        (QUESTIONS, "# Questions"),
        (QUESTIONS, "## Notes"),
        (STATE, "## Log"),
        ("brief.md", "Brief"),
    ] {
        assert_eq!(project.titles(name, needle), [""; 0], "at {needle}");
    }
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
    let titles = project.titles(QUESTIONS, "q-1");
    assert_eq!(
        titles[1..titles.len() - 1],
        [
            "Resolve with \"Foil\"",
            "Resolve with \"None\"",
            "Resolve with \"Paper — the cheap kind\""
        ]
    );
    assert_eq!(
        project.titles(QUESTIONS, "q-2"),
        ["Resolve question", "Drop question"]
    );
}

#[test]
fn quick_fixes_converge_on_the_sound_text() {
    let project = Project::new("//- use bullet-pause");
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
        project.mends(name, sound, slip);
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
    for name in [STATE, QUESTIONS, "plan.md"] {
        assert!(!project.codes(name).is_empty());
        let before = project.read(name);
        assert_eq!(project.apply_every_fix(name), before);
    }
}
