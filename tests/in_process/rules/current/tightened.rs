//! The rules for every engine, where a current one is stricter.

use super::{SILENT, any_engine, current, judge, moved_to, reports, sealed};
use crate::support::Project;

#[test]
fn every_criterion_is_declared_in_the_one_section() {
    let code = "unmapped-acceptance";
    #[rustfmt::skip]
    let stricter = [
        ("", "- [ ] **AC-004**: postage", "error on <AC-004>: AC-004 is declared outside"),
        ("", "| `AC-004` | postage |", "declared outside"),
        ("", "#### AC-004 — postage", "declared outside"),
        ("", "  1. AC-001 - again", "declared outside"),
        ("", "## Notes on the acceptance criteria", "only one heading"),
        ("", "## More acceptance criteria\n- AC-004: postage", "passes over AC-004"),
        ("", "See AC-1.", "on <AC-1>: AC-1 does not have three digits"),
        ("## Acceptance criteria", "## Acceptance criteria\n## Old\n<!--", "has no criterion"),
    ];
    judge(|| current("define"), "spec.md", code, &stricter);
    let allowed = stricter.map(|(old, new, _)| (old, new, SILENT));
    judge(|| any_engine("define"), "spec.md", code, &allowed[..4]);
    judge(|| current("temper"), "spec.md", code, &allowed[..1]);
    #[rustfmt::skip]
    judge(|| current("define"), "spec.md", code, &[
        ("", "- AC-001 is the first, as in (AC-001). HMAC-256 signs it.", SILENT),
        ("", "<!--\n- AC-004: cut\n-->\n```\n- AC-5: an example\n```", SILENT),
        ("- AC-002", "### Refusals\n- AC-002", SILENT),
    ]);
}

#[test]
fn a_manual_gates_evidence_says_something() {
    let seen = "A volunteer read the message on the shed terminal on 2026-03-05.";
    let empty = [
        (seen, "Done.", "error on <Done.>"),
        (seen, "N/A (a volunteer saw it)", "only repeats"),
        (
            seen,
            "ac 002 verified: the refusal, see above",
            "only repeats",
        ),
    ];
    judge(sealed, "gates.md", "unmet-gate", &empty);
    let telling = [(seen, "ok by Kim", SILENT), (seen, "(by Kim)", SILENT)];
    judge(sealed, "gates.md", "unmet-gate", &telling);

    let done = [(seen, "Done.", SILENT)];
    let building = || moved_to("build", sealed());
    judge(building, "gates.md", "unmet-gate", &done);
    let done = [("seen at the shed", "Done.", SILENT)];
    let older = || Project::new("//- use sealed");
    judge(older, "gates.md", "unmet-gate", &done);
}

#[test]
fn an_override_has_a_limit_and_a_reason() {
    // The budget of this optional file is 160 lines.
    #[rustfmt::skip]
    let cases = [
        ("A line.", 239, SILENT),
        ("A line.", 240, "add a line such as `Budget override: <=320 lines; <why>`"),
        ("A line.", 320, "an override allows at most 320 lines"),
        ("Budget override: <=300 lines; tables", 300, SILENT),
        ("Budget override: <=320; tables", 300, SILENT),
        ("Budget override: <=300 lines; tables", 301, "this override does not lift that"),
        ("Budget override: <=321 lines; tables", 300, "write `Budget override: <=320 lines"),
        ("Budget override: <=300 lines;", 300, "this override does not lift that"),
        ("Budget override: tables", 300, "error on <Budget override: tables>"),
    ];
    for (first_line, count, expected) in cases {
        let text = first_line.to_owned() + &"\nMore.".repeat(count - 1);
        let case = [("", &*text, expected)];
        judge(|| current("spec"), "flows.md", "over-budget", &case);
    }
    for (project, name) in [(any_engine("vet"), "flows.md"), (sealed(), "evidence.md")] {
        project.write(name, "More.\n".repeat(1000));
        reports(&project, "over-budget", SILENT);
    }
}

#[test]
fn a_misspelt_override_has_a_fix() {
    let project = current("vet");
    let lines = "More.\n".repeat(250);
    project.write("flows.md", format!("Budget override: <=300; why\n{lines}"));
    project.mends("flows.md", "Budget override:", "- **Budget Override:**");
}
