//! The quick fixes where the engine is stricter than it looks.

use crate::support::Project;

#[test]
fn each_fix_restores_the_sound_text() {
    let rows = [
        "| deleted | `old.rs` | SLICE-001 | replaced |\n",
        "| present | `src/a.rs` | SLICE-001 | holds |\n",
    ];
    let (sorted, unsorted) = (rows.concat(), [rows[1], rows[0]].concat());
    let register = "//- questions.md edit\n+\n+ | Id | Status | Gate |\n+ | - | - | - |\n+ | Q-001 | dropped | advisory |";
    let project = Project::new(&format!("//- use sealed\n{register}"));
    for (name, sound, slip) in [
        ("tasks.md", "Dependencies: none", "Dependencies: n/a"),
        (
            "tasks.md",
            "Dependencies: SLICE-001",
            "- **Dependencies:** SLICE-1",
        ),
        ("tasks.md", "## SLICE-001 Reserve", "### SLICE-001 Reserve"),
        ("tasks.md", "AC-001, AC-002", "AC-001–002"),
        ("gates.md", "- [x] G1", "* [x] G1"),
        ("gates.md", "  EVIDENCE", "EVIDENCE"),
        (
            "eng-review.md",
            "Readiness inputs SHA-256:",
            "- **Readiness inputs SHA-256:**",
        ),
        ("seal.md", "Candidate", "- Candidate"),
        (
            "touched-files.md",
            "| State | File | Slice | Reason |\n| --- |",
            "| State   | File | Slice | Reason |\n|:--|",
        ),
        (
            "touched-files.md",
            "| present | `src/a.rs`",
            "| modified | src/a.rs",
        ),
        ("touched-files.md", &sorted, &unsorted),
        (
            "questions.md",
            "| Id | Status | Gate |\n| - | - | - |\n| Q-001 |",
            "Id | Status | Gate\n- | - | -\nQ-001 |",
        ),
    ] {
        project.mends(name, sound, slip);
    }
}

#[test]
fn no_fix_refreshes_a_digest_or_ticks_a_gate() {
    let project = Project::new(
        "//- use sealed\n//- ~/src/a.rs\ny\n//- plan.md\nNew.\n//- gates.md\n- [ ] G1: held",
    );
    for (name, code) in [
        ("eng-review.md", "stale-readiness"),
        ("evidence.md", "stale-candidate"),
        ("gates.md", "unmet-gate"),
    ] {
        project.shows(name, code);
        let before = project.read(name);
        assert_eq!(project.apply_every_fix(name), before);
    }
}
