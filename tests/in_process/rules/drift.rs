//! Drift between the pauses of `state.md` and the questions of `questions.md`.

use crate::support::{Project, check};

#[test]
fn awaiting_needs_a_pause() {
    for pause in [
        "",
        "| question_id | none |",
        "- qid:",
        "```\n+ - qid: q-2026-03-04-001\n+ ```",
    ] {
        check(&format!(
            "
            //- state.md edit
            - | status | running |
            + | status | awaiting_human |
                         ^^^^^^^^^^^^^^ error awaiting-without-question: /rite-plan repair
            + {pause}
            "
        ));
    }
}

#[test]
fn a_pause_may_be_a_cursor_field() {
    check(
        "
        //- state.md edit
        - | status | running |
        + | status | awaiting_human |
        + | question_id | q-2026-03-04-001 |
        ",
    );
}

#[test]
fn a_fenced_pause_is_an_example() {
    check("//- state.md edit\n+ ~~~md\n+ ## Awaiting human\n+ - qid: q-0\n+ ~~~");
}

#[test]
fn an_unknown_id_gets_the_nearest_and_is_reported_once() {
    check(
        "
        //- use table-pause
        //- state.md edit
          | schema | 4 |
        + | question_id | q-2026-03-05-01 |
                          ^^^^^^^^^^^^^^^ error awaiting-unknown-question: did you mean `q-2026-03-05-001`?
        ...
        - | question_id | q-2026-03-05-001 |
        + | question_id | q-2026-03-05-01 |
        ",
    );
}

#[test]
fn a_pause_on_a_closed_question_links_its_status() {
    for status in ["answered", "dropped"] {
        let fixture = format!(
            "
            //- use table-pause
            //- questions.md edit
            - status: answered
            + status: {status}
            //- state.md edit
            - | question_id | q-2026-03-05-001 |
            + | question_id | q-2026-03-02-001 |
                              ^^^^^^^^^^^^^^^^ error awaiting-closed-question: already {status}
            "
        );
        check(&fixture);
        let report = Project::new(&fixture)
            .run(&[
                "--check",
                "--format",
                "json",
                ".devrites/work/seed-swap/state.md",
            ])
            .json();
        let related = &report["findings"][0]["related"][0];
        assert_eq!(related["path"], ".devrites/work/seed-swap/questions.md");
        assert_eq!(
            related["start"],
            serde_json::json!({"line": 4, "column": 9})
        );
    }
}

#[test]
fn each_entry_of_a_list_is_a_pause() {
    check(
        "
        //- use list-pause
        //- state.md edit
        - - qid: q-2026-03-05-002
        + - qid: q-2026-03-02-001
                 ^^^^^^^^^^^^^^^^ error awaiting-closed-question
        ",
    );
}

#[test]
fn a_pause_needs_the_status_awaiting_human() {
    check(
        "
        //- use bullet-pause
        //- state.md edit
        - - Status: awaiting_human
        + - Status: running
                    ^^^^^^^ error awaiting-wrong-status: q-2026-03-05-001
        ",
    );
}

#[test]
fn a_misspelt_awaiting_human_is_one_cause() {
    check(
        "
        //- use bullet-pause
        //- state.md edit
        - - Status: awaiting_human
        + - Status: awaiting-human
                    ^^^^^^^^^^^^^^ warning unknown-status: `awaiting_human`
        ",
    );
}

#[test]
fn a_pause_makes_a_question_of_any_block_it_names() {
    check(
        "
        //- questions.md
        ## launch-ok: may we open the shelf?
           ^^^^^^^^^ warning incomplete-question: no gate
           ^^^^^^^^^ information open-question
        status: open
        //- decisions.md
        - DEC-001: A week.
        - DEC-002: No job.
        //- state.md
        | schema | 4 |
        | phase | build |
        | status | awaiting_human |
        | qid | launch-ok |
        ",
    );
}

#[test]
fn unreadable_questions_are_no_drift() {
    let project = Project::new("//- use table-pause");
    project.write("questions.md", b"\xff");
    assert_eq!(project.faults(&[]), ["unreadable-file"]);
}
