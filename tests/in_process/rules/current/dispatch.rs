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
        ("\"slices\": [\"SLICE-001\"]", "\"slices\": null, \"claim\": \"c-1\"", SILENT),
        ("\"complete\"", "\"open\"", "error on <review-1>: the wave review-1 is neither"),
        ("\"complete\"", "\"done\"", "is not `open`, `sealed`"),
        ("\"waves\"", "\"wave\"", "missing field `waves`"),
        ("\"review-1\"", "\"w\": null, \"review-1\"", "cannot read this JSON"),
        ("\"review-1\"", "\" \"", "has no name"),
        ("2026-03-05T09:14:00Z", "2026-03-05 09:14Z", "is not an RFC 3339 time"),
        ("\"review\"", "\"\"", "has no phase"),
        ("\"agent-1\"", "null", "on <devrites-code-reviewer>: the role"),
        ("true", "false", "only one of `returned` and `returned_at`"),
        ("2026-03-05T09:14:00Z", "today", "is not an RFC 3339 time"),
        ("09:14:00Z", "09:14:00+01:00", "returned before it started"),
        ("09:14:00Z", "08:14:00.5-01:00", SILENT),
    ]);
}

fn at(hour: u8) -> String {
    format!("2026-03-05T{hour:02}:00:00Z")
}

fn running(handle: &str, hour: u8) -> Value {
    json!({"handle": handle, "started": at(hour)})
}

fn returned(handle: &str, hour: u8) -> Value {
    json!({"handle": handle, "started": at(hour), "returned": true, "returned_at": at(hour + 1)})
}

/// A wave in `state` with one role, and with the members of `changes` in the place of its own.
fn wave(state: &str, role: &str, run: Value, changes: Value) -> Value {
    let mut wave = json!({"phase": "build", "state": state, "roles": {role: run}});
    for (key, value) in changes.as_object().unwrap() {
        wave[key] = value.clone();
    }
    wave
}

/// Asserts what is reported of the `waves`, beside one in which a reviewer came back.
#[track_caller]
fn assert_waves(waves: &[Value], expected: &str) {
    let mut all = json!({"last": wave("complete", "plan-auditor", returned("z", 20), json!({}))});
    for (index, wave) in waves.iter().enumerate() {
        all[format!("w{index}")] = wave.clone();
    }
    let project = sealed();
    project.write(FILE, json!({"waves": all}).to_string());
    reports(&project, CODE, expected);
}

const NEVER: &str = "never ran again";

#[test]
fn a_replacement_is_the_same_task_started_after_the_wave_was_given_up() {
    let slices = json!({"slices": ["SLICE-001", "SLICE-002"], "abandoned_at": at(10)});
    let abandoned = wave("abandoned", REVIEWER, running("a", 8), slices);
    let same = json!({"slices": ["SLICE-2", "SLICE-1", "SLICE-01"], "phase": "Build"});
    let other_phase = json!({"slices": same["slices"], "phase": "vet"});
    for (role, run, changes, expected) in [
        (REVIEWER, returned("b", 11), &same, SILENT),
        (REVIEWER, returned("b", 10), &same, NEVER),
        (REVIEWER, returned("a", 11), &same, NEVER),
        ("code-reviewer", returned("b", 11), &same, NEVER),
        (REVIEWER, returned("b", 11), &json!({}), NEVER),
        (REVIEWER, returned("b", 11), &other_phase, NEVER),
    ] {
        let again = wave("complete", role, run, changes.clone());
        assert_waves(&[abandoned.clone(), again], expected);
    }

    let again = wave("complete", REVIEWER, returned("b", 11), json!({}));
    for (run, changes, expected) in [
        (running("a", 8), json!({}), SILENT),
        (json!({}), json!({"abandoned_at": at(9)}), SILENT),
        (returned("a", 10), json!({}), NEVER),
        (json!({}), json!({}), NEVER),
        (running("a", 8), json!({"abandoned_at": at(7)}), NEVER),
    ] {
        let abandoned = wave("abandoned", REVIEWER, run, changes);
        assert_waves(&[abandoned, again.clone()], expected);
    }
}

#[test]
fn what_settles_an_abandoned_role_depends_on_what_it_does() {
    let given_up = json!({"abandoned_at": at(10)});
    let stopped = json!({"abandoned_at": at(10), "terminal_at": at(10)});
    let claimed = json!({"abandoned_at": at(10), "claim": "c-1"});
    let (writer, may_run) = ("devrites-slice-wright", "may still run");
    for (role, run, changes, alone, when_run_again) in [
        (writer, running("a", 8), &given_up, may_run, may_run),
        (writer, returned("a", 8), &given_up, SILENT, SILENT),
        (writer, running("a", 8), &stopped, SILENT, SILENT),
        ("scout", running("a", 8), &claimed, may_run, may_run),
        ("scout", returned("a", 8), &claimed, SILENT, SILENT),
        ("scout", returned("a", 8), &given_up, NEVER, SILENT),
        ("scout", running("a", 8), &stopped, SILENT, SILENT),
        (REVIEWER, running("a", 8), &stopped, NEVER, SILENT),
        ("proof-runner", returned("a", 8), &claimed, NEVER, SILENT),
    ] {
        let abandoned = wave("abandoned", role, run, changes.clone());
        let again = wave("complete", role, returned("b", 11), json!({}));
        let waves = [abandoned, again];
        assert_waves(&waves[..1], alone);
        assert_waves(&waves, when_run_again);
    }
}

#[test]
fn a_wave_that_contradicts_itself_blocks() {
    let twins = json!({"roles": {"a": returned("h", 8), "b": returned("h", 8)}});
    let unstarted = json!({"roles": {"a": {"returned": true, "returned_at": at(8)}}});
    #[rustfmt::skip]
    let cases = [
        ("complete", json!({"roles": {}}), "has no role"),
        ("complete", json!({"roles": {"": {}}}), "has no name"),
        ("complete", json!({"roles": {"a": null}}), "cannot read this JSON"),
        ("complete", json!({"roles": {"a": running("h", 8)}}), "complete, but a has not returned"),
        ("complete", twins, "has the handle of another role"),
        ("complete", unstarted, "returned without having started"),
        ("complete", json!({"abandoned_at": at(10)}), "but is not abandoned"),
        ("abandoned", json!({"terminal_at": at(10)}), "without `abandoned_at`"),
        ("abandoned", json!({"abandoned_at": at(11), "terminal_at": at(10)}), "before its"),
        ("abandoned", json!({"abandoned_at": at(8), "terminal_at": at(8)}), "has a time after"),
    ];
    for (state, changes, expected) in cases {
        assert_waves(&[wave(state, "scout", returned("h", 8), changes)], expected);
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
