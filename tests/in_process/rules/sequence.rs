//! The fields that lead out of a workspace: to its parent in a sequence, and back from a detour.

use super::{NONE, in_phase, with_row};
use crate::support::{Project, check};

/// Checks the base workspace with `rows` in its cursor, after an archived first workspace `shelf`.
#[track_caller]
fn check_after_shelf(rows: &str) {
    let shelf = "- Phase: done\n- sequence_position: 1\n- sequence_workspaces_remaining: 2";
    let rows = rows
        .lines()
        .map(|row| row.strip_prefix("        ").unwrap_or(row.trim()))
        .filter(|row| !row.is_empty());
    check(&format!(
        "//- /archive/shelf/state.md\n{shelf}\n//- state.md edit\n{}",
        Vec::from_iter(rows).join("\n")
    ));
}

#[test]
fn a_sound_sequence() {
    check_after_shelf(
        "
        + | sequence_parent | shelf |
        + | sequence_position | 2 |
        + | sequence_workspaces_remaining | 1 |
        + | sequence_role | release |
        ",
    );
    assert_eq!(with_row("sequence_position", "1").faults(&[]), NONE);
}

#[test]
fn the_position_rises_by_one_and_the_budget_falls() {
    check_after_shelf(
        "
        + | sequence_parent | shelf |
        + | sequence_position | 3 |
                                ^ error invalid-sequence: the parent's position 1
        + | sequence_workspaces_remaining | 2 |
                                            ^ error invalid-sequence: not below the parent's 2
        ",
    );
}

#[test]
fn a_first_workspace_without_a_position_counts_as_one() {
    let at = |position| {
        let project = Project::new(&format!(
            "//- state.md edit\n+ sequence_parent: shelf\n+ sequence_position: {position}"
        ));
        project.write("/archive/shelf/state.md", "- Phase: done\n");
        project.faults(&[])
    };
    assert_eq!(at(2), NONE);
    assert_eq!([at(1), at(3)], [["invalid-sequence"]; 2]);
}

#[test]
fn a_parent_needs_a_position() {
    check_after_shelf(
        "
        + | sequence_parent | shelf |
                              ^^^^^ error invalid-sequence: no `sequence_position`
        ",
    );
    check_after_shelf(
        "
        + | sequence_parent | shelf |
        + | sequence_position | none |
                                ^^^^ error invalid-sequence: no number
        ",
    );
}

#[test]
fn malformed_fields_of_a_workspace_without_a_parent() {
    for (key, values) in [
        (
            "sequence_position",
            &["0", "2", "01", "+1", "first", ""][..],
        ),
        ("sequence_workspaces_remaining", &["-1", "1.0"]),
        ("sequence_role", &["milestone"]),
    ] {
        for value in values {
            assert_eq!(
                with_row(key, value).faults(&[]),
                ["invalid-sequence"],
                "{key}: {value}"
            );
        }
    }
}

#[test]
fn the_parent_is_in_work_or_archive() {
    for parent in ["shed", "../archive/shelf"] {
        let project = Project::new(&format!(
            "//- state.md edit\n+ sequence_parent: {parent}\n+ sequence_position: 2"
        ));
        project.write(
            "/archive/shelf/state.md",
            "- Phase: done\n- sequence_position: 1\n",
        );
        assert_eq!(project.faults(&[]), ["invalid-sequence"]);
        project.run(&["--check"]).says("neither work/ nor archive/");
    }
}

#[test]
fn a_cycle_is_shown_with_its_members() {
    check(
        "
        //- /archive/shelf/state.md
        - Phase: done
        - sequence_parent: seed-swap
        - sequence_position: 1
        //- state.md edit
        + | sequence_parent | shelf |
                              ^^^^^ error invalid-sequence: seed-swap, shelf, seed-swap
        + | sequence_position | 2 |
        ",
    );
}

#[test]
fn a_cycle_further_up_is_left_to_its_members() {
    check(
        "
        //- /work/shelf/state.md
        | schema | 4 |
        | phase | frame |
        | status | running |
        | sequence_parent | shelf |
                            ^^^^^ error invalid-sequence: circle
        | sequence_position | 1 |
        //- state.md edit
        + | sequence_parent | shelf |
        + | sequence_position | 2 |
        ",
    );
}

#[test]
fn clarify_returns_to_a_later_phase() {
    let returning = |phase, to| {
        let fields =
            format!("//- state.md edit\n+ return_phase: {to}\n+ return_next_action: /rite-{to}");
        Project::new(&(in_phase(phase) + &fields)).faults(&[])
    };
    assert_eq!(returning("clarify", "Build"), NONE);
    assert_eq!(returning("build", "vet"), NONE);
    assert_eq!(returning("clarify", "spec"), ["invalid-return"]);
    assert_eq!(returning("clarify", "clarify"), ["invalid-return"]);
}

#[test]
fn the_return_fields_come_as_a_filled_pair() {
    check(
        "
        //- state.md edit
        + | return_phase | prove |
                           ^^^^^ error invalid-return: without `return_next_action`
        ",
    );
    check(
        "
        //- state.md edit
        + | return_next_action | /rite-prove |
                                 ^^^^^^^^^^^ error invalid-return: without `return_phase`
        ",
    );
    check(
        "
        //- state.md edit
        + | return_phase | porve |
                           ^^^^^ error invalid-return: did you mean `prove`?
        + | return_next_action | |
          ^^^^^^^^^^^^^^^^^^^^^^^^ error invalid-return: is empty
        ",
    );
}
