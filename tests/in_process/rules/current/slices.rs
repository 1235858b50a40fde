//! `slice-contract`, `missing-dry-run` and `unrun-driver`.

use std::fs::File;
use std::time::{Duration, SystemTime};

use super::inputs::sha256;
use super::transcripts::with_own_digest;
use super::{SILENT, any_engine, current, judge, keep_current, reports, sealed};
use crate::support::Project;

const CONTRACT: &str = "slice-contract";
const DRY_RUN: &str = "missing-dry-run";
const DRIVER: &str = "unrun-driver";
const GOAL: &str = "Goal: Treat an old hold as free.";
const ALLOWED: &str = "src/b.rs";

fn edited(project: Project, name: &str, old: &str, new: &str) -> Project {
    project.replace(name, old, new);
    project
}

#[test]
fn a_slice_needs_its_fields_and_plain_paths() {
    #[rustfmt::skip]
    judge(|| current("vet"), "tasks.md", CONTRACT, &[
        (GOAL, "Goal:\nOn the next line.", "error on <SLICE-002>: SLICE-002 lacks `Goal:`"),
        (GOAL, "```\nGoal: fenced\n```", "lacks `Goal:`"),
        (GOAL, "- **Goal:** free", "the key must start the line"),
        (GOAL, "GOAL: free", SILENT),
        ("Tests/proof:", "Proof:", SILENT),
        ("Tests/proof:", "## Notes\nTests/proof:", "lacks `Tests/proof:`"),
        ("AC-003", "the third", "lacks an `AC-` id"),
        ("AC-003", "AC-003, AC-009", "on <AC-009>: spec.md has no"),
        ("src/a.rs, src/b.rs", "none", "lacks `Writer allowlist:`"),
        ("src/a.rs, src/b.rs", "`./src/a.rs`; \"src/b.rs\"", SILENT),
        ("src/a.rs, src/b.rs", "src/b.rs", "on <src/a.rs>: `src/a.rs` is not in"),
        (ALLOWED, "./src/a.rs", "is listed twice"),
        (ALLOWED, "src/", "is a folder"),
        (ALLOWED, "src/*.rs", "is a pattern"),
        (ALLOWED, "../b.rs", "out of the project"),
        (ALLOWED, "/b.rs", "out of the project"),
        (ALLOWED, "./.devrites/ACTIVE", "DevRites' own"),
        (ALLOWED, "src/devrites/b.rs", SILENT),
        ("", "## SLICE-003 Later\nSatisfies: None", SILENT),
        ("", "## SLICE-003 Done\nStatus: built", "SLICE-003 lacks"),
    ]);
}

#[test]
fn a_built_slice_needs_no_contract() {
    let tick = "- [x] SLICE-001: built";
    #[rustfmt::skip]
    judge(|| current("vet"), "state.md", CONTRACT, &[
        (tick, "- [x] Slice 1 is built", SILENT),
        (tick, "- [ ] SLICE-001: built", "SLICE-001 lacks"),
        (tick, "- [x] SLICE-001: rebuilt", "SLICE-001 lacks"),
        (tick, "- [x] SLICE-010: built", "SLICE-001 lacks"),
    ]);
    let unticked = || edited(current("vet"), "state.md", tick, "");
    let checkpoint = "## SLICE-001 checkpointed\nCheckpoint: 0a1b2c3";
    let undone = format!("{checkpoint}\n## SLICE-001 checkpoint reverted");
    #[rustfmt::skip]
    judge(unticked, "evidence.md", CONTRACT, &[
        ("", checkpoint, SILENT),
        ("", &undone, "SLICE-001 lacks"),
        ("", "## SLICE-001 checkpointed\nCheckpoint: soon", "SLICE-001 lacks"),
    ]);
}

#[test]
fn contracts_are_judged_only_at_vet_and_for_a_current_engine() {
    for project in [current("plan"), current("build"), any_engine("vet")] {
        reports(&edited(project, "tasks.md", GOAL, ""), CONTRACT, SILENT);
    }
}

#[test]
fn a_contracts_misspelt_field_has_a_fix() {
    for (sound, slip) in [("Goal:", "- **Goal:**"), ("Writer", "  Writer")] {
        let project = current("vet");
        let before = project.read("tasks.md");
        project.replace("tasks.md", sound, slip);
        keep_current(&project);
        assert_eq!(project.apply_every_fix("tasks.md"), before);
    }
}

#[test]
fn a_change_of_dependencies_needs_a_row_that_runs_at_vet() {
    #[rustfmt::skip]
    judge(|| any_engine("vet"), "tasks.md", DRY_RUN, &[
        (ALLOWED, "`web/package.json`", "error on <web/package.json>: SLICE-002 changes"),
        ("Dependencies: none", "  - files likely touched: go.mod", "SLICE-001 changes"),
        (ALLOWED, "my-package.json", SILENT),
    ]);
    let changing = |phase| edited(any_engine(phase), "tasks.md", ALLOWED, "Cargo.toml");
    #[rustfmt::skip]
    judge(|| changing("vet"), "test-plan.md", DRY_RUN, &[
        ("Run at", "When", SILENT),
        ("", "| dependency-dry-run SLICE-002 | `x` | . | build |", "has no dry run"),
        ("", "| dependency-dry-run SLICE-0021 | `x` | . | vet |", "has no dry run"),
        ("", "| dependency-dry-run;SLICE-002 | `x` | . | Vet |", "on <x>: this dry run has not"),
    ]);
    reports(&changing("build"), DRY_RUN, SILENT);
}

#[test]
fn the_latest_dry_run_must_have_passed() {
    let project = edited(any_engine("vet"), "tasks.md", ALLOWED, "Cargo.toml");
    let row = "| `dependency-dry-run SLICE-002` | `cargo fetch` | . | vet |\n| G1";
    project.replace("test-plan.md", "| G1", row);
    // The name ends in the start of the SHA-256 of the command and a NUL.
    let folder = "references/gates/preflight-dependency-dry-run_SLICE-002-d6a0738c";
    let mut time = SystemTime::now();
    #[rustfmt::skip]
    let runs = [
        ("c.log", "v2\nRESULT: pass\n--- OUTPUT ---\n", SILENT),
        ("b.log", "v2\nRESULT: fail\n--- OUTPUT ---\nRESULT: pass\n", "did not pass"),
        ("d.txt", "v2\nRESULT: pass\n--- OUTPUT ---\n", "did not pass"),
        ("a.log", "v2\nRESULT: pass\n--- OUTPUT ---\n", SILENT),
    ];
    for (name, log, expected) in runs {
        let name = format!("{folder}/{name}");
        project.write(&name, log);
        time += Duration::from_secs(10);
        let file = File::options().write(true).open(project.path(&name));
        file.unwrap().set_modified(time).unwrap();
        reports(&project, DRY_RUN, expected);
    }
}

#[test]
fn a_current_engine_wants_a_whole_transcript_of_a_dry_run() {
    let name = "references/gates/preflight-dependency-dry-run_SLICE-002-d6a0738c/a.log";
    let log = |expected: &str| {
        let expect = format!("exit 0 (Expected: {expected})");
        let definition = sha256(&format!("v1\0cargo fetch\0{expect}\0"));
        with_own_digest(&format!(
            "DEVRITES-GATE-TRANSCRIPT v2\nGATE: preflight-dependency-dry-run SLICE-002-d6a0738c\n\
             TITLE: dependency-dry-run SLICE-002\nCOMMAND: cargo fetch\nEXPECT: {expect}\nCWD: .\n\
             INPUTS: none\nINPUTS_SHA256: none\nDEFINITION_SHA256: {definition}\nRESULT: pass\n\
             EXIT: 0\nATTEMPT: 2\nSTARTED: 2026-03-05T09:00:00.5Z\nENDED: 2026-03-05T09:00:01Z\n\
             CANDIDATE_BEFORE: none\nCANDIDATE_AFTER: none\nREDACTIONS: 0\nTRUNCATED: false\n\
             OUTPUT_SHA256: {}\nOUTPUT_BYTES: 0\n--- OUTPUT ---\n\n--- END OUTPUT ---\n",
            sha256("")
        ))
    };
    let pass_line = "v2\nRESULT: pass\n--- OUTPUT ---\n".to_owned();
    for (cell, log, expected) in [
        ("", log("unstated"), SILENT),
        ("`Fetched`", log("Fetched"), SILENT),
        ("`Fetched`", log("unstated"), "its log a.log has the"),
        ("", pass_line, "its log a.log does not start with"),
    ] {
        let project = edited(current("vet"), "tasks.md", ALLOWED, "Cargo.toml");
        project.replace("test-plan.md", "Run at |", "Run at | Expected |");
        let row =
            format!("| dependency-dry-run SLICE-002 | cargo fetch | . | vet | {cell} |\n| G1");
        project.replace("test-plan.md", "| G1", &row);
        project.write(name, log);
        reports(&project, DRY_RUN, expected);
    }
}

#[test]
fn a_driver_is_a_test_script_under_a_scripts_folder() {
    #[rustfmt::skip]
    judge(|| current("build"), "tasks.md", DRIVER, &[
        (ALLOWED, "./scripts/test-holds.sh", SILENT),
        (ALLOWED, "scripts/run_tests.py", "error on <scripts/run_tests.py>: no gate runs"),
        (ALLOWED, "web/scripts/ci/a.test.mjs", "no gate runs"),
        (ALLOWED, "scripts/latest.sh, scripts/test.rb, tools/test.sh", SILENT),
    ]);
    for project in [current("plan"), any_engine("build")] {
        let project = edited(project, "tasks.md", ALLOWED, "scripts/test.sh");
        reports(&project, DRIVER, SILENT);
    }
}

#[test]
fn a_driver_is_run_or_waived() {
    let with_driver = || {
        let project = edited(current("vet"), "tasks.md", ALLOWED, "web/scripts/test.sh");
        project.write("decisions.md", "## DEC-001 Why\n- DEC-002: A bullet.\n");
        project
    };
    let check = "sh scripts/test-holds.sh";
    let waiver = "Driver waiver: `web/scripts/test.sh` DEC-001: it needs a printer";
    let overruled = format!("{waiver}\nDriver waiver: web/scripts/test.sh");
    #[rustfmt::skip]
    judge(with_driver, "gates.md", DRIVER, &[
        (check, "./web/scripts/test.sh -q", SILENT),
        (check, "run --with=web/scripts/test.sh", SILENT),
        (check, "sh 'scripts/test.sh'\n  CWD: web", SILENT),
        (check, "sh scripts/test.sh", "no gate runs"),
        (check, "sh old-web/scripts/test.sh", "no gate runs"),
        ("", waiver, SILENT),
        ("", &format!("- {waiver}"), "no gate runs"),
        ("", &overruled, "lacks its decision"),
        ("", "Driver waiver: web/scripts/test.sh DEC-001.", "lacks its decision"),
        ("", "Driver waiver: web/scripts/test.sh DEC-002 why", "on <DEC-002>: the waiver needs"),
    ]);
}

#[test]
fn from_prove_the_drivers_are_those_of_the_manifest() {
    #[rustfmt::skip]
    judge(sealed, "touched-files.md", DRIVER, &[
        ("test-shelf.sh", "test-all.sh", "on <scripts/test-all.sh>"),
        ("present | `scripts/test-shelf.sh", "deleted | `scripts/test-all.sh", SILENT),
    ]);
}
