//! `missing-transcript`.

use std::fs;

use super::inputs::sha256;
use super::{SILENT, judge, moved_to, reports, sealed};
use crate::support::Project;

const CODE: &str = "missing-transcript";
const LOG: &str = "references/gates/AC-001/run.log";
const NO_LOG: &str = "error on <AC-001>: no transcript backs the evidence";

#[test]
fn a_log_must_be_whole_and_of_that_very_run() {
    let other_run = "has no log of that run";
    #[rustfmt::skip]
    judge(sealed, LOG, CODE, &[
        ("TRANSCRIPT v2", "TRANSCRIPT v1", "does not start with"),
        ("RESULT: pass", "RESULT: fail", other_run),
        ("EXIT: 0", "EXIT: 01", "has the EXIT `01`, and not `0`"),
        ("DEFINITION_SHA256: 6", "DEFINITION_SHA256: 0", other_run),
        ("OUTPUT_SHA256: 9", "OUTPUT_SHA256: 0", other_run),
        ("OUTPUT_BYTES: ", "OUTPUT_BYTES: 1", "has the OUTPUT_BYTES"),
        ("---\nshelf: ok", "---\nshelf: OK", "was changed or cut off"),
        ("", "More.", "was changed or cut off"),
    ]);
    let beside = "references/gates/AC-001/a.log";
    judge(sealed, beside, CODE, &[("", "RESULT: fail", SILENT)]);
}

/// Asserts what is reported of a log that has these `edits`, and ends in its own digest.
#[track_caller]
fn assert_log(edits: &[(&str, &str)], expected: &str) {
    let project = sealed();
    for (old, new) in edits {
        project.replace(LOG, old, new);
    }
    let log = project.read(LOG);
    let (body, _) = log.split_once("TRANSCRIPT_SHA256").unwrap();
    project.write(LOG, with_own_digest(body));
    reports(&project, CODE, expected);
}

pub(super) fn with_own_digest(body: &str) -> String {
    format!("{body}TRANSCRIPT_SHA256: {}\n", sha256(body))
}

#[test]
fn a_header_needs_every_key() {
    let log = sealed().read(LOG);
    let header = log.lines().skip(1).take_while(|line| line.contains(": "));
    let lines = Vec::from_iter(header.map(|line| format!("\n{line}")));
    assert_eq!(lines.len(), 19);
    for line in &lines {
        assert_log(&[(line, "")], NO_LOG);
    }
}

#[test]
fn a_header_quotes_the_gate_as_it_is_now_and_is_well_formed() {
    for (old, new, expected) in [
        ("A free packet", "A packet", "has the TITLE"),
        ("CWD: .", "CWD: src", "has the CWD `src`, and not `.`"),
        ("INPUTS_SHA256: b", "INPUTS_SHA256: c", "INPUTS_SHA256"),
        ("COMMAND: sh", "COMMAND: [REDACTED:token] sh", SILENT),
        ("EXIT: 0", "EXIT: [REDACTED:token]", "has the EXIT"),
        ("EXIT: 0", "EXIT: 0\nEXIT: 0", "has EXIT twice"),
        ("ATTEMPT: 1", "ATTEMPT: 0", "invalid ATTEMPT"),
        ("ENDED: 2026", "ENDED: 2025", "ended before it started"),
        ("STARTED: 2026", "STARTED: 26", "invalid STARTED"),
        ("TRUNCATED: false", "TRUNCATED: no", "invalid TRUNCATED"),
        ("--- END OUTPUT ---\n", "", "was changed or cut off"),
    ] {
        assert_log(&[(old, new)], expected);
    }
    let doubled = [("A free packet", "A free \t packet", SILENT)];
    judge(sealed, "gates.md", CODE, &doubled);
}

#[test]
fn the_output_is_the_recorded_one_unless_it_was_redacted_or_truncated() {
    let (output, other) = ("---\nshelf: ok\n", "has another output");
    let redacted = ("REDACTIONS: 0", "REDACTIONS: 1");
    let truncated = ("TRUNCATED: false", "TRUNCATED: true");
    let full = format!("---\n{}", "x".repeat(1 << 20));
    assert_log(&[(output, "---\nshelf: OK\n")], other);
    assert_log(&[(output, "---\nshelf: OK\n"), redacted], SILENT);
    assert_log(&[truncated], other);
    assert_log(&[(output, &full), truncated], SILENT);
    assert_log(&[(output, &format!("{full}x")), redacted], other);
}

#[test]
fn a_log_is_needed_only_by_a_current_engines_seal() {
    let project = Project::example("current");
    project.remove_folder("references");
    reports(&project, CODE, NO_LOG);
    let project = moved_to("review", project);
    reports(&project, CODE, SILENT);
    let project = moved_to("done", project);
    reports(&project, CODE, SILENT);
    project.replace("plan.md", "together", "at once");
    reports(&moved_to("seal", project), CODE, SILENT);
}

#[test]
fn the_folder_is_named_after_the_gate() {
    let project = sealed();
    project.replace("gates.md", "AC-001:", "AC/é1:");
    reports(&project, CODE, "references/gates/AC__1 has no log");
}

#[test]
fn a_huge_log_is_no_transcript() {
    let project = sealed();
    let file = fs::File::options().write(true).open(project.path(LOG));
    file.unwrap().set_len((64 << 20) + 1).unwrap();
    reports(&project, CODE, "was changed or cut off");
}

#[test]
#[cfg(unix)]
fn no_link_is_followed_to_a_log() {
    for name in ["references", LOG] {
        let project = sealed();
        fs::rename(project.path(name), project.path("~/moved")).unwrap();
        std::os::unix::fs::symlink(project.path("~/moved"), project.path(name)).unwrap();
        reports(&project, CODE, NO_LOG);
    }
}
