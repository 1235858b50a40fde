//! Ids that are defined twice or not at all, and links that lead nowhere.

#[cfg(unix)]
use super::NONE;
use super::in_phase;
use crate::support::{Project, check, check_with};

#[test]
fn a_second_definition_is_a_warning_even_under_the_gate() {
    check_with(
        &["--gate"],
        "
        //- ignore stale-readiness
        //- spec.md edit
        + - [x] AC-001: Again.
                ^^^^^^ warning duplicate-id
        + - REQ-002 : Again.
            ^^^^^^^ warning duplicate-id
        //- drift.md
        ## DRIFT-001 The shed moved
        ### DRIFT-001 — It moved again
            ^^^^^^^^^ warning duplicate-id
        //- browser-evidence.md
        | EVID-001 | a screenshot |
        //- evidence.md
        | EVID-002 | a run |
        | EVID-002 | another |
          ^^^^^^^^ warning duplicate-id
        ",
    );
}

#[test]
fn references_summaries_and_examples_define_nothing_twice() {
    check(
        "
        //- ignore stale-readiness
        //- decisions.md
        | DEC-001 | Seven days |
        | DEC-002 | No job |
        ## DEC-001 Seven days
        - DEC-001 is why holds span a Saturday.
        ```
        ## DEC-001 An example
        ```
        //- tasks.md edit
        + ## Slice index
        + | SLICE-001 | built |
        + | SLICE-001 | reviewed |
        //- traceability.md edit
        + | AC-001 | REQ-001 | SLICE-001 | a second test |
        ",
    );
}

#[test]
fn a_repeated_slice_is_left_to_the_task_graph_once_that_applies() {
    let faults = |phase| {
        Project::new(&(in_phase(phase) + "//- tasks.md edit\n+ ## SLICE-001 Again")).faults(&[])
    };
    assert_eq!(
        [faults("spec"), faults("define")],
        [["duplicate-id"], ["task-graph"]]
    );
}

#[test]
fn an_undefined_id_is_reported_once_in_a_file() {
    check(
        "
        //- brief.md
        🌱 See REQ-009, REQ-009 and DEC-003.
              ^^^^^^^ warning undefined-id: spec.md defines no requirement REQ-009
                                   ^^^^^^^ warning undefined-id
        AC-001–AC-004 and SLICE-001/003 too.
               ^^^^^^ warning undefined-id
                                    ^^^ warning undefined-id: SLICE-003
        ",
    );
}

#[test]
fn look_alikes_examples_and_absent_owners_raise_no_alarm() {
    check(
        "
        //- brief.md
        OPS-DEC-012, RFC-0042, UTF-16, MAC-009, AC-0009, AC-9, [AC4], ac-009 and REQ-009x.
        Another workspace has shelf/SLICE-009, and DEC-009.md is a file. AC-001 to 200 users.
        No file defines DRIFT-001, EVID-001 or EDGE-001.
        <!-- AC-009 -->
        ~~~
        AC-009
        ~~~
        ",
    );
}

#[test]
fn a_link_that_leads_nowhere() {
    check(
        r#"
        //- README.md
        [brief](breif.md), ![map](visual/map.png "The shed")
                ^^^^^^^^ warning broken-link
                                  ^^^^^^^^^^^^^^ warning broken-link
        //- /specs/shelf/spec.md
        See [the bench](../bench/spec.md#seats).
                        ^^^^^^^^^^^^^^^^^^^^^^ warning broken-link
        "#,
    );
}

#[test]
fn links_that_hold_or_cannot_be_judged() {
    check(
        "
        //- visual/café.png
        //- /specs/bench/spec.md
        Seats.
        //- /specs/shelf/spec.md
        [a](../bench/spec.md) [b](../bench) [c](../../../src/gone.rs)
        //- README.md
        [a](./brief.md#why) [b](visual/caf%C3%A9.png) [c](<visual/café.png>) [d](visual/) [e](#top)
        [f](https://example.org/x.md) [g](mailto:a@example.org) [h](../../../src/gone.rs) [i](/gone.md)
        [not written yet](evidence.md) `[j](gone.md)` <!-- [k](gone.md) --> handlers[0](event)
        ```
        [l](gone.md)
        ```
        ",
    );
}

#[cfg(unix)]
#[test]
fn what_lies_behind_a_symbolic_link_is_not_looked_at() {
    let project = Project::new(
        "//- ~/docs/a.md\n//- docs link ../../../docs\n//- README.md\n[a](docs/gone.md)",
    );
    assert_eq!(project.faults(&[]), NONE);
}

#[test]
fn history_may_name_what_has_gone() {
    check(
        "
        //- ignore stale-readiness
        //- drift.md
        AC-009 is retired.
        //- decisions.md edit
        + - DEC-003: SLICE-009 is cut.
        //- spec.md edit
        + ## Non-goals
        + ### Cut in March
        + Waiting lists, once REQ-009.
        + ## Risks
        + So is REQ-009.
                ^^^^^^^ warning undefined-id
        ",
    );
}

#[test]
fn an_id_of_any_ancestor_is_defined() {
    check(
        "
        //- /archive/bench/state.md
        - Phase: done
        //- /archive/bench/decisions.md
        - DEC-007: Oak.
        //- /archive/shelf/state.md
        - Phase: done
        - sequence_parent: bench
        - sequence_position: 2
        //- /archive/shelf/spec.md
        - AC-008: Packets are listed. See AC-009.
        //- /archive/stranger/spec.md
        - AC-009: No ancestor.
        //- state.md edit
        + | sequence_parent | shelf |
        + | sequence_position | 3 |
        //- brief.md
        DEC-007 and AC-008 hold, unlike AC-009.
                                        ^^^^^^ warning undefined-id
        ",
    );
}
