//! What newer engines write or accept is no fault.

use super::{NONE, in_phase, with_row};
use crate::support::Project;

const GATES: &str = ".devrites/work/seed-swap/gates.md";

/// The severity and code of each finding in the file or folder at `path`, under `--gate`.
fn gate_findings(project: &Project, path: &str) -> Vec<String> {
    let mut found = Vec::new();
    for finding in project.findings(&["--gate", path]) {
        found.push(format!("{} {}", finding.severity, finding.code));
    }
    found
}

#[test]
fn their_large_files_are_no_strays() {
    let project = Project::new("//- use base");
    let large = "{}\n".repeat(30_000);
    for name in [
        "devex.md",
        "dispatch.json",
        "readiness-inputs.json",
        "diff-scope-baseline.json",
        "tree-baseline.json",
        "references/gates/AC-001/run.log",
        "/.sequence-staging/next/state.md",
    ] {
        project.write(name, &large);
    }
    assert_eq!(project.faults(&["--gate"]), NONE);
    project.write("roadmap.md", &large);
    assert_eq!(project.faults(&["--gate"]), ["stray-file"]);
}

#[test]
fn a_successor_that_was_just_opened_is_unready_and_not_broken() {
    let project = Project::new("//- use base");
    let cursor = "| phase | spec |\n| status | running |\n| schema | 4 |\n";
    let link = "| sequence_parent | seed-swap |\n| sequence_position | 2 |\n";
    project.write("/work/next/brief.md", "Lend tools too.\n");
    project.write("/work/next/state.md", format!("{cursor}{link}"));
    project.run(&["--check"]).exits(0);
    let findings = project.findings(&["--gate", ".devrites/work/next"]);
    assert_eq!(findings.len(), 1, "{findings:#?}");
    assert!(findings[0].message.contains("spec.md (absent)"));

    project.write("/work/next/state.md", cursor);
    assert!(project.faults(&[]).contains(&"missing-section".into()));
}

#[test]
fn a_remaining_count_above_the_parents_is_only_a_warning() {
    for (count, expected) in [
        (2, "error invalid-sequence"),
        (3, "warning invalid-sequence"),
    ] {
        let project = Project::new(&format!(
            "//- /archive/shelf/state.md\n- Phase: done\n- sequence_workspaces_remaining: 2\n\
             //- state.md edit\n+ | sequence_parent | shelf |\n+ | sequence_position | 2 |\n\
             + | sequence_workspaces_remaining | {count} |"
        ));
        let state = ".devrites/work/seed-swap/state.md";
        assert_eq!(gate_findings(&project, state), [expected]);
    }
}

#[test]
fn their_key_and_status_are_accepted() {
    let project = with_row("sequence_lookahead", "yes");
    project.replace("state.md", "| running |", "| sealed |");
    assert_eq!(project.faults(&["--gate"]), NONE);
}

#[test]
fn a_spent_counter_stops_nothing_while_autocomplete_runs() {
    let project = with_row("afk_slices_remaining", "0");
    let state = ".devrites/work/seed-swap/state.md";
    project.write("/AFK", "max_slices: 3\n");
    assert_eq!(project.findings(&[state])[0].code, "afk-exhausted");
    project.write("/AFK", "mode: autocomplete\n");
    assert_eq!(gate_findings(&project, state), NONE);
}

#[test]
fn a_criterion_in_a_comment_or_in_code_needs_no_slice() {
    for (text, is_unmapped) in [
        ("<!-- AC-004: struck out -->", false),
        ("<!--\n- AC-004: struck out\n-->", false),
        ("- ```\n  AC-004: an example\n  ```", false),
        ("# Appendix\n\nAC-004 was struck out.", false),
        ("- AC-004: write `<!--` as it is", true),
        ("- AC-004: postage <!-- a note -->", true),
        ("```\n# a comment\n```\n- AC-004: postage", true),
    ] {
        let project = Project::new(&in_phase("define"));
        project.replace(
            "spec.md",
            "## Out of scope",
            &format!("{text}\n\n## Out of scope"),
        );
        let expected: &[&str] = if is_unmapped {
            &["unmapped-acceptance"]
        } else {
            &[]
        };
        assert_eq!(project.faults(&["--gate"]), expected, "{text}");
    }
}

#[test]
fn a_fence_on_a_list_item_hides_its_own_lines_and_no_others() {
    for code in [
        "1. ```text\n   - qid: q-9\n\n   ```",
        "- ~~~\n  - qid: q-9\n  ~~~",
        "- Ran this:\n\n      ```\n      - qid: q-9\n      ```",
    ] {
        for ending in ["\n", "\r\n"] {
            let project = Project::new("//- use base");
            let state = format!("{code}\n\n{}", project.read("state.md"));
            project.write("state.md", state.replace('\n', ending));
            assert_eq!(project.faults(&["--gate"]), NONE, "{code}");
        }
    }
}

#[test]
fn a_list_fence_that_is_not_closed_at_its_column_hides_nothing() {
    for code in [
        "- ```\n  - qid: q-9\n",
        "1.  ```\n    - qid: q-9\nText\n    ```",
    ] {
        let project = Project::new("//- use base");
        project.write(
            "state.md",
            format!("{}\n{code}\n", project.read("state.md")),
        );
        let faults = project.faults(&[]);
        assert!(
            faults.contains(&"awaiting-unknown-question".into()),
            "{code}: {faults:?}"
        );
    }
}

/// A workspace in `phase` with one gate, whose evidence is for `INPUTS: src`.
fn with_inputs(phase: &str, inputs: &str) -> Project {
    let project = Project::new(&in_phase(phase));
    // The SHA-256 of `v1`, the CHECK, the EXPECT, an empty CWD, `inputs` and `src`, parted by NULs.
    let definition = "f2978539df6a9db389042eccf75ef630cdaa196567519f37e29872f5d6808dcb";
    let digest = "a".repeat(64);
    project.write(
        "gates.md",
        format!(
            "- [x] AC-001: A packet can be reserved\n  CHECK: cargo test reserve\n  EXPECT: ok\n  \
             INPUTS: {inputs}\n  RUN: writer\n  EVIDENCE: automatic-evidence=v1; def={definition}; \
             exit=0; expect=matched; output-sha256={digest}; output-bytes=2; inputs={digest}; \
             at=2026-03-05T09:00:00Z\n"
        ),
    );
    project
}

#[test]
fn evidence_is_verified_against_the_list_of_inputs() {
    assert_eq!(gate_findings(&with_inputs("prove", "src"), GATES), NONE);
    assert_eq!(
        gate_findings(&with_inputs("prove", "src tests"), GATES),
        ["error unmet-gate"]
    );
}
