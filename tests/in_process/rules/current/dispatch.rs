//! `unsettled-dispatch`.

use std::fs;

use serde_json::{Value, json};

use super::{SILENT, judge, moved_to, reports, sealed};

const CODE: &str = "unsettled-dispatch";
const FILE: &str = "dispatch.json";
const REVIEWER: &str = "devrites-code-reviewer";

#[test]
fn every_wave_is_over_and_a_reviewer_came_back() {
    #[rustfmt::skip]
    judge(sealed, FILE, CODE, &[
        (REVIEWER, "security-auditor.2", SILENT),
        (REVIEWER, "devrites-test-analyst", SILENT),
        (REVIEWER, "reviewer-of-code", "no reviewer was ever dispatched"),
        ("\"slices\": [\"SLICE-001\"]", "\"slices\": null, \"claim\": {}", SILENT),
        ("\"complete\"", "\"open\"", "error on <review-1>: the wave review-1 is neither"),
        ("\"review\"", "\"\"", "has no phase"),
        ("\"agent-1\"", "null", "on <devrites-code-reviewer>: the wave is complete, but"),
        ("true", "false", "has not returned"),
        ("2026-03-05T09:14:00Z", "today", "lacks an RFC 3339 time"),
        ("09:14:00Z", "09:14:00+01:00", "returned before it started"),
        ("09:14:00Z", "08:14:00.5-01:00", SILENT),
    ]);
}

#[test]
fn an_abandoned_reviewer_must_have_run_again() {
    let wave = |state, role: &str, handle, hour, slices: &[&str]| -> Value {
        let time = format!("2026-03-05T{hour}:00:00Z");
        let run = json!({"handle": handle, "started": time, "returned": true, "returned_at": time});
        json!({"phase": "review", "state": state, "slices": slices, "roles": {role: run}})
    };
    let never = "never ran again";
    let (both, swapped) = (&["1", "2"][..], &["2", "1"][..]);
    for (role, handle, hour, slices, expected) in [
        (REVIEWER, "first", 10, swapped, SILENT),
        (REVIEWER, "again", 10, both, never),
        (REVIEWER, "first", 11, both, never),
        (REVIEWER, "first", 10, &["1"], never),
        ("proof-runner", "first", 10, both, never),
        ("scout", "first", 10, both, "information on <scout>"),
    ] {
        let project = sealed();
        let waves = json!({"waves": {
            "a": wave("abandoned", role, handle, hour, slices),
            "b": wave("complete", REVIEWER, "again", 11, both),
        }});
        project.write(FILE, waves.to_string());
        reports(&project, CODE, expected);
    }
}

#[test]
fn malformed_json_is_reported_at_its_place() {
    for (old, new, line) in [
        ("\"complete\",", "\"complete\"", 6),
        ("true", "\"né\"", 11),
        ("\"agent-1\"", "7", 9),
        ("  }\n}\n", "", 16),
    ] {
        for ending in ["\n", "\r\n"] {
            let project = sealed();
            let text = project.read(FILE).replace(old, new);
            project.write(FILE, text.replace('\n', ending));
            reports(&project, CODE, "the engine cannot read this JSON");
            let found = &project.findings(&[])[0];
            assert!(found.path.ends_with(FILE));
            assert_eq!(found.start.line, line, "{new}");
        }
    }
}

#[test]
fn a_file_that_cannot_be_read_never_passes_in_silence() {
    let project = sealed();
    let sound = project.read(FILE);
    let padded = sound.clone() + &" ".repeat(1 << 20);
    for (bytes, expected) in [
        (&b""[..], "cannot read this JSON"),
        (b"\xff", "error on"),
        (format!("\u{feff}{sound}").as_bytes(), "byte order mark"),
        (padded.as_bytes(), "information on"),
    ] {
        project.write(FILE, bytes);
        reports(&project, CODE, expected);
    }
    fs::remove_file(project.path(FILE)).unwrap();
    reports(&project, CODE, "error on <seal>: dispatch.json is absent");
    reports(&moved_to("review", project), CODE, SILENT);
}
