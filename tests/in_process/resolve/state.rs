//! The edits to `state.md`.

use super::{OTHER, PAUSED, check, resolve};
use crate::support::{NOW, Project};

const CLOSING: &str = "
        //- questions.md edit
        - status: open
        + status: answered
          gate: blocking
        ...
        - answered_at:
        - answer:
        + answered_at: {NOW}
        + answer: Yes";

/// Answers the paused question, and asserts that just these `changes` are made to `state.md`.
#[track_caller]
fn answering(fixture: &str, changes: &str) {
    check(fixture, &[PAUSED, "Yes"], &format!("{CLOSING}{changes}"))
        .exits(0)
        .says("pause is cleared");
}

/// The same for a whole `state.md`, written as the difference between its two versions.
#[track_caller]
fn clearing(difference: &str) {
    let lines = || {
        difference.lines().skip(1).filter_map(|line| {
            line.strip_prefix("        ")
                .or(line.is_empty().then_some(""))
        })
    };
    let without = |sign| {
        Vec::from_iter(
            lines()
                .filter(|line| !line.starts_with(sign))
                .map(|line| line.get(2..).unwrap_or("")),
        )
    };
    let [before, after] = ['+', '-'].map(|sign| without(sign).join("\n").trim_end().to_owned());
    answering(
        &format!("//- use table-pause\n//- state.md\n{before}"),
        &format!("\n//- state.md\n{after}"),
    );
}

#[test]
fn a_table_cursor() {
    answering(
        "//- use table-pause",
        r#"
        //- state.md edit
        - | status | awaiting_human |
        + | status | running |
          | active_slice | SLICE-002 |
        - | next_action | /rite-resolve q-2026-03-05-001 "<answer>" |
        + | next_action | {RESUME} |

        - ## Awaiting human
        - | Key | Value |
        - | --- | --- |
        - | question_id | q-2026-03-05-001 |
        - | gate | blocking |
        -
          ## Log
          - 2026-03-04T14:00:00Z build: SLICE-001 built
        + - {NOW} build: resolved q-2026-03-05-001
        "#,
    );
}

#[test]
fn a_bullet_cursor() {
    answering(
        "//- use bullet-pause",
        r#"
        //- state.md edit
        - - Status: awaiting_human
        + - Status: running
        ...
        - - Next step: /rite-resolve q-2026-03-05-001 "<answer>"
        + - Next step: {RESUME}

        - ## Awaiting human
        - - qid: q-2026-03-05-001
        - - gate: blocking
        - - question: Is a member told when a hold lapses?
        - - blocking_slices: [2]
        -
          ## Log
          - 2026-03-04 build: slice 1 built
        + - {NOW} build: resolved q-2026-03-05-001
        "#,
    );
}

#[test]
fn one_of_a_list_leaves_the_status_and_points_at_the_next() {
    answering(
        "//- use list-pause",
        r#"
        //- state.md edit
        - - Next step: /rite-resolve q-2026-03-05-001 "<answer>"
        + - Next step: /rite-resolve q-2026-03-05-002 "<answer>"
        ...
        - - qid: q-2026-03-05-001
        -   gate: blocking
        ...
        + - {NOW} plan: resolved q-2026-03-05-001
        "#,
    );
}

#[test]
fn the_last_of_a_list_takes_the_heading_and_plan_resumes_at_vet() {
    let project = Project::new("//- use list-pause");
    resolve(&project, &["--drop", OTHER]).exits(0);
    resolve(&project, &[PAUSED, "Yes"])
        .exits(0)
        .says("Next: /rite-vet");
    let expected = format!(
        "# State\n\n- Phase: plan\n- Status: running\n\
         - Next step: /rite-vet seed-swap\n\n\
         ## Log\n- 2026-03-04 plan: approved\n- {NOW} plan: resolved {OTHER}\n- {NOW} plan: resolved {PAUSED}\n"
    );
    assert_eq!(project.read("state.md"), expected);
}

#[test]
fn cursor_keys_and_what_follows_the_entry_stay() {
    clearing(
        "
          - Phase: build
        - - Status: awaiting_human
        + - Status: running

        - ## Awaiting human (since Monday)
          The agent has stopped.

        - - qid: q-2026-03-05-001
        - - gate: blocking
          - afk_slices_remaining: 2

          The shed key is with the treasurer.
        +
        + ## Log
        + - {NOW} build: resolved q-2026-03-05-001
        ",
    );
}

#[test]
fn a_cursor_field_goes_with_the_entry_and_keys_keep_their_spelling() {
    clearing(
        "
          | Phase | Build |
        - |  STATUS   |  Awaiting_Human  | a remark |
        + |  STATUS   |  running  | a remark |
        - | question_id | q-2026-03-05-001 |
        - * next step:
        + * next step: {RESUME}
          ## Log
        + - {NOW} build: resolved q-2026-03-05-001

        - ## Awaiting human
        - + gate: blocking
        - + QID: q-2026-03-05-001
          ## Logistics
          A wheelbarrow.
        ",
    );
}

#[test]
fn a_flat_entry_ends_at_the_next_id() {
    clearing(
        "
          - Phase: build
          - Status: awaiting_human
        - - Next step: answer `q-2026-03-05-001`, not q-2026-03-05-0011.
        + - Next step: answer `q-2026-03-05-002`, not q-2026-03-05-0011.
          ## Awaiting human
        - - qid: q-2026-03-05-001
        - - gate: blocking
          - qid: q-2026-03-05-002
          - gate: advisory
        +
        + ## Log
        + - {NOW} build: resolved q-2026-03-05-001
        ",
    );
}

#[test]
fn an_absent_unknown_or_done_phase_counts_as_build() {
    for phase in ["# State", "- Phase: biuld", "- Phase: done"] {
        clearing(&format!(
            "
          {phase}
        - - Status: blocked
        - - Next step: none
        - - qid: q-2026-03-05-001
        + - Status: running
        + - Next step: {{RESUME}}
          ```
          ## Log
          - qid: q-2026-03-05-001
          ```
        +
        + ## Log
        + - {{NOW}} build: resolved q-2026-03-05-001
        "
        ));
    }
}

#[test]
fn repeating_a_request_finishes_it() {
    let project = Project::new("//- use table-pause");
    let paused = project.read("state.md");
    resolve(&project, &[PAUSED, "Yes"]).exits(0);
    let finished = project.snapshot();
    project.write("state.md", paused);
    super::refused(&project, &[PAUSED, "No"], 4);
    super::refused(&project, &["--drop", PAUSED, "Yes"], 4);
    resolve(&project, &[PAUSED, " Yes\n"])
        .exits(0)
        .says("was already answered");
    assert_eq!(project.snapshot(), finished);
    super::refused(&project, &[PAUSED, "Yes"], 4);
}

#[test]
fn an_entry_leaves_its_remarks_and_ends_at_an_id_key_that_names_nothing() {
    clearing(
        "
          - Phase: build
        - - Status: awaiting_human
        + - Status: running
        - ## Awaiting human
        - - qid: q-2026-03-05-001
            (see: questions.md)
        - - gate: blocking
          - qid: none
          - note: kept
          ## Log
        + - {NOW} build: resolved q-2026-03-05-001
        ",
    );
}

#[test]
fn headings_that_only_start_like_ours_are_left_alone() {
    for heading in ["# Awaiting human", "### Awaiting human sign-off"] {
        clearing(&format!(
            "
          {heading}
          Legal wants the footer changed.

          | phase | build |
        - | status | awaiting_human |
        + | status | running |
        - | question_id | q-2026-03-05-001 |
          | branch | main |

          ### Log-in form
          ### Log

          ## Log
        + - {{NOW}} build: resolved q-2026-03-05-001"
        ));
    }
}

#[test]
fn entries_may_be_grouped_under_one_item() {
    clearing(
        "
          - Phase: build
          - Status: awaiting_human

          ## Awaiting human
          - pauses:
        -   - gate: blocking
        -     qid: q-2026-03-05-001
            - gate: advisory
              qid: q-2026-03-05-002

          ## Log
        + - {NOW} build: resolved q-2026-03-05-001",
    );
}
