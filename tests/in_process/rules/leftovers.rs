//! What no engine checks: slices, markers and placeholders that were left behind.

use super::in_phase;
use super::table::{SILENT, judge};
use crate::support::Project;

fn at(phase: &'static str) -> impl Fn() -> Project {
    move || Project::new(&in_phase(phase))
}

#[test]
fn no_slice_is_unticked_once_building_is_over() {
    let fees = "- [ ] SLICE-003: fees";
    #[rustfmt::skip]
    judge(at("prove"), "state.md", "unbuilt-slice", &[
        ("", fees, "warning on <- [ ] SLICE-003: fees>"),
        ("", "* [ ] Slice 3 fees", "slice 3 is not ticked"),
        ("", "- [x] SLICE-003: fees", SILENT),
        ("", "- [ ] SLICE-003: Deferred to kiln-fees\n- [ ] SLICE-004 superseded", SILENT),
        ("", "- Later\n  - [ ] SLICE-003\n- [ ] Demo SLICE-003\n- [ ] Slices 3", SILENT),
        ("", "```\n- [ ] SLICE-003\n```\n<!--\n- [ ] SLICE-003\n-->", SILENT),
    ]);
    let building = [("", fees, SILENT)];
    judge(at("converge"), "state.md", "unbuilt-slice", &building);
}

#[test]
fn the_cursor_names_only_slices_of_the_plan() {
    let active = "| SLICE-002 |";
    #[rustfmt::skip]
    judge(at("build"), "state.md", "unknown-slice", &[
        (active, "| SLICE-009 |", "warning on <SLICE-009>: tasks.md has no slice"),
        (active, "| SLICE-9 |", "on <SLICE-9>"),
        (active, "| 9 — fees |", "on <9>"),
        (active, "| SLICE-2 |", SILENT),
        (active, "| 2 — fees |", SILENT),
        (active, "| 9 |", SILENT),
        (active, "| none |", SILENT),
        (active, "| shelf/SLICE-009 |", SILENT),
        ("", "- blocking_slices: [SLICE-001, SLICE-009]", "on <SLICE-009>"),
    ]);
    let early = [(active, "| SLICE-009 |", SILENT)];
    judge(at("vet"), "state.md", "unknown-slice", &early);
}

#[test]
fn no_marker_outlives_clarify() {
    let (code, marker) = ("open-marker", "Capped [NEEDS CLARIFICATION: at what?].");
    #[rustfmt::skip]
    judge(at("temper"), "plan.md", code, &[
        ("", marker, "warning on <[NEEDS CLARIFICATION: at what?]>"),
        ("", "`[NEEDS DECISION: q-9]`", "on <[NEEDS DECISION: q-9]>"),
        ("", "[NEEDS CLARIFICATION: wrapped\nover lines]", "still marked as open"),
        ("", "- [x] No [NEEDS CLARIFICATION] is left", SILENT),
        ("", "[NEEDS CLARIFICATION: ...] [NEEDS DECISION: <id>] [needs decision: q-9]", SILENT),
        ("", "<!-- [NEEDS DECISION: q-9] -->\n```\n[NEEDS DECISION: q-9]\n```", SILENT),
    ]);
    judge(at("clarify"), "spec.md", code, &[("", marker, SILENT)]);
    judge(at("build"), "decisions.md", code, &[("", marker, SILENT)]);
}

#[test]
fn a_decision_marker_goes_with_the_answer() {
    #[rustfmt::skip]
    judge(at("spec"), "spec.md", "open-marker", &[
        ("", "[NEEDS DECISION: q-2026-03-02-001]", "is already answered"),
        ("", "[NEEDS DECISION: q-9]", "questions.md has no question q-9"),
        ("", "[NEEDS DECISION: `q-2026-03-04-001`, on names]", SILENT),
    ]);
    let project = Project::new("//- spec.md edit\n+ [NEEDS DECISION: q-2026-03-04-001]");
    let outcome = project.run(&["resolve", "q-2026-03-04-001", "No"]).exits(0);
    outcome.says("Line 14 of spec.md still has [NEEDS DECISION: q-2026-03-04-001]");
    let project = Project::new("//- spec.md edit\n+ [NEEDS DECISION: q-2026-03-04-002]");
    let outcome = project.run(&["resolve", "q-2026-03-04-001", "No"]).exits(0);
    outcome.never_says("NEEDS DECISION");
}

#[test]
fn no_value_is_still_a_placeholder() {
    let (code, goal) = ("unfilled-placeholder", "Goal: <one capability>");
    #[rustfmt::skip]
    judge(at("plan"), "tasks.md", code, &[
        ("", goal, "warning on <<one capability>>"),
        ("", "| AC-001 | <test> |", "on <<test>>"),
        ("", "- [ ] AC-001: <what holds>.", "on <<what holds>>"),
        ("", "### <title of the slice>", "on <<title of the slice>>"),
        ("", "Returns Vec<u8>\nRun book <slot>\nTBD\n<a> or <b>", SILENT),
        ("", "<details>\n</details>\n<br/>\n<img src=x>\n<output>", SILENT),
        ("", "<https://example.org>\n<kim@example.org>\n<!-- a note -->", SILENT),
        ("", "Goal: `<one>`\n| `a | <b c> | d` |\n```\n<one>\n```", SILENT),
    ]);
    judge(at("define"), "tasks.md", code, &[("", goal, SILENT)]);
    judge(at("plan"), "questions.md", code, &[("", goal, SILENT)]);
}
