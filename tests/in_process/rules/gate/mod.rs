//! The rules that predict the engine's gate.

mod acceptance;
mod approval;
mod artifacts;
mod fixes;
mod ledger;
mod manifest;
mod readiness;
mod seal;
mod tasks;

use super::{NONE, in_phase};
use crate::support::{Project, check_with};

/// The messages of the findings with `code` that fail `--gate`.
#[track_caller]
fn blockers(project: &Project, code: &str) -> Vec<String> {
    let findings = project.findings(&["--gate"]).into_iter();
    findings
        .filter(|found| found.code == code && found.severity == "error")
        .map(|found| found.message)
        .collect()
}

/// Asserts that the rule `code` blocks once, and that its message has `cause`.
#[track_caller]
fn blocks(project: &Project, code: &str, cause: &str) {
    let messages = blockers(project, code);
    assert!(
        matches!(&messages[..], [only] if only.contains(cause)),
        "not just {cause:?}: {messages:#?}"
    );
}

#[track_caller]
fn passes(project: &Project, code: &str) {
    assert_eq!(blockers(project, code), NONE);
}

/// The project of `fixture`, with the one `old` in the file `name` replaced.
#[track_caller]
fn replaced(fixture: &str, name: &str, old: &str, new: &str) -> Project {
    let project = Project::new(fixture);
    project.replace(name, old, new);
    project
}

#[test]
fn independent_causes_are_reported_together() {
    check_with(
        &["--gate"],
        "
        //- architecture.md remove
        //- ignore stale-readiness
        //- state.md edit
        - | phase | build |
        + | phase | build |
                    ^^^^^ error missing-artifact: architecture.md
        //- spec.md edit
          ## Acceptance criteria
        + - AC-004: Holds are listed.
            ^^^^^^ error unmapped-acceptance: tasks.md
            ^^^^^^ error unmapped-acceptance: test-plan.md
        //- tasks.md edit
        - Dependencies: none
        + Dependencies: n/a
                        ^^^ error task-graph
        //- gates.md edit
        + ABANDON: AC-003 moved
                   ^^^^^^ error invalid-gate
        //- questions.md edit
        + ## q-7
             ^^^ error open-question
        + status: open
        + gate: validating
        ",
    );
}

#[test]
fn a_released_bullet_workspace_is_judged_only_under_the_gate() {
    let changes = "//- gates.md remove\n//- tasks.md\n## Slice 1: reserve\nAC-001, AC-002, AC-003";
    let project = Project::new(&format!("//- use bullets\n{changes}"));
    assert_eq!(project.faults(&[]), NONE);
    assert_eq!(
        project.faults(&["--gate"]),
        ["stale-readiness", "missing-artifact", "task-graph"]
    );
    project.replace("state.md", "- Status:", "- schema: 4\n- Status:");
    assert_eq!(
        project.faults(&[]),
        ["stale-readiness", "missing-artifact", "task-graph"]
    );
}

#[test]
fn each_check_starts_with_its_phase() {
    let broken = "\
//- tasks.md
No slices, AC-001, AC-002.
//- test-plan.md
AC-001, AC-002.
//- gates.md
- [ ] G1: unmet
ABANDON: G9 unknown
//- evidence.md
None yet.
//- touched-files.md
None yet.";
    let codes = |phase| {
        let mut codes = Project::new(&(in_phase(phase) + broken)).faults(&[]);
        codes.sort();
        codes.dedup();
        codes
    };
    let mut expected = Vec::new();
    for (phases, added) in [
        (&["frame", "spec", "clarify", "temper"][..], &[][..]),
        (&["define", "plan"], &["task-graph", "unmapped-acceptance"]),
        (
            &["vet", "build", "converge"],
            &["invalid-gate", "stale-readiness"],
        ),
        (&["prove", "polish", "review"], &["unmet-gate"]),
        (
            &["seal", "ship"],
            &["invalid-manifest", "missing-artifact", "stale-candidate"],
        ),
    ] {
        expected.extend(added.iter().copied());
        expected.sort_unstable();
        phases
            .iter()
            .for_each(|phase| assert_eq!(codes(phase), expected, "{phase}"));
    }
}
