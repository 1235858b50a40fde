//! Slices, criteria and gates that the engine passes over, and a byte order mark in `ACTIVE`.

use super::NONE;
use crate::support::Project;

/// The base project with `lines` at the end of the file called `name`. Its review is not under
/// test.
fn with_lines(name: &str, lines: &str) -> Project {
    let project = Project::new(
        "//- /lsp.toml\n[rules]\nstale-readiness = 'off'\nuntraced-acceptance = 'off'",
    );
    project.write(name, format!("{}{lines}\n", project.read(name)));
    project
}

#[track_caller]
fn has_one(project: &Project, code: &str, message: &str) {
    assert_eq!(project.faults(&["--gate"]), [code], "{message}");
    project
        .run(&["--check", "--format", "concise"])
        .says(message);
}

#[test]
fn a_slice_that_the_engine_passes_over_is_reported_and_still_defined() {
    for (header, message) in [
        ("### SLICE-003 List", "write `## SLICE-003 List`"),
        ("##SLICE-003 List", "write `## SLICE-003 List`"),
        ("## ✅ SLICE-003 List", "write `## SLICE-003 List ✅`"),
        ("## [SLICE-003] List", "write `## SLICE-003 List`"),
        ("## **SLICE-003: List**", "write `## SLICE-003: List`"),
        ("**SLICE-003** List", "write `## SLICE-003 List`"),
        ("## 3. SLICE-003 List", "write `## SLICE-003 List`"),
        ("## Task SLICE-003 List", "write `## SLICE-003 List`"),
        ("## Slice 3 List", "write `## SLICE-003 List`"),
        ("##\u{a0}SLICE-003 List", "no-break space"),
        ("## \u{a0}SLICE-003 List", "no-break space"),
    ] {
        let project = with_lines("tasks.md", &format!("{header}\nDependencies: SLICE-001"));
        project.write("brief.md", "SLICE-003 comes last.\n");
        has_one(&project, "unread-field", message);
    }
}

#[test]
fn headings_about_a_slice_are_no_near_misses() {
    for lines in [
        "### SLICE-002 notes",
        "## Slice 2 in short\nGoal: Lapse.",
        "## Slice index",
        "### Slice 3 may follow next year",
        "```\n### SLICE-003 An example\n```",
        "<!--\n### SLICE-003 A template\n-->",
    ] {
        assert_eq!(
            with_lines("tasks.md", lines).faults(&["--gate"]),
            NONE,
            "{lines}"
        );
    }
}

#[test]
fn a_near_miss_that_blocks_is_named_once_by_its_gate_rule() {
    for (name, lines) in [
        (
            "tasks.md",
            "## ✅ SLICE-003 List\nDependencies: none\n## SLICE-004 Sort\nDependencies: SLICE-003",
        ),
        // The engine gives the field to SLICE-003, which then depends on itself.
        (
            "tasks.md",
            "## SLICE-003 List\n### SLICE-004 Sort\nDependencies: SLICE-003",
        ),
    ] {
        has_one(
            &with_lines(name, lines),
            "task-graph",
            "does not read this as a slice",
        );
    }
    for (lines, message) in [
        (
            "* [ ] G1: held\n  EVIDENCE: pending",
            "write `- [ ] G1: held`",
        ),
        ("- [~] G1: held\n  EVIDENCE: pending", "it knows no `[~]`"),
        (
            "- [ ] **G1:** held\n  EVIDENCE: pending",
            "must follow; write `- [ ] G1: held`",
        ),
        (
            "- [ ] **G1**: held\nABANDON: G1 cut",
            "takes the emphasis for part of the id",
        ),
    ] {
        has_one(&with_lines("gates.md", lines), "invalid-gate", message);
    }
}

#[test]
fn a_gate_that_the_engine_passes_over() {
    for line in [
        "* [ ] G1: held",
        "1. [ ] G1: held",
        "-[ ] G1: held",
        "- [ ] G1:held",
        "- [ ] G1 — held",
        "- [ ] G1：held",
        "- [ ] **G1:** held",
        "- [ ]\u{a0}G1: held",
        "- [ ] G1:\u{a0}held",
    ] {
        has_one(
            &with_lines("gates.md", line),
            "unread-field",
            "write `- [ ] G1: held`",
        );
    }
    has_one(
        &with_lines("gates.md", "- [~] G1: held"),
        "unread-field",
        "it knows no `[~]`",
    );
    for prose in [
        "- [ ] **G1**: the engine reads this one",
        "- [ ] ask the committee: soon",
        "- [ ] https://example.org",
        "* [x] AC-002 was read aloud",
        "- [1] Note: a footnote",
        "- [x](brief.md): a link",
    ] {
        assert_eq!(
            with_lines("gates.md", prose).faults(&["--gate"]),
            NONE,
            "{prose}"
        );
    }
}

#[test]
fn criteria_that_the_engine_passes_over() {
    for heading in [
        "## Acceptance criteria",
        "## Acceptance criteria (round 2)",
        "### More acceptance criteria",
    ] {
        let project = with_lines(
            "spec.md",
            &format!("{heading}\n- [ ] AC-004: Holds are listed."),
        );
        has_one(&project, "unread-field", "so it passes over AC-004");
    }
    for heading in [
        "### Acceptance criteria",
        "## ✅ Acceptance Criteria:",
        "## Acceptance\u{a0}criteria",
    ] {
        let project = with_lines("spec.md", "");
        project.replace("spec.md", "## Acceptance criteria", heading);
        has_one(
            &project,
            "unread-field",
            "passes over AC-001, AC-002, AC-003",
        );
    }
    for id in ["_AC-003_", "AC‑003"] {
        let project = with_lines("spec.md", "");
        project.replace("spec.md", "AC-003", id);
        has_one(&project, "unread-field", "write `AC-003`");
    }
    for lines in [
        "## Acceptance criteria\n- AC-001 is the most urgent.",
        "## Retired acceptance criteria\n- AC-004: Holds are listed.",
        "## Acceptance criteria\nNone.\n## Later\n- AC-004: Holds are listed.",
        "```\n## Acceptance criteria\n- AC-004: An example.\n```",
    ] {
        assert_eq!(
            with_lines("spec.md", lines).faults(&["--gate"]),
            NONE,
            "{lines}"
        );
    }
}

#[test]
fn each_fix_gives_a_line_that_the_engine_reads() {
    let project = Project::new(
        "
        //- gates.md edit
        + - [ ] G1: held
        //- /specs/shelf/spec.md
        ### Requirement: Holds lapse
        A hold SHALL end.
        #### Scenario: old
        - AC-003: WHEN it is old THEN it ends
        ",
    );
    for (name, sound, slip) in [
        ("tasks.md", "## SLICE-002 Let", "### SLICE-002 Let"),
        ("gates.md", "- [ ] G1: held", "* [ ] **G1:** held"),
        (
            "spec.md",
            "## Acceptance criteria",
            "### Acceptance Criteria:",
        ),
        ("spec.md", "- AC-003:", "- __AC-003__:"),
        (
            "/specs/shelf/spec.md",
            "### Requirement: Holds",
            "##Requirement：Holds",
        ),
    ] {
        project.mends(name, sound, slip);
    }
}

#[test]
fn a_byte_order_mark_in_active_is_reported_with_the_way_to_remove_it() {
    let project = Project::new("");
    project.write("/ACTIVE", "\u{feff}seed-swap\n");
    has_one(&project, "unread-field", "without a BOM");
    assert_eq!(
        project.run(&["status", "--format", "json"]).json()["active"],
        "seed-swap"
    );
}

#[test]
fn a_blocker_with_another_cause_does_not_silence_a_line_that_is_passed_over() {
    let project = with_lines("tasks.md", &"More.\n".repeat(2000));
    let tasks = project.read("tasks.md");
    project.write("tasks.md", format!("### SLICE-003 List holds\n{tasks}"));
    assert_eq!(project.faults(&["--gate"]), ["over-budget", "unread-field"]);
}
