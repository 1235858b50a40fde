//! Which release is installed, and what that switches on.

use super::NONE;
use super::table::{Case, SILENT, judge, moved_to, reports};
use crate::support::Project;

const MANIFEST: &str = "~/.claude/devrites.manifest";

/// The base project in `phase`, with the release `version` installed.
fn installed(version: &str, phase: &str) -> Project {
    let project = moved_to(phase, Project::new("//- use base"));
    project.install(version);
    project
}

/// Asserts that the `cases` hold from the release `first` on, and are silent in the one `before` it.
#[track_caller]
fn start_with([before, first]: [&str; 2], phase: &str, name: &str, code: &str, cases: &[Case]) {
    for version in [first, "6.4.4", "7.0.0"] {
        judge(|| installed(version, phase), name, code, cases);
    }
    let silent = Vec::from_iter(cases.iter().map(|&(old, new, _)| (old, new, SILENT)));
    for version in [before, "unknown"] {
        judge(|| installed(version, phase), name, code, &silent);
    }
}

const SIX: [&str; 2] = ["5.14.4", "6.0.0"];

#[test]
fn the_version_is_the_first_that_the_manifest_names() {
    #[rustfmt::skip]
    let manifests: [(&[u8], _, _); 9] = [
        (b"# Files\n# devrites-version: 6.4.4\n# devrites-version: 5.0.0\n", Some("6.4.4"), "release"),
        (b"\xef\xbb\xbf# DevRites-version:  10.0.0 \r\n", Some("10.0.0"), "release"),
        (b"# caf\xe9\n# devrites-version: 6.0.0-rc.1", Some("6.0.0-rc.1"), "release"),
        (b"# devrites-version: 5.14.4\n", Some("5.14.4"), "any"),
        (b"# devrites-version: unknown\n# devrites-version: 6.4.4\n", None, "any"),
        (b"# devrites-version: 6.4\n", None, "any"),
        (b"# devrites-version: 99999999999999999999.0.0\n", None, "any"),
        (b"skills/devrites-version: 6.4.4\n", None, "any"),
        (b"", None, "any"),
    ];
    for (manifest, version, engine) in manifests {
        let project = Project::new("//- use base");
        project.write(MANIFEST, manifest);
        let status = project.run(&["status", "--format", "json"]).json();
        let workspace = &status["workspaces"][0];
        assert_eq!(workspace["engine_version"].as_str(), version);
        assert_eq!(workspace["engine"], engine, "{version:?}");
    }
}

#[test]
fn status_names_the_version_and_the_rules_that_follow() {
    #[rustfmt::skip]
    let cases = [
        ("6.4.4", "DevRites 6.4.4\n"),
        ("6.5.0", "DevRites 6.5.0; checked as 6.4.4, the newest that this tool knows\n"),
        ("5.14.4", "DevRites 5.14.4; using the checks that all versions share\n"),
        ("unknown", "version not found; using the checks that all versions share\n"),
    ];
    for (version, words) in cases {
        installed(version, "build").run(&["status"]).says(words);
    }
}

#[test]
fn no_version_makes_a_review_stale_and_an_unreadable_manifest_is_no_fault() {
    for version in ["5.14.4", "6.4.4", "7.0.0"] {
        assert_eq!(installed(version, "build").faults(&["--gate"]), NONE);
    }
    let project = Project::new("//- use base");
    project.write(&format!("{MANIFEST}/file"), "");
    assert_eq!(project.faults(&["--gate"]), NONE);
}

#[test]
fn the_former_setting_opens_and_does_nothing() {
    for text in [
        "\u{feff}Engine = ' Current '\r\n",
        "engine = 6\n",
        "[rules]\nengine = \"current\"\n",
    ] {
        let project = moved_to("vet", Project::new("//- use base"));
        project.write("/lsp.toml", text);
        assert_eq!(project.faults(&["--gate"]), NONE, "{text}");
    }
}

#[test]
fn version_6_minds_how_the_criteria_are_set_out() {
    let code = "unmapped-acceptance";
    #[rustfmt::skip]
    start_with(SIX, "define", "spec.md", code, &[
        ("", "It was AC-12.", "on <AC-12>: AC-12 does not have three digits"),
        ("", "## Acceptance criteria for volunteers", "only one heading"),
        ("## Acceptance criteria", "## What must hold", "error on <"),
        ("", "<!-- It was AC-12. -->\n```\nAC-13\n```", SILENT),
        ("", "- AC-004: Postage is never charged.", SILENT),
    ]);
}

#[test]
fn version_6_refuses_manual_evidence_that_says_nothing() {
    for (version, expected) in [("5.14.4", SILENT), ("6.0.0", "only repeats the gate")] {
        let project = installed(version, "prove");
        project.write("gates.md", "- [x] G1: It holds\n  EVIDENCE: Done.\n");
        reports(&project, "unmet-gate", expected);
    }
}

#[test]
fn version_6_wants_a_reason_for_an_override_in_any_form() {
    let long = |line| format!("{line}{}", "\nMore.".repeat(400));
    let refused = "this override does not lift that";
    #[rustfmt::skip]
    start_with(SIX, "build", "brief.md", "over-budget", &[
        ("", &long("Budget override:"), refused),
        ("", &long("~~~\nBudget override: the rules\n~~~"), refused),
        ("", &long("Budget override: the rules are quoted"), SILENT),
    ]);
}

#[test]
fn version_6_sees_no_slice_in_a_fence() {
    let fenced = "Dependencies: SLICE-003\n```\n## SLICE-003 Label\nDependencies: none\n```";
    #[rustfmt::skip]
    start_with(SIX, "build", "tasks.md", "task-graph", &[
        ("Dependencies: SLICE-001", fenced, "no slice is called SLICE-003"),
        ("Dependencies: SLICE-001", "Dependencies: SLICE-001 (via the shelf)", SILENT),
    ]);
}

#[test]
fn from_6_1_an_empty_field_of_dependencies_is_absent() {
    let field = "Dependencies: SLICE-001";
    let empty = "on <Dependencies:>: `Dependencies:` is empty";
    #[rustfmt::skip]
    start_with(["6.0.9", "6.1.0"], "build", "tasks.md", "task-graph", &[
        (field, "Dependencies:\nSLICE-001", empty),
        (field, "Dependencies:\ndepends_on: [SLICE-001]", SILENT),
    ]);
    for version in ["unknown", "6.0.0", "6.4.4"] {
        #[rustfmt::skip]
        judge(|| installed(version, "build"), "tasks.md", "task-graph", &[
            (field, "Dependencies:\nNotes: later", empty),
            (field, "Dependencies: []\ndepends_on: [SLICE-001]", "name different slices"),
        ]);
    }
}

#[test]
fn a_fault_in_one_slice_does_not_bring_out_what_only_some_versions_block_in_another() {
    let project = installed("unknown", "build");
    project.replace("tasks.md", "Dependencies: none", "Dependencies: SLICE-009");
    project.replace("tasks.md", "Dependencies: SLICE-001", "Dependencies:\nnone");
    reports(&project, "task-graph", "no slice is called SLICE-009");
}

#[test]
fn no_version_switches_on_a_rule_that_is_in_no_release() {
    for version in ["6.4.4", "7.0.0"] {
        let project = installed(version, "vet");
        project.replace("state.md", "/rite-build SLICE-002", "then `/rite-build`");
        project.write("drift.md", "More.\n".repeat(400));
        assert_eq!(project.faults(&["--gate"]), NONE);

        let sealed = Project::new("//- use sealed");
        sealed.install(version);
        reports(&sealed, "unsettled-dispatch", SILENT);
    }
}

#[test]
fn an_unknown_attribute_is_prose_unless_the_release_is_unknown_too() {
    let expect = "  EXPECT: test result: ok";
    let cut_off = format!("{expect}\n  TIMEOUT: 30");
    let evidence = "  EVIDENCE: automatic-evidence=v1; def=0";
    let gate =
        format!("- [x] AC-001: It holds\n  CHECK: cargo test reserve\n{expect}\n{evidence}\n");
    for (version, malformed, stale) in [
        ("unknown", "`EVIDENCE:` belongs to no gate", "error on"),
        ("6.4.4-dev", "`EVIDENCE:` belongs to no gate", "error on"),
        ("6.4.5", SILENT, "information on"),
    ] {
        let project = installed(version, "build");
        project.write("gates.md", gate.replace(expect, &cut_off));
        reports(&project, "invalid-gate", malformed);

        for text in [format!("{gate}  NOTE: slow\n"), gate.replace("=v1", "=v2")] {
            project.write("gates.md", text);
            reports(&project, "invalid-gate", SILENT);
            reports(&project, "unmet-gate", stale);
        }
    }
}

#[test]
fn version_6_checks_unfinished_work_whose_cursor_is_from_before_the_gate() {
    let project = Project::new("//- use bullets");
    let engine = || project.run(&["status", "--format", "json"]).json()["workspaces"][0].clone();
    project.install("5.14.4");
    assert_eq!(engine()["engine"], "legacy");
    project.install("6.4.4");
    assert_eq!(engine()["engine"], "release");
    project.write("state.md", "- Phase: done\n");
    assert_eq!(engine()["engine"], "legacy");
}
