//! The phase, status and schema of `state.md`, and its repeated or misspelt fields.

use super::{NONE, in_phase};
use crate::support::{Project, check};

#[test]
fn a_misspelt_phase_gets_the_nearest_and_nothing_follows_from_it() {
    check(
        "
        //- tasks.md remove
        //- state.md edit
        - | phase | build |
        + | phase | biuld |
                    ^^^^^ error invalid-phase: did you mean `build`?
        ",
    );
}

#[test]
fn a_phase_that_the_engine_cannot_read_is_invalid() {
    for line in [
        "- **Phase:** build",
        "- Phase: build,",
        "- Phase:",
        "- Phase: `build`",
        "1. Phase: build",
        "- [x] Phase: build",
    ] {
        let project = Project::new(&format!("//- state.md\n{line}\n- Status: running"));
        assert_eq!(project.faults(&[]), ["invalid-phase"], "{line}");
    }
}

#[test]
fn the_phase_is_read_wherever_the_engine_reads_it() {
    let lines = [
        "**Phase**: build",
        "## Phase: build",
        "> phase: build",
        "---\nphase: build\n---",
        "<!-- phase: build -->",
        "+ Phase: Build (slice 2)",
        "  |PHASE|build|a third cell|",
    ];
    for line in lines {
        let project = Project::new(&format!(
            "//- tasks.md remove\n//- state.md\n{line}\nschema: 4\nstatus: running"
        ));
        assert_eq!(project.faults(&[]), ["missing-section"], "{line}");
    }
}

#[test]
fn a_phase_in_a_fence_is_none() {
    let project =
        Project::new("//- state.md\n# State\n```\n- Phase: build\n```\n- Status: running");
    project
        .run(&["--check"])
        .exits(1)
        .says("state.md:1:1")
        .says("a phase in fenced code does not count");
}

#[test]
fn the_header_of_an_earlier_table_is_taken_for_the_phase() {
    check(
        "
        //- state.md edit
          # State
        + | Phase | Finished |
          ^^^^^^^^^^^^^^^^^^^^ error invalid-phase: move the cursor above
        + | --- | --- |
        ",
    );
}

#[test]
fn the_header_of_a_later_table_is_no_field() {
    check("//- state.md edit\n+\n+ | Phase | Finished |\n+ | --- | --- |\n+ | spec | Monday |");
}

#[test]
fn an_unknown_status_is_a_warning() {
    check(
        "
        //- state.md edit
        - | status | running |
        + | status | runing |
                     ^^^^^^ warning unknown-status: did you mean `running`?
        ",
    );
}

#[test]
fn every_known_status_passes_in_any_case() {
    for status in ["Running", "blocked", "DONE", "ready", "shipped", "archived"] {
        check(&format!(
            "//- state.md edit\n- | status | running |\n+ | status | {status} |"
        ));
    }
}

#[test]
fn a_repeated_key_says_which_value_wins() {
    check(
        "
        //- state.md edit
        + - Phase: prove
          ^^^^^^^^^^^^^^ warning duplicate-field: `build` on line 7, wins
        + - Next step: /rite-prove
          ^^^^^^^^^^^^^^^^^^^^^^^^ warning duplicate-field: `next_action`
        ",
    );
}

#[test]
fn a_key_may_repeat_with_the_same_value_or_in_a_pause_or_a_fence() {
    check(
        "
        //- use table-pause
        //- state.md edit
          | gate | blocking |
        + | active_slice | SLICE-001 |
        ...
        + - Phase: Build
        + - Owner: Ada
        + - Owner: Bo
        + ~~~
        + - Phase: prove
        + ~~~
        ",
    );
}

#[test]
fn a_near_miss_is_read_as_meant() {
    check(
        "
        //- use table-pause
        //- state.md edit
        - | status | awaiting_human |
        + - **Status:** awaiting_human
          ^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning unread-field: write `- Status: awaiting_human`
        ...
        - ## Awaiting human
        + ## Awaiting Human
          ^^^^^^^^^^^^^^^^^ warning unread-field: write `## Awaiting human`
        ...
        - | question_id | q-2026-03-05-001 |
        + | question_id | `q-2026-03-05-001` |
          ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning unread-field: write `q-2026-03-05-001`
        ",
    );
}

#[test]
fn a_near_miss_yields_to_the_field_that_the_engine_reads() {
    check(
        "
        //- state.md edit
        + - **Status:** awaiting_human
          ^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning unread-field
        + 1. Status: the first slice is built
        ",
    );
}

#[test]
fn a_row_needs_its_closing_pipe() {
    check(
        "
        //- state.md edit
        - | status | running |
        + | status | running
          ^^^^^^^^^^^^^^^^^^ warning unread-field: no closing `|`
        ",
    );
}

#[test]
fn the_schema_is_a_positive_integer_up_to_four() {
    let with_schema = |value| {
        Project::new(&format!(
            "//- state.md edit\n- | schema | 4 |\n+ | schema | {value} |"
        ))
    };
    for value in ["5", "0", "-4", "v4", "4.0", "", "99999999999999999999999"] {
        assert_eq!(
            with_schema(value).faults(&[]),
            ["invalid-schema"],
            "{value}"
        );
    }
    for value in ["04", "+4", "3"] {
        assert_eq!(with_schema(value).faults(&[]), NONE, "{value}");
    }
    check(
        "//- state.md edit\n- | schema | 4 |\n+ | schema | 5 |\n             ^ error invalid-schema: upgrade",
    );
}

#[test]
fn an_old_or_absent_schema_is_a_hint_on_the_phase() {
    for schema in ["| schema | 3 |", ""] {
        check(&format!(
            "
            //- state.md edit
            - | schema | 4 |
            - | phase | build |
            + {schema}
            + | phase | build |
                        ^^^^^ hint outdated-schema: devrites-engine migrate seed-swap
            "
        ));
    }
}

#[test]
fn the_two_encodings_mix_without_a_header() {
    check("//- state.md\n* Status: running\n| Phase | build |\nSlice mode: AFK\n| schema | 4 |");
    check(&in_phase("  Build   "));
}

#[test]
fn emphasis_that_closes_after_the_first_word_leaves_the_phase_readable() {
    check("//- state.md edit\n- | phase | build |\n+ - **Phase: build (slice 2)**");
}
