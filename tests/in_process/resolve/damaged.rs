//! Resolving in files that an append, a merge or a formatter has damaged.

use devrites_lsp::invariants::{damaging, foreseeing};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{ANSWERED, OTHER, PAUSED, check, refused, resolve};
use crate::support::Project;

const PAUSE: &str = "//- use table-pause";

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn no_damage_makes_a_resolve_lose_text(choices in prop::collection::vec(any::<u8>(), 0..16)) {
        damaging(&choices);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn a_refusal_is_foreseen_before_there_is_an_answer(
        choices in prop::collection::vec(any::<u8>(), 0..16),
        fence in any::<Option<(u8, u8)>>(),
    ) {
        foreseeing(&choices, fence);
    }
}

#[test]
fn an_answer_is_advised_only_if_its_line_has_a_place() {
    let block = "## q-1\nstatus: open\ngate: blocking\n";
    let row = "| ID | Status | Gate |\n| - | - | - |\n| q-1 | open | blocking |\n";
    let table = "question: Which?\n  | ID | Status | Gate |\n| Q-2 | open | advisory |\n";
    for (start, rest, refusal) in [
        (
            block,
            "question: Which?\n ```\ncode\n",
            Some("could not be stored"),
        ),
        (block, "answer:\nquestion: Which?\n ```\ncode\n", None),
        (
            block,
            "  answer: Maybe\n\n  A note\n",
            Some("could not be stored"),
        ),
        (block, table, Some("would change other questions")),
        (
            block,
            "question: Which?\n  | Bed | Size |\n| north | 4 |\n",
            None,
        ),
        (row, "\n```\ncode\n", Some("could not be stored")),
        (row, "\n```\ncode\n```\n", None),
    ] {
        let project = Project::new("");
        project.write("questions.md", format!("{start}{rest}"));
        let advice = project.run(&["status", "--format", "json"]).stdout;
        let outcome = resolve(&project, &["q-1", "Yes"]);
        assert_eq!(
            advice.contains("resolve q-1"),
            refusal.is_none(),
            "{advice}"
        );
        match refusal {
            Some(reason) => {
                assert!(advice.contains(reason), "{advice}");
                outcome.exits(1).says(reason);
            }
            None => {
                outcome.exits(0);
            }
        }
    }
}

#[test]
fn a_damaged_heading_keeps_both_questions_from_being_resolved() {
    let heading = format!("\n\n## {PAUSED}");
    let damaged = [
        "\n\n  ## ID",
        "\n\n**ID**",
        "## ID",
        "\n\nID\n-----",
        "\n\n### ID",
        "\n\n\u{feff}## ID",
        "\n\nID",
    ];
    for form in damaged {
        let project = Project::new(PAUSE);
        project.replace("questions.md", &heading, &form.replace("ID", PAUSED));
        for id in [ANSWERED, PAUSED] {
            refused(&project, &[id, "Yes"], 1).says("has run into another question at line");
        }
    }
}

#[test]
fn a_lost_heading_does_not_let_an_answer_overwrite_the_one_above() {
    let project = Project::new(PAUSE);
    project.replace("questions.md", &format!("## {PAUSED}\n"), "");
    refused(&project, &[ANSWERED, "Yes"], 1).says("at line 10 of questions.md");
}

#[test]
fn a_row_that_is_glued_to_another_is_not_resolved() {
    let rows = "| Id | Status | Gate |\n| - | - | - |\n| Q-001 | open | advisory || Q-002 | open | blocking |";
    refused(
        &Project::new(&format!("//- questions.md\n{rows}")),
        &["Q-001", "Yes"],
        1,
    )
    .says("line 3");
}

#[test]
fn a_conflict_anywhere_in_either_file_is_refused() {
    for name in ["questions.md", "state.md"] {
        let project = Project::new(PAUSE);
        project.write(
            name,
            format!(
                "<<<<<<< ours\nA\n=======\nB\n>>>>>>> theirs\n{}",
                project.read(name)
            ),
        );
        refused(&project, &[OTHER, "Yes"], 1)
            .says(&format!("{name} has Git's conflict markers at line 1"));
    }
}

#[test]
fn a_first_status_that_is_prose_or_a_header_is_not_overwritten() {
    let forms = [
        ("Status: two slices are left\n", "a sentence"),
        ("| Status | Since |\n| - | - |\n", "the header"),
    ];
    for (text, kind) in forms {
        let project = Project::new(PAUSE);
        project.replace("state.md", "# State\n", &format!("# State\n{text}"));
        refused(&project, &[PAUSED, "Yes"], 1)
            .says("line 2 of state.md")
            .says(kind);
        resolve(&project, &[OTHER, "Yes"]).exits(0);
    }
}

#[test]
fn a_line_that_is_glued_to_the_pause_is_not_removed_with_it() {
    let project = Project::new("//- use bullet-pause");
    project.write(
        "state.md",
        format!("- Phase: build\n- Status: awaiting_human\n- qid: {PAUSED}- Risk: frost"),
    );
    resolve(&project, &[PAUSED, "Yes"]).exits(0);
    assert!(
        project
            .read("state.md")
            .contains("running\n- Risk: frost\n")
    );
}

#[test]
fn a_batch_keeps_the_lines_before_one_that_would_harm_the_file() {
    let project = Project::new(PAUSE);
    project.replace(
        "questions.md",
        "answered_at:\nanswer:\n",
        "impact: see\n  | ID | Status | Gate |\n| Q-2 | open | blocking |\n",
    );
    project.write("~/answers", format!("{OTHER}: Yes\n{PAUSED}: No\n"));
    resolve(&project, &["--batch", "answers"])
        .exits(1)
        .says("line 2 (the lines before it stay applied)")
        .says("would change other questions");
    assert!(!project.read("questions.md").contains("answer: No\n"));
    assert!(project.read("questions.md").contains("answer: Yes\n"));
}

#[test]
fn a_field_that_is_joined_to_the_status_or_the_next_action_gets_its_line_back() {
    check(
        "//- questions.md\n## q-1\nstatus: open\n//- state.md\n- Phase: build\n\
         - Status: awaiting_human  - Risk: frost\n- Next step: wait- Slice mode: AFK\n- qid: q-1",
        &["q-1", "No"],
        "//- questions.md\n## q-1\nstatus: answered\nanswered_at: {NOW}\nanswer: No\n\
         //- state.md\n- Phase: build\n- Status: running\n- Risk: frost\n- Next step: {RESUME}\n\
         - Slice mode: AFK\n\n## Log\n- {NOW} build: resolved q-1",
    );
}

#[test]
fn what_stands_beside_a_status_or_under_answered_by_stays() {
    check(
        "//- questions.md\n## q-1\nStatus: with the lawyer\nstatus: open\nanswer:\nanswered_by:\n  or the clerk",
        &["q-1", "No"],
        "//- questions.md\n## q-1\nStatus: with the lawyer\nstatus: answered\nanswer: No\nnote:\n  or the clerk\n\
         answered_at: {NOW}",
    );
}

#[test]
fn a_note_with_the_keys_of_a_pause_stays_if_it_is_a_table_or_a_list_of_its_own() {
    for note in [
        "\n| Slice | State |\n| --- | --- |\n| impact | low |\n",
        "- from the call:\n  - Question: and over holidays?\n",
        "1. first call the steward\n",
    ] {
        let project = Project::new(PAUSE);
        let cursor = "- Phase: build\n- Status: awaiting_human\n";
        let pause = format!("## Awaiting human\n- qid: {PAUSED}\n- options:\n  1. Yes\n  2. No\n");
        project.write("state.md", format!("{cursor}{pause}{note}"));
        resolve(&project, &[PAUSED, "Yes"]).exits(0);
        let state = project.read("state.md");
        assert!(state.contains(&format!("running\n{note}")), "{state}");
    }
}

#[test]
fn an_answer_that_is_joined_to_the_time_is_kept() {
    check(
        "//- questions.md\n## q-1\nstatus: open\nanswered_at: answer: Not yet",
        &["q-1", "No"],
        "//- questions.md\n## q-1\nstatus: answered\nanswered_at: answer: Not yet\nanswered_at: {NOW}\nanswer: No",
    );
}

#[test]
fn a_loose_pause_goes_whole_and_every_status_that_awaits_is_set() {
    check(
        "
        //- questions.md
        ## q-1
        status: open
        //- state.md
        status: awaiting_human
        - Phase: spec
        - Status: awaiting_human
        - Next step: wait

        | Next step | Owner |
        | --- | --- |

        ## ⏸ Awaiting human

        - qid: q-1 (asked today)

        - gate: blocking

        - owner: the treasurer

        - question: Is a member told
        when a hold lapses?

        Question: is this a note?
        ",
        &["q-1", "Yes"],
        "
        //- questions.md
        ## q-1
        status: answered
        answered_at: {NOW}
        answer: Yes
        //- state.md
        status: running
        - Phase: spec
        - Status: running
        - Next step: /rite-spec seed-swap

        | Next step | Owner |
        | --- | --- |

        - owner: the treasurer

        Question: is this a note?

        ## Log
        - {NOW} spec: resolved q-1
        ",
    );
}

#[test]
fn what_is_appended_right_under_the_pause_stays() {
    for appended in [
        "- 2026-03-05 build: still waiting",
        "The shed key is with the treasurer.",
    ] {
        let project = Project::new(PAUSE);
        let pause = format!("## Awaiting human\n- qid: {PAUSED}\n- gate: blocking\n");
        project.write(
            "state.md",
            format!("- Phase: build\n- Status: awaiting_human\n\n{pause}{appended}\n"),
        );
        resolve(&project, &[PAUSED, "Yes"]).exits(0);
        assert!(
            project
                .read("state.md")
                .contains(&format!("- Status: running\n\n{appended}\n"))
        );
    }
}

#[test]
fn missing_fields_go_after_a_wrapped_question_and_after_unindented_options() {
    let forms = [
        ("question: Is a member told\nwhen a hold lapses?", ""),
        ("options: |\n\n1. No\n2. Yes,\nby email", "\n"),
    ];
    for (field, gap) in forms {
        check(
            &format!("//- questions.md\n## q-1\nstatus: open\n{field}\n\nA note."),
            &["q-1", "No"],
            &format!(
                "//- questions.md\n## q-1\nstatus: answered\n{field}\n{gap}answered_at: {{NOW}}\nanswer: No\n\nA note."
            ),
        );
    }
}

#[test]
fn a_line_under_an_answer_at_column_0_is_no_part_of_it() {
    check(
        "//- questions.md\n## q-1\nstatus: open\nanswered_at:\nanswer:\nAsk the treasurer.",
        &["q-1", "No"],
        "//- questions.md\n## q-1\nstatus: answered\nanswered_at: {NOW}\nanswer: No\nAsk the treasurer.",
    );
}

#[test]
fn of_joined_fields_only_the_status_changes() {
    check(
        "//- questions.md\n## q-1\nstatus: open gate: advisory question: Which? answer:",
        &["q-1", "No"],
        "//- questions.md\n## q-1\nstatus: answered gate: advisory question: Which? answer:\nanswered_at: {NOW}\nanswer: No",
    );
}
