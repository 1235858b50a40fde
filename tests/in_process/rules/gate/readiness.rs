//! The readiness digest, by all three recipes.

#[cfg(unix)]
use super::{NONE, in_phase};
use super::{blocks, passes, replaced};
use crate::support::{Project, check};

const RULE: &str = "stale-readiness";
const LABEL: &str = "Readiness inputs SHA-256";
/// The digest of the base project.
const DIGEST: &str = "c82ed510f4a90a7cd064775be9d1bcd83a478921c4f3eec0ba3d390bd73526a6";

const TRACEABILITY: &str = r"| AC | Test | Evidence ID | Evidence | Status |
| --- | --- | --- | --- | :-: |
| AC-001 | a \| b | EVID-001 | run 7 | done |
| AC-002 | notice | none | none | open
";
const GATES: &str = "- [x] G2: the notice wording is approved
  EVIDENCE: signed off by the branch lead
- [ ] AC-001: overdue loans accrue a fine
  CHECK: `cargo test fines`
  EXPECT: test result: ok
  EVIDENCE: pending
";
const EXAMPLE: [(&str, &str); 2] = [("traceability.md", TRACEABILITY), ("gates.md", GATES)];
const BY_A: &str = "4fd06b10f3a76057482c84b5c3a6455f6620f11a8d890091fed1d3ea3282d573";
const BY_B: &str = "3e0c35b925ff2205e90c7f383251200878bc6fc022a2048e2b1f69a68bf583e8";
const BY_C: &str = "9eb227e9a7e0828234277a795dff3083c8a32dca90fa9a9ca74c59548956aa8e";

/// A workspace that records `digest`, and whose inputs are each one `x` unless they are among
/// `files`.
fn recording(digest: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::new(&format!(
        "//- gates.md remove\n//- eng-review.md\n{LABEL}: {digest}"
    ));
    for name in [
        "spec",
        "decision-coverage",
        "architecture",
        "plan",
        "tasks",
        "traceability",
        "test-plan",
    ] {
        project.write(&format!("{name}.md"), "x\n");
    }
    files
        .iter()
        .for_each(|(name, text)| project.write(name, text));
    project
}

#[test]
fn every_known_digest_is_fresh_until_an_input_changes() {
    let crlf = TRACEABILITY.replace('\n', "\r\n");
    for (digest, files) in [
        (
            "0deb6e24841ef18f628a47408e89fd315919ed89b08a952a53efe5246222b300",
            &[][..],
        ),
        (
            "99cfb39453d561fb0b3dabf5a62be4126cc3d735edb29e8daa810f5cb44fa633",
            &[("strategy.md", "")],
        ),
        (
            "795d57db1bffbf0472c344d246a73a0fdba833d713ac97ef350a34f3a973dbe9",
            &[("spec.md", "x\r\n")],
        ),
        (BY_A, &EXAMPLE),
        (BY_B, &EXAMPLE),
        (
            "533c0a8a6763e9705cf6d6385ad1325c442529a73aaa0bd138f459a38fadd784",
            &[("traceability.md", &crlf), EXAMPLE[1]],
        ),
        (BY_C, &EXAMPLE),
        (
            "ac7416cdbd7849e0f3ff44852ae5cc812c6ca401d6b3dc84935db43f390ed5a7",
            &EXAMPLE[..1],
        ),
    ] {
        let project = recording(digest, files);
        passes(&project, RULE);
        project.write("plan.md", "y\n");
        blocks(&project, RULE, "has changed since this review");
    }
}

#[test]
fn each_recipe_forgives_its_own_changes() {
    for (name, old, new, fresh) in [
        (
            "traceability.md",
            "run 7 | done",
            "run 8 | failed",
            [false, true, true],
        ),
        (
            "traceability.md",
            "EVID-001",
            "EVID-002",
            [false, false, false],
        ),
        (
            "gates.md",
            "- [ ] AC-001",
            "Some prose.\n- [x] AC-001",
            [true, true, true],
        ),
        ("gates.md", "result: ok", "result", [true, true, false]),
    ] {
        let is_fresh = |digest| {
            let project = recording(digest, &EXAMPLE);
            project.replace(name, old, new);
            super::blockers(&project, RULE).is_empty()
        };
        assert_eq!([BY_A, BY_B, BY_C].map(is_fresh), fresh, "{new}");
    }
}

#[test]
fn a_stale_digest_is_reported_on_itself() {
    check(
        "
        //- /principles.md
        Keep it small.
        //- eng-review.md
        Readiness inputs SHA-256: c82ed510f4a90a7cd064775be9d1bcd83a478921c4f3eec0ba3d390bd73526a6
                                  ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning stale-readiness: /rite-vet
        ",
    );
}

#[test]
fn the_inputs_are_raw_bytes() {
    for (old, new) in [
        ("# Tasks", "\u{feff}# Tasks"),
        ("# Tasks\n", "# Tasks\r\n"),
        ("pending", "built"),
    ] {
        blocks(&replaced("", "tasks.md", old, new), RULE, "has changed");
    }
    for name in ["design-brief.md", "ai-spec.md"] {
        blocks(&Project::new(&format!("//- {name}")), RULE, "has changed");
    }
    passes(&replaced("", "brief.md", "Spare", "Surplus"), RULE);
}

#[test]
fn there_is_exactly_one_exact_line() {
    let line = format!("{LABEL}: {DIGEST}");
    let written = |text: &str| replaced("", "eng-review.md", &line, &text.replace('@', &line));
    for text in [
        "@\r",
        "```\n@\n```\n@",
        "The Readiness inputs SHA-256 is:\n@",
    ] {
        passes(&written(text), RULE);
    }
    for (text, cause) in [
        ("- @", "nothing else"),
        (" @", "nothing else"),
        ("@ ", "nothing else"),
        ("@\n@", "twice"),
        ("", "there is no"),
    ] {
        blocks(&written(text), RULE, cause);
    }
}

#[test]
fn the_digest_of_a_later_engine_is_unverified_and_not_stale() {
    let project = recording(BY_C, &EXAMPLE);
    project.replace(
        "gates.md",
        "  EXPECT",
        "  RUNNER: shell\n  INPUTS: src\n  EXPECT",
    );
    project.install("7.0.0");
    let findings = project.findings(&["--gate", ".devrites/work/seed-swap/eng-review.md"]);
    assert!(
        matches!(&findings[..], [only] if only.severity == "information"),
        "{findings:#?}"
    );
}

#[test]
fn inputs_and_run_are_part_of_the_digest() {
    for attribute in ["INPUTS: src", "RUN: writer"] {
        let project = recording(BY_C, &EXAMPLE);
        project.replace("gates.md", "  EXPECT", &format!("  {attribute}\n  EXPECT"));
        blocks(&project, RULE, "has changed since this review");
    }
}

#[cfg(unix)]
#[test]
fn unreadable_principles_block_the_workspace_once() {
    let project = Project::new("//- /principles.md link ACTIVE");
    assert_eq!(project.faults(&["--gate"]), ["unreadable-file"]);
    for path in [
        ".devrites/work",
        ".devrites/work/seed-swap",
        ".devrites/work/seed-swap/eng-review.md",
    ] {
        assert_eq!(project.faults(&["--gate", path]), [RULE]);
    }
    assert_eq!(
        Project::new(&(in_phase("plan") + "//- eng-review.md\nLater.")).faults(&["--gate"]),
        NONE
    );
}

#[test]
fn the_message_does_not_guess_which_input_changed() {
    let project = Project::new("//- /principles.md\nBe kind.");
    project
        .run(&["--check"])
        .says("one of the reviewed files has changed")
        .says("principles.md");
}
