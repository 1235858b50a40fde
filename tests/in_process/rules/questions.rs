//! Questions written as blocks.

use super::{NONE, in_phase};
use crate::support::{Project, check, check_with};

/// The base project in `phase`, with one more open question.
fn asking(gate: &str, phase: &str) -> Project {
    Project::new(&format!(
        "{}//- questions.md edit\n+ ## q-7\n+ status: open\n+ gate: {gate}",
        in_phase(phase)
    ))
}

#[test]
fn an_open_question_blocks_by_its_gate_from_clarify_on() {
    for (gate, faults) in [
        ("advisory", &[][..]),
        ("validating", &["open-question"]),
        ("blocking", &["unpaused-question"]),
        ("Escalating", &["unpaused-question"]),
    ] {
        assert_eq!(
            asking(gate, "clarify").faults(&["--gate"]),
            faults,
            "{gate}"
        );
        assert_eq!(asking(gate, "spec").faults(&["--gate"]), NONE, "{gate}");
    }
}

#[test]
fn a_blocking_question_wants_a_pause_while_the_agent_runs() {
    check(
        "
        //- questions.md edit
        + ## q-7 blocking
             ^^^ warning unpaused-question: has not paused for it: Open on Sundays?
        + status: open
        + gate: blocking
        + question: Open on Sundays?
        ",
    );
}

#[test]
fn a_stopped_agent_needs_no_pause_and_the_gate_makes_an_error() {
    check_with(
        &["--gate"],
        "
        //- state.md edit
        - | status | running |
        + | status | blocked |
        //- questions.md edit
        + ## q-7
             ^^^ error open-question: keeps the workspace in `build`
        + status: open
        + gate: blocking
        ",
    );
}

#[test]
fn a_typed_answer_is_not_recorded_yet() {
    check(
        "
        //- questions.md edit
        + ## q-7
             ^^^ information open-question: not recorded yet
        + status: open
        + gate: advisory
        + answer:
        +   Only in summer.
        ",
    );
}

#[test]
fn what_counts_as_a_question() {
    check(
        "
        //- questions.md edit
        + ## Q-004: units
             ^^^^^ information open-question
        + Status: Open
        + GATE: Advisory
        + ## launch-ok by Friday
             ^^^^^^^^^ information open-question
        + status: open
        + ### A lower heading does not end the block
        + gate: advisory
        + ## Notes
        + status: draft
        + ```
        + ## q-8
        + status: open
        + gate: blocking
        + ```
        ",
    );
}

#[test]
fn the_last_of_a_repeated_field_counts_and_an_indented_one_continues() {
    check(
        "
        //- questions.md edit
        + ## q-7
             ^^^ information open-question
        + status: opne
        + gate: blocking
        + status: open
        + gate: advisory
        + options: |
        +   1. Keep it
        +   status: dropped
        ",
    );
}

#[test]
fn two_blocks_may_not_share_an_id() {
    check(
        "
        //- questions.md edit
        + ## q-2026-03-02-001 again
             ^^^^^^^^^^^^^^^^ error duplicate-question
        + status: open
        + gate: advisory
        ",
    );
}

#[test]
fn a_status_is_present_and_known() {
    check(
        "
        //- questions.md edit
        + ## q-7
        + status: resolved
                  ^^^^^^^^ error invalid-question-status: open, answered, dropped
        + ## q-8
             ^^^ error invalid-question-status: has no status
        + gate: blocking
        + ## q-9
        + status: open # for now
                  ^^^^^^^^^^^^^^ error invalid-question-status
        ",
    );
}

#[test]
fn a_near_miss_is_read_as_meant() {
    check(
        "
        //- questions.md edit
        + ## q-7
             ^^^ warning open-question: validating
        + - status: open
          ^^^^^^^^^^^^^^ warning unread-field: write `status: open`
        + **Gate:** validating
          ^^^^^^^^^^^^^^^^^^^^ warning unread-field: write `gate: validating`
        ",
    );
}

#[test]
fn a_heading_of_another_level_is_a_near_miss() {
    check(
        "
        //- questions.md edit
        + ## Older questions
        + ### q-7
          ^^^^^^^ warning unread-field: write `## q-7`
        + status: dropped
        + answered_at: 2026-03-04T15:00:00Z
        + answer: asked twice
        ",
    );
}

#[test]
fn a_heading_that_is_bold_throughout_is_a_near_miss() {
    check(
        "
        //- questions.md edit
        + ## **q-7 Which tin?**
          ^^^^^^^^^^^^^^^^^^^^^ warning unread-field: write `## q-7 Which tin?`
        + status: dropped
        + answered_at: 2026-03-04T15:00:00Z
        + answer: asked twice
        ",
    );
}

#[test]
fn a_near_miss_yields_to_the_field_that_the_engine_reads() {
    check(
        "
        //- questions.md edit
          answer: Seven days.
        + - status: open
        ",
    );
}

#[test]
fn an_unknown_gate_blocks_nothing() {
    check(
        "
        //- questions.md edit
        + ## q-7
             ^^^ warning incomplete-question: did you mean `blocking`?
             ^^^ information open-question
        + status: open
        + gate: blockng
        ",
    );
}

#[test]
fn a_closed_block_has_its_answer_and_time() {
    check(
        "
        //- questions.md edit
        + ## q-7
             ^^^ warning incomplete-question: no `answer`
        + status: answered
        + answered_at: 2026-03-04T15:00:00Z
        + ## q-8
             ^^^ warning incomplete-question: no `answered_at`
        + status: dropped
        + answered_at:
        + answer: asked twice
        ",
    );
}

#[test]
fn supersedes_names_a_question() {
    check(
        "
        //- questions.md edit
        + ## q-7
             ^^^ warning incomplete-question: supersedes `q-1`
             ^^^ information open-question
        + status: open
        + gate: advisory
        + supersedes: q-1
        + ## q-8
             ^^^ information open-question
        + status: open
        + gate: advisory
        + supersedes: q-2026-03-02-001 (the club voted again)
        ",
    );
}

#[test]
fn a_second_status_under_a_subheading_is_a_second_question() {
    check(
        "
        //- questions.md
        ## q-1
        status: open
        gate: validating

        ### Follow-up
        status: open
        ^^^^^^^^^^^^ error merged-questions
        ",
    );
}
