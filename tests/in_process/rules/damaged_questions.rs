//! Questions and pauses that an append, a merge or a formatter has damaged.

use crate::support::check;

#[test]
fn a_damaged_heading_above_a_second_status_is_an_error() {
    for (heading, carets) in [
        ("**q-2**", "^^^^^^^"),
        ("### q-2", "^^^^^^^"),
        ("  ## q-2", "  ^^^^^^"),
        ("q-2", "^^^"),
    ] {
        check(&format!(
            "//- questions.md\n## q-1\n   ^^^ information open-question\nstatus: open\ngate: advisory\n\n\
             {heading}\n{carets} error merged-questions: takes q-2 and q-1 for one question\n{} information open-question\n\
             status: open\ngate: advisory",
            heading
                .replace(|c| !"q-2".contains(c), " ")
                .replace("q-2", "^^^")
                .trim_end()
        ));
    }
}

#[test]
fn a_lost_heading_shows_in_a_second_question_or_in_statuses_that_disagree() {
    check(
        "
        //- questions.md
        ## q-1
        status: open
        question: Which?
        question: When?
        ^^^^^^^^^^^^^^^ error merged-questions: a second question starts here

        ## q-2
        status: dropped
        answer: No
        status: open
        ^^^^^^^^^^^^ error merged-questions
        ",
    );
}

#[test]
fn a_repeated_status_and_an_id_in_the_text_are_no_second_question() {
    check(
        "
        //- questions.md
        ## q-1
           ^^^ information open-question
        question: q-2 again, or see ## q-3?
        q-2 is related.
        status: open
        gate: advisory
        status: open

        ## Notes on q-1
        - q-1 was asked twice
        status: draft
        ",
    );
}

#[test]
fn a_question_that_is_hidden_with_none_above_it_is_a_near_miss() {
    check(
        "
        //- questions.md
        status: open
        ^^^^^^^^^^^^ warning unread-field: no heading
        gate: blocking

        # Questions## q-1
                   ^^^^^^ warning unread-field
                      ^^^ information open-question
        status: open
        gate: advisory
        ",
    );
}

#[test]
fn decoration_around_an_id_is_read_as_meant() {
    for heading in [
        "## ❓ q-1",
        "## Question q-1",
        "## [q-1] Which?",
        "## q-1, asked today",
    ] {
        let id_column = heading.split("q-1").next().unwrap().chars().count();
        check(&format!(
            "//- questions.md\n{heading}\n{} warning unread-field: write `## q-1\n{}^^^ warning open-question: waits on q-1\n\
             status: open\ngate: blocking\n\
             //- state.md edit\n- | status | running |\n+ | status | awaiting_human |\n+ | question_id | q-1 (asked today) |\n\
             + ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning unread-field: write `q-1`",
            "^".repeat(heading.chars().count()),
            " ".repeat(id_column),
        ));
    }
}

#[test]
fn a_dash_or_the_like_is_no_pause() {
    for word in ["-", "—", "N/A", "null"] {
        let row = format!("| question_id | {word} |");
        let carets = "^".repeat(row.chars().count());
        check(&format!(
            "//- state.md edit\n  | status | running |\n+ {row}\n+ {carets} warning unread-field: empty"
        ));
    }
}

#[test]
fn a_decorated_awaiting_heading_is_a_near_miss() {
    for heading in [
        "## ⏸ Awaiting human",
        "## **Awaiting human**",
        "**Awaiting human**",
    ] {
        let carets = "^".repeat(heading.chars().count());
        check(&format!(
            "//- use table-pause\n//- state.md edit\n- ## Awaiting human\n+ {heading}\n\
             + {carets} warning unread-field: write `## Awaiting human`"
        ));
    }
}

#[test]
fn rows_that_the_engine_would_lose_are_near_misses() {
    check(
        r"
        //- questions.md
        | Id | Question | Status | Gate |
        | --- | --- | --- | --- |
        | Q-001 | a \| b? | dropped | advisory |
        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning unread-field: &#124;
        | Q-002 (old) | Why? | dropped | advisory |
          ^^^^^^^^^^^ warning unread-field: write `Q-002`

        Ask at the spring meeting.
        | Q-003 | When? | open | advisory |
        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning unread-field: cuts it off
          ^^^^^ information open-question

        Another table:
        | Q-004 | has | other | columns |
        ",
    );
}

#[test]
fn one_slip_of_a_formatter_is_one_finding() {
    check(
        "
        //- questions.md
        ## q-1
           ^^^ information open-question: Which gate: north?
        status: open gate: advisory question: Which gate: north?
        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning unread-field: joined

        ## q-2
           ^^^ information open-question
        status: open
        gate: advisory
        options: |

        1. No
           impact: low
        2. Yes
           proposed: No
           answered_at:
           ^^^^^^^^^^^^ warning unread-field: indented into the list of options
           answer:
        ",
    );
}

#[test]
fn fields_in_a_yaml_fence_are_named_as_the_cause() {
    check(
        "
        //- questions.md
        ## q-1
        ```yaml
        ^^^^^^^ error invalid-question-status: stand in a code fence
        status: open
        gate: blocking
        ```
        ",
    );
}

#[test]
fn a_cursor_without_a_status_is_reported_at_its_phase() {
    check(
        "//- state.md\n# State\n| schema | 4 |\n| phase | build |\n          ^^^^^ warning unknown-status: no status",
    );
}

#[test]
fn a_bom_hides_only_a_phase_row_on_the_first_line() {
    let project = crate::support::Project::new("");
    let codes = |text: &str| {
        project.write(
            "state.md",
            format!("\u{feff}{text}| schema | 4 |\n| status | running |\n"),
        );
        Vec::from_iter(
            project
                .findings(&[])
                .into_iter()
                .map(|finding| finding.code),
        )
    };
    assert_eq!(
        codes("| phase | build |\n"),
        ["open-question", "invalid-phase"]
    );
    assert_eq!(codes("- Phase: build\n"), ["open-question"]);
    assert_eq!(
        codes("| phase | build |\n| phase | build |\n"),
        ["open-question"]
    );
}
