//! What no engine checks: verdicts, and what is traced to them.

use super::table::{SILENT, judge, moved_to, reports};
use crate::support::Project;

const GO: &str = "Verdict: GO";

/// The example of a sound seal, moved to `phase`.
fn at(phase: &'static str) -> impl Fn() -> Project {
    move || moved_to(phase, Project::example("current"))
}

/// The same, with one more edit.
fn with(phase: &'static str, name: &str, old: &str, new: &str) -> Project {
    let project = at(phase)();
    project.replace(name, old, new);
    project
}

#[test]
fn a_go_has_no_unproven_criterion_and_no_blocker() {
    let (ticked, none) = ("- [x] AC-002: EVID-002", "- none");
    #[rustfmt::skip]
    judge(at("seal"), "seal.md", "contradicted-seal", &[
        (ticked, "- [ ] AC-002: no test yet", "warning on <- [ ] AC-002: no test yet>"),
        (ticked, "- AC-002: EVID-002", SILENT),
        (ticked, "- AC-001 through AC-002\n<!--\n- [ ] AC-002\n-->", SILENT),
        (ticked, "", "on <GO>: the verdict is GO, but the seal says nothing of AC-002"),
        (ticked, "```\nAC-002\n```", "says nothing of AC-002"),
        ("- [x] AC-001: EVID-001\n- [x] AC-002: EVID-002", "All are proven.", SILENT),
        (none, "* The printer jams", "on <* The printer jams>"),
        (none, "-\u{a0}The printer jams", "this blocker is still listed"),
        (none, "- Notice is unread", "this blocker is still listed"),
        (none, "- No blockers\n  - a detail\n- [x] jam\n- ~~jam~~\n- **Resolved:** jam\n- N/A", SILENT),
        ("## Blockers\n- none", "## Blockers / Follow-ups\n- Tidy up\n- [ ] Later", SILENT),
    ]);
}

#[test]
fn a_blockers_line_and_its_bullets_contradict_a_go_up_to_the_follow_ups() {
    let line = "Blockers: none";
    let section = "## Blockers / Follow-ups\nBlockers: none\nFollow-ups:\n- Tidy up";
    #[rustfmt::skip]
    judge(|| with("seal", "seal.md", "## Blockers\n- none", section), "seal.md", "contradicted-seal", &[
        (line, "Blockers: - the printer jams", "on <Blockers: - the printer jams>"),
        (line, "**Blockers:** the printer jams", "this blocker is still listed"),
        (line, "Blockers:\n\n- It jams\n  - on Mondays", "on <- It jams>"),
        (line, "Blockers:\n  - resolved: ink\n  - Printer: jams", "on <- Printer: jams>"),
        (line, "- Blockers:\n  - It jams\n- Risk: low", "on <- It jams>"),
        (line, "Blockers: None.", SILENT),
        (line, "Blockers: 0", SILENT),
        (line, "Blockers: —", SILENT),
        (line, "Blockers:\n- none", SILENT),
        (line, "Blockers: none\nNotes:\n- Ink is low", SILENT),
        (line, "Blockers: none\n### Notes\n- Ink is low", SILENT),
        (line, "Blockers: none\n- **Follow-ups:** ink\n- Paper", SILENT),
        (line, "```\nBlockers: it jams\n```", SILENT),
    ]);
}

#[test]
fn only_a_go_from_seal_on_can_be_contradicted() {
    let blocked = |phase| with(phase, "seal.md", "- none", "- The printer jams");
    #[rustfmt::skip]
    judge(|| blocked("seal"), "seal.md", "contradicted-seal", &[
        (GO, "> **Verdict:** `go`, with thanks", "still listed"),
        (GO, "| Verdict | **GO** |", "still listed"),
        (GO, "## Verdict: GO", "still listed"),
        (GO, "Verdict: NO-GO", SILENT),
        (GO, "Verdict: GO / NO-GO", SILENT),
        (GO, "Verdict: GOOD", SILENT),
        (GO, "Verdict: pending\nVerdict: GO", SILENT),
        (GO, "```\nVerdict: GO\n```", SILENT),
    ]);
    reports(&blocked("review"), "contradicted-seal", SILENT);
}

#[test]
fn the_phase_does_not_move_past_a_review_that_said_no() {
    let code = "adverse-verdict";
    #[rustfmt::skip]
    let reviews = [
        ("seal.md", "GO", "NO-GO", "seal", "ship"),
        ("seal.md", "GO", "no go", "build", "done"),
        ("eng-review.md", "READY", "NEEDS REPLAN", "vet", "build"),
        ("decision-coverage.md", "CLEAR", "needs answers", "clarify", "temper"),
    ];
    for (name, yes, no, before, after) in reviews {
        judge(at(before), name, code, &[(yes, no, SILENT)]);
        let expected = format!("warning on <{no}>");
        judge(at(after), name, code, &[(yes, no, &expected)]);
    }
    let history = [("", "- First pass: NEEDS REPLAN", SILENT)];
    judge(at("build"), "eng-review.md", code, &history);
    let refused = || with("build", "eng-review.md", "READY", "NEEDS REPLAN");
    #[rustfmt::skip]
    judge(refused, "state.md", code, &[
        ("running", "blocked", SILENT),
        ("running", "awaiting_human", SILENT),
        ("running |", "running |\n| return_phase | prove |", SILENT),
        ("running |", "running |\n| return_phase | none |", "NEEDS REPLAN"),
    ]);
}

#[test]
fn each_criterion_is_in_the_matrix() {
    let code = "untraced-acceptance";
    let untraced = "warning on <AC-002>: AC-002 is not named in traceability.md";
    let rows = "AC-001 | REQ-001 | SLICE-001 | EVID-001 |\n| AC-002";
    #[rustfmt::skip]
    judge(at("plan"), "traceability.md", code, &[
        (rows, "AC-001", untraced),
        (rows, "AC-001 <!-- AC-002 -->", untraced),
        (rows, "AC-001–AC-002", SILENT),
        (rows, "`AC-001` to `AC-003`", SILENT),
        (rows, "AC-001..AC-003", SILENT),
        (rows, "AC-001/002", SILENT),
        (rows, "all", SILENT),
    ]);
    let early = [(rows, "AC-001", SILENT)];
    judge(at("define"), "traceability.md", code, &early);
    let unmapped = [("- AC-002", "- AC-003: Postage.\n- AC-002", SILENT)];
    judge(at("plan"), "spec.md", code, &unmapped);
}

#[test]
fn each_criterion_has_a_gate_and_evidence() {
    let code = "untraced-acceptance";
    #[rustfmt::skip]
    judge(at("build"), "gates.md", code, &[
        ("AC-002:", "G2:", "information on <AC-002>: AC-002 is not named in gates.md"),
        ("AC-002:", "G2: (AC-002)", SILENT),
    ]);
    let unproven = |phase| {
        let project = with(phase, "evidence.md", "AC-002", "the rest");
        project.replace("traceability.md", "EVID-002", "EVID-009");
        project
    };
    reports(&unproven("prove"), code, SILENT);
    reports(&unproven("polish"), code, "is not named in evidence.md");
    let tied = [("EVID-009", "EVID-002", SILENT)];
    judge(|| unproven("polish"), "traceability.md", code, &tied);
    let seen = [("", "AC-002 was seen.", SILENT)];
    judge(|| unproven("polish"), "browser-evidence.md", code, &seen);
}

#[test]
fn each_piece_of_evidence_is_in_the_matrix() {
    let code = "untraced-evidence";
    let (load_test, untraced) = ("### EVID-003 Load test", "information on <EVID-003>");
    for name in ["evidence.md", "browser-evidence.md"] {
        judge(at("polish"), name, code, &[("", load_test, untraced)]);
    }
    judge(at("prove"), "evidence.md", code, &[("", load_test, SILENT)]);
    let with_third = || with("polish", "evidence.md", "# Evidence", load_test);
    #[rustfmt::skip]
    judge(with_third, "traceability.md", code, &[
        ("", "| none | | | EVID-003 historical |", SILENT),
        ("EVID-002", "EVID-002-EVID-004", SILENT),
        ("EVID-001 |\n| AC-002 | REQ-001 | SLICE-001 | EVID-002", "", SILENT),
    ]);
}
