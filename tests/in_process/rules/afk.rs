//! The AFK counter, and the `AFK` file.

use super::{NONE, with_row};
use crate::support::{Project, check};

#[test]
fn the_counter_is_all_digits_and_fits_63_bits() {
    for value in [
        "-1",
        "+3",
        "three",
        "2.5",
        "",
        "3 of 5",
        "`3`",
        "٣",
        "9223372036854775808",
    ] {
        assert_eq!(
            with_row("afk_slices_remaining", value).faults(&[]),
            ["invalid-afk-counter"],
            "{value}"
        );
    }
    for value in ["3", "007", "9223372036854775807", "none"] {
        assert_eq!(
            with_row("afk_slices_remaining", value).faults(&[]),
            NONE,
            "{value}"
        );
    }
}

#[test]
fn none_is_malformed_only_in_the_active_workspace_while_afk_is_on() {
    check(
        "
        //- /AFK
        //- use bullets
        //- state.md edit
        - - AFK slices remaining: 3
        + - AFK slices remaining: none
                                  ^^^^ error invalid-afk-counter: while AFK is on
        //- /work/compost/state.md
        | schema | 4 |
        | phase | frame |
        | status | running |
        | afk_slices_remaining | none |
        ",
    );
}

#[test]
fn a_spent_counter_is_information() {
    check(
        "
        //- /AFK
        max_slices: 1
        //- state.md edit
          | schema | 4 |
        + | afk_slices_remaining | 0 |
                                   ^ information afk-exhausted
        ",
    );
}

#[test]
fn a_counter_of_zero_that_stops_nothing_is_not_spent() {
    let at_zero = "//- state.md edit\n  | schema | 4 |\n+ | afk_slices_remaining | 0 |";
    for rest in [
        "",
        "\n//- /AFK\nmode: autocomplete",
        "\n...\n+ - [x] SLICE-002 built\n//- /AFK\nmax_slices: 1",
        "\n- | phase | build |\n+ | phase | converge |\n//- /AFK\nmax_slices: 1",
    ] {
        check(&format!("{at_zero}{rest}"));
    }
}

#[test]
fn a_sound_file_with_every_key() {
    check(
        r#"
        //- /AFK
        # overnight
        max_slices: 0   # per workspace
        Max_Agents: 8
        max_minutes: 90.5
        max_review_queue: 3
        max_tokens: 2000000
        max_cost_usd: 12.50

        notify: 'echo "$DEVRITES_QID: #1"
          | mail -s paused: now'
        allow_gates: [advisory, "Validating"]
        continue_sequence: true
        max_workspaces: 2
        max_parallel: 10
        mode: autocomplete
        expires_at: 2026-03-06T06:00:00Z
        "#,
    );
    check("//- /AFK\n---\nallow_gates:\n  - advisory\n  - validating\nnotify: |\n  say: paused");
}

#[test]
fn a_value_has_its_type_and_range() {
    check(
        "
        //- /AFK
        max_slices: -2
                    ^^ error invalid-afk-config: 0 or more
        max_parallel: 0
                      ^ error invalid-afk-config: 1 or more
        max_workspaces: 1.5
                        ^^^ error invalid-afk-config
        max_minutes: an hour # or so
                     ^^^^^^^ error invalid-afk-config
        continue_sequence: yes
                           ^^^ error invalid-afk-config: true or false
        allow_gates: [advisory, urgent]
                                ^^^^^^ error invalid-afk-config
        max_tokens:
        ^^^^^^^^^^ error invalid-afk-config: has no value
        ",
    );
}

#[test]
fn a_repeated_key_is_an_error_and_an_unknown_one_a_warning() {
    check(
        "
        //- /AFK
        max_slices: 4
        max_slices: 4
                    ^ error invalid-afk-config: set twice
        max_slice: 2
        ^^^^^^^^^ warning invalid-afk-config: did you mean `max_slices`?
        ",
    );
}

#[test]
fn a_limit_without_a_colon_sets_nothing() {
    assert_eq!(
        Project::new("//- /AFK\nmax_slices = 4")
            .run(&["--check"])
            .exits(1)
            .says("no colon")
            .stderr,
        ""
    );
}

#[test]
fn a_script_may_hold_a_key_and_a_cost_may_start_with_its_point() {
    check("//- /AFK\nnotify: |\n  mode: loud\n  echo hi\nmax_cost_usd: .5");
}
