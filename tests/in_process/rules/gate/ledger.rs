//! The grammar of `gates.md`, and whether its gates are met.

use super::{blocks, in_phase, passes, replaced};
use crate::support::{Project, check};

fn with_gates(phase: &str, text: &str) -> Project {
    let approval = "//- test-plan.md\n## Build-entry preflight\n| Command |\n| cargo test fines |";
    Project::new(&format!(
        "{}{approval}\n//- gates.md\n{text}",
        in_phase(phase)
    ))
}

#[test]
fn each_malformed_line_is_reported() {
    check(
        "
        //- gates.md edit
        + - [ ] AC-001: again
                ^^^^^^ warning invalid-gate: defined twice
        + - [ ] G1: half
                ^^ warning invalid-gate: no `EXPECT:`
        +   CHECK: cargo test reserve
        + - [ ] G2: unindented
        + EVIDENCE: pending
          ^^^^^^^^ warning invalid-gate: not indented
        + - [ ] G3: a title that is
        +   wrapped
        +   EVIDENCE: pending
            ^^^^^^^^ warning invalid-gate: keep its title on one line
        + - [ ] G4: outside
        +   CWD: web/../..
                 ^^^^^^^^^ warning invalid-gate: out of the project
        +   ABANDON: G4 indented
            ^^^^^^^ warning invalid-gate: is indented
        + ABANDON: G4
                   ^^ warning invalid-gate: without a reason
        + ABANDON: G9 unknown
                   ^^ warning invalid-gate: no gate is called
        + ABANDON: G4: why
                   ^^^ warning invalid-gate: the colon counts
        ",
    );
}

#[test]
fn a_misspelt_gate_is_prose_and_is_named_when_that_matters() {
    for line in [
        "* [ ] G1: held",
        "- [ ] G1:held",
        "- [] G1: held",
        "1. [ ] G1: held",
    ] {
        blocks(
            &with_gates("build", line),
            "invalid-gate",
            "write `- [ ] G1: held`",
        );
        let beside_another = format!("- [ ] G0: free\n{line}");
        passes(&with_gates("build", &beside_another), "invalid-gate");
        blocks(
            &with_gates("build", &(beside_another + "\n  EVIDENCE: pending")),
            "invalid-gate",
            "write `- [ ] G1: held`",
        );
    }
    blocks(
        &with_gates("build", "Nothing yet."),
        "invalid-gate",
        "no gates",
    );
}

#[test]
fn blanks_fences_and_repeats_leave_a_gate_open() {
    let text = "\t- [X] G1: fines\r\n\r\n```\nCHECK: x\n- [ ] G1: x\n```\n  CHECK: x\n  CHECK: `cargo test fines`\r\n  EXPECT: ok\nABANDON:G1 prose";
    passes(&with_gates("build", text), "invalid-gate");
}

#[test]
fn an_id_has_at_most_64_bytes() {
    passes(
        &with_gates("build", &format!("- [ ] {}: held", "é".repeat(32))),
        "invalid-gate",
    );
    blocks(
        &with_gates("build", &format!("- [ ] {}x: held", "é".repeat(32))),
        "invalid-gate",
        "64 bytes",
    );
}

#[test]
fn a_folder_stays_in_the_project() {
    let with = |cwd| with_gates("build", &format!("- [ ] G1: held\n  CWD: {cwd}"));
    for cwd in [
        "/tmp",
        r"\\server\share",
        "C:/web",
        r"c:\web",
        "..",
        r"web\..\x",
    ] {
        blocks(&with(cwd), "invalid-gate", "out of the project");
    }
    passes(&with("web/..x"), "invalid-gate");
}

#[test]
fn a_pattern_is_judged_as_go_does() {
    let expecting = |pattern| replaced("", "gates.md", "test result: ok", pattern);
    for valid in [
        r"/\Q(\E/",
        "/a{/",
        "/a{1000}/ims",
        r"/(?i)(?P<n>[]\d-]+?)\pL\p{^Greek}\p{Any}[[:alpha:]]\x{1F331}/",
        "a plain (",
        "/(/g",
    ] {
        passes(&expecting(valid), "invalid-gate");
    }
    for invalid in [
        "/(/",
        "/(?x)a/",
        "/a{1001}/",
        "/(a{100}){11}/",
        "/(?=a)/i",
        r"/(a)\1/",
        "/a**/",
        "/[z-a]/",
        r"/\p{Nope}/",
        r"/\p{Emoji}/",
        "/*/",
    ] {
        blocks(&expecting(invalid), "invalid-gate", "not valid RE2");
    }
}

#[test]
fn an_abandoned_gate_blocks_for_that_alone() {
    let project = with_gates(
        "prove",
        "- [x] G1: fines\n  CHECK: rm x\n  EXPECT: ok\nABANDON: G1 moved",
    );
    blocks(&project, "invalid-gate", "is abandoned");
    passes(&project, "unmet-gate");
}

#[test]
fn a_manual_gate_is_met_by_a_tick_and_evidence_from_prove_on() {
    for (text, cause) in [
        ("- [ ] G1: held\n  EVIDENCE: seen", "is not met"),
        ("- [x] G1: held", "without evidence"),
        ("- [x] G1: held\n  EVIDENCE: pending", "without evidence"),
    ] {
        passes(&with_gates("build", text), "unmet-gate");
        blocks(&with_gates("prove", text), "unmet-gate", cause);
    }
    passes(
        &with_gates("prove", "- [x] G1: held\n  EVIDENCE: Pending"),
        "unmet-gate",
    );
}

/// A ticked gate with the evidence of a run, once `old` has become `new`.
fn after_a_run(phase: &str, old: &str, new: &str) -> Project {
    let definition = "ee875f6544dcd42c893931b9f6c92796a9beef71f67b30faa9269b5e61965c62";
    let text = format!(
        "- [x] AC-001: fines\n  CHECK: cargo test fines\n  EXPECT: test result: ok\n  EVIDENCE: automatic-evidence=v1; \
         def={definition}; exit=0; expect=matched; output-sha256={}; output-bytes=12; at=2026-03-04T14:00:00Z",
        "0".repeat(64)
    );
    assert!(text.contains(old));
    with_gates(phase, &text.replace(old, new))
}

#[test]
fn a_runnable_gate_is_met_by_the_evidence_of_its_own_definition() {
    passes(
        &after_a_run("prove", "cargo test fines", "`cargo test fines`"),
        "unmet-gate",
    );
    passes(&after_a_run("build", "[x]", "[ ]"), "unmet-gate");
    blocks(
        &after_a_run("prove", "[x]", "[ ]"),
        "unmet-gate",
        "is not met",
    );
    blocks(
        &after_a_run("vet", "automatic-evidence=v1; ", "I ran it; "),
        "unmet-gate",
        "not from a run",
    );
    for (old, new) in [
        ("result: ok", "result"),
        ("  EXPECT", "  CWD: .\n  EXPECT"),
        ("exit=0", "exit=1"),
        ("00Z", "00Z by Ada"),
    ] {
        blocks(
            &after_a_run("vet", old, new),
            "unmet-gate",
            "not for its present",
        );
    }
}

#[test]
fn evidence_of_a_later_engine_is_unverified_and_not_stale() {
    for (old, new) in [
        ("=v1", "=v2"),
        ("  EXPECT: test result: ok", "  RUNNER: shell\n  EXPECT: ok"),
        ("  EVIDENCE: automatic-", "  SHA256: a\n  EVIDENCE: "),
    ] {
        let project = after_a_run("prove", old, new);
        project.install("7.0.0");
        let findings = project.findings(&["--gate", ".devrites/work/seed-swap/gates.md"]);
        assert!(
            matches!(&findings[..], [only] if only.severity == "information"),
            "{findings:#?}"
        );
        assert!(findings[0].message.contains("cannot be verified"));
    }
}
