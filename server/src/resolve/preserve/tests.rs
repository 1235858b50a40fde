//! The net alone, against results that a mistaken parser could produce.

use super::{check_questions, check_state};
use crate::model::questions::Status;
use crate::resolve::{Request, ResolveError};

/// The line that `q-1`'s answer "Yes" may not turn from `before` into `after`, if any.
fn lost_in_questions(before: &str, after: &str) -> Option<usize> {
    let request = Request::close("q-1", Status::Answered, "Yes").unwrap();
    lost_line(check_questions(before, after, &[&request]))
}

fn lost_in_state(before: &str, after: &str) -> Option<usize> {
    lost_line(check_state(before, after, &["q-1"]))
}

fn lost_line(outcome: Result<(), ResolveError>) -> Option<usize> {
    match outcome {
        Ok(()) => None,
        Err(ResolveError::WouldLoseText { line, .. }) => Some(line),
        Err(other) => panic!("{other}"),
    }
}

#[test]
fn the_fields_of_the_open_question_may_change() {
    let before = "## q-1\nstatus: open\nanswered_at: soon\nanswer: (Pending)\nanswered_by: agent\n";
    assert_eq!(
        lost_in_questions(
            before,
            "## q-1\nstatus: answered\nanswered_at: now\nanswer: Yes\n"
        ),
        None
    );
}

#[test]
fn a_typed_answer_may_only_become_a_draft() {
    let before = "## q-1\nstatus: open\nanswer: Yes, but\n  not yet\n";
    assert_eq!(
        lost_in_questions(
            before,
            "## q-1\nstatus: answered\ndraft: Yes, but\n  not yet\nanswer: Yes\n"
        ),
        None
    );
    assert_eq!(
        lost_in_questions(before, "## q-1\nstatus: answered\nanswer: Yes\n"),
        Some(3)
    );
    assert_eq!(
        lost_in_questions(
            before,
            "## q-1\nstatus: answered\ndraft: Yes, but\nanswer: Yes\n"
        ),
        Some(4)
    );
}

#[test]
fn nothing_changes_under_a_damaged_heading_or_beside_a_decision() {
    for between in [
        "**q-2**\n",
        "  ## q-2\n",
        "text## q-2\n",
        "q-2\n---\n",
        "question: A?\nquestion: B?\n",
    ] {
        let before = format!("## q-1\nstatus: open\n{between}status: open\n");
        assert!(
            lost_in_questions(&before, &before.replace("open", "answered")).is_some(),
            "{between:?}"
        );
    }
    let before = "## q-1\nstatus: answered\nanswered_at: then\nstatus: open\n";
    assert_eq!(
        lost_in_questions(
            before,
            "## q-1\nstatus: answered\nanswered_at: now\nstatus: answered\n"
        ),
        Some(3)
    );
}

#[test]
fn a_row_keeps_its_other_cells_and_its_typed_answer() {
    let table = |cells: &str| {
        format!("| Id | Status | Gate | Answer |\n| - | - | - | - |\n| q-1 | {cells} |\n")
    };
    let before = table("open | blocking | No");
    assert_eq!(
        lost_in_questions(
            &before,
            &(table("answered | blocking | Yes") + "draft: No\n")
        ),
        None
    );
    assert_eq!(
        lost_in_questions(&before, &table("answered | blocking | Yes")),
        Some(3)
    );
    assert_eq!(
        lost_in_questions(&before, &table("answered | Yes | No")),
        Some(3)
    );
}

#[test]
fn only_the_pause_the_status_and_the_next_action_leave_the_cursor() {
    let cursor = "- Status: awaiting_human\n- Next step: wait\n- Risk: low\n";
    let resumed = "- Status: running\n- Next step: /rite-build\n- Risk: low\n";
    let paused = |rest: &str| format!("{cursor}## Awaiting human\n- qid: q-1\n{rest}");
    assert_eq!(
        lost_in_state(&paused("- gate: blocking\n\n- question: Why?\n"), resumed),
        None
    );
    assert_eq!(
        lost_in_state(&paused(""), "- Status: running\n- Next step: /rite-build\n"),
        Some(3)
    );
    for rest in [
        "\nA note.\n",
        "- 2026-03-05 build: paused\n",
        "- qid: q-2\n",
        "- gate: blocking## Log\n",
    ] {
        assert!(lost_in_state(&paused(rest), resumed).is_some(), "{rest:?}");
    }
}
