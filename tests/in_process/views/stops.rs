//! Each way in which an agent ends its turn, and the files that look like one and are not.

use crate::support::Project;
use crate::support::repository::{PAUSE, PAUSED, column, inbox};

const AFK: &str = "//- /AFK\nmax_slices: 5";
const AUTOCOMPLETE: &str = "//- /AFK\nmode: autocomplete";
const ALL_BUILT: &str = "//- state.md edit\n+ - [x] SLICE-002 built";
const NONE: [&str; 0] = [];

/// The base project with other values in its cursor. `rest` has further changes.
fn project(phase: &str, status: &str, action: &str, rest: &str) -> Project {
    let project = Project::new(rest);
    project.replace("state.md", "| build |", &format!("| {phase} |"));
    project.replace("state.md", "| running |", &format!("| {status} |"));
    project.replace("state.md", "/rite-build SLICE-002", action);
    project
}

fn building(rest: &str) -> Project {
    project("build", "running", "/rite-build", rest)
}

/// The state and kind of each item that holds the agent up. The status and the prompt must agree.
#[track_caller]
fn kinds(project: &Project) -> Vec<String> {
    let mut items = inbox(project);
    let status = project.run(&["status", "--format", "json"]).json();
    let first = items.first().cloned().unwrap_or_default();
    assert_eq!(status["workspaces"][0]["kind"], first["kind"]);
    items.retain(|item| item["state"] != "open");
    let short = project.run(&["inbox", "--format", "short"]).stdout;
    assert_eq!(short.is_empty(), items.is_empty(), "{short}");
    let pairs = column(&items, "state")
        .into_iter()
        .zip(column(&items, "kind"));
    pairs
        .map(|(state, kind)| format!("{state} {kind}"))
        .collect()
}

#[track_caller]
fn stops(project: &Project, kind: &str, reason: &str) {
    assert_eq!(kinds(project), [kind]);
    let item = inbox(project).remove(0);
    assert!(
        item["reason"].as_str().unwrap().contains(reason),
        "{item:#}"
    );
}

#[test]
fn a_status_that_plainly_means_a_stop() {
    for status in [
        "blocked",
        "Blocked (needs the API key)",
        "BLOCKED: no key",
        "blocked_on_access",
        "awaiting human",
        "awaiting_human (the key)",
        "paused",
        "on hold",
        "blokced",
    ] {
        let project = project("build", status, "/rite-build — ask the steward", "");
        stops(&project, "stopped blocked", status);
        stops(&project, "stopped blocked", "ask the steward");
    }
    for status in ["running", "unblocked", "running (was blocked)", "ready"] {
        assert_eq!(kinds(&project("build", status, "/rite-build", "")), NONE);
    }
}

#[test]
fn a_verdict_counts_only_from_seal_on() {
    let seal = |verdict: &str| format!("//- seal.md\nVerdict: {verdict}");
    for phase in ["seal", "ship"] {
        let go = project(phase, "running", "/rite-ship", &seal("GO"));
        stops(&go, "idle ship", "GO");
        let no_go = project(
            phase,
            "running",
            "/rite-build — AC-003 fails",
            &seal("NO-GO"),
        );
        stops(&no_go, "stopped no-go", "AC-003 fails");
        no_go.write("/AFK", "Mode: Autocomplete\r\n");
        assert_eq!(kinds(&no_go), NONE);
    }
    for (phase, verdict) in [("build", "NO-GO"), ("done", "GO"), ("seal", "GO / NO-GO")] {
        assert_eq!(
            kinds(&project(phase, "running", "none", &seal(verdict))),
            NONE
        );
    }
}

#[test]
fn a_parent_is_finished_only_with_a_go() {
    let child =
        "//- /work/tools/state.md\nphase: spec\nstatus: running\nsequence_parent: seed-swap";
    let parent = project("build", "blocked", "/rite-build", child);
    stops(&parent, "stopped blocked", "blocked");
    let parent = project("seal", "running", "/rite-ship", child);
    parent.write("seal.md", "Verdict: GO\n");
    assert_eq!(kinds(&parent), NONE);
    parent
        .run(&["status", "seed-swap"])
        .never_says("/rite-ship");
}

#[test]
fn the_last_word_on_a_push_counts() {
    let shipping = project("ship", "running", "/rite-ship", "//- seal.md\nVerdict: GO");
    for text in [
        "Push: failed\n",
        "\u{feff}- **Push:** Failed (rejected)\r\n",
        "| Push | `unknown` |\n",
        "Push: pending\nPush: failed\n",
    ] {
        shipping.write("ship.md", text);
        stops(&shipping, "stopped push", "new GO");
    }
    for text in ["Push: failed\n\nPush: done\n", "```\nPush: failed\n```\n"] {
        shipping.write("ship.md", text);
        assert_eq!(kinds(&shipping), ["idle ship"]);
    }
}

#[test]
fn an_abandoned_gate_is_quoted_however_it_is_written() {
    for line in ["ABANDON:", "  ABANDON:", "- **ABANDON:**"] {
        let project = building("");
        let gates = project.read("gates.md");
        project.write("gates.md", format!("{gates}{line} AC-003 no clock\r\n"));
        stops(&project, "stopped abandoned-gate", "AC-003: no clock");
    }
    let example = "//- gates.md edit\n+ ```\n+ ABANDON: AC-003 why\n+ ```";
    assert_eq!(kinds(&building(example)), NONE);
}

#[test]
fn the_budget_is_spent_only_with_a_slice_left_to_build() {
    let at_zero = "//- state.md edit\n  | schema | 4 |\n+ | afk_slices_remaining | 0 |";
    let spent = building(&format!("{AFK}\n{at_zero}"));
    stops(&spent, "stopped budget", "afk_slices_remaining on line 7");
    spent.replace("tasks.md", "Satisfies: AC-003", "Satisfies: none");
    stops(&spent, "idle built", "every slice");
    assert_eq!(kinds(&building(at_zero)), NONE);
    assert_eq!(
        kinds(&building(&format!("{AUTOCOMPLETE}\n{at_zero}"))),
        NONE
    );
}

#[test]
fn only_autocomplete_goes_on_after_the_last_slice() {
    stops(&building(ALL_BUILT), "idle built", "every slice");
    let checkpoint = "//- evidence.md\n## SLICE-002 checkpointed\nCheckpoint: 1a2b3c4";
    stops(&building(checkpoint), "idle built", "every slice");
    assert_eq!(
        kinds(&building(&format!("{ALL_BUILT}\n{AUTOCOMPLETE}"))),
        NONE
    );
}

#[test]
fn a_plan_awaits_approval_until_the_cursor_records_it() {
    let planned = |approved: &str, rest: &str| {
        let row = format!("//- state.md edit\n  | schema | 4 |\n+ | plan_approved | {approved} |");
        project("plan", "running", "$rite-vet", &format!("{row}\n{rest}"))
    };
    for approved in ["none", "", "pending"] {
        stops(&planned(approved, ""), "idle approve-plan", "plan.md");
    }
    assert_eq!(kinds(&planned("2026-03-04T10:00:00Z", "")), NONE);
    assert_eq!(kinds(&planned("none", AUTOCOMPLETE)), NONE);
    assert_eq!(kinds(&project("plan", "running", "/rite-plan", "")), NONE);
}

#[test]
fn a_validating_question_is_a_sign_off_from_prove_on() {
    for (phase, expected) in [
        ("build", &[][..]),
        ("prove", &["waiting sign-off"]),
        ("done", &[]),
    ] {
        let project = project(phase, "running", "none", "");
        project.replace("questions.md", "gate: advisory", "gate: validating");
        assert_eq!(kinds(&project), expected);
    }
}

#[test]
fn an_answer_waits_until_the_agent_writes_again() {
    let project = Project::new(PAUSE);
    let at = |time| [("DEVRITES_NOW", time)];
    let resolve = ["resolve", "--human", PAUSED, "Yes"];
    project.run_in(project.top(), &at("2026-03-05T07:00:00Z"), &resolve);
    project.date_to("2026-03-05T07:00:20Z");
    stops(&project, "idle answered", PAUSED);
    let item = inbox(&project).remove(0);
    assert!(
        item["command_reason"]
            .as_str()
            .unwrap()
            .contains("/rite-plan repair")
    );

    // The person goes on to the next question, which is no sign of the agent.
    let resolve = ["resolve", "--human", "q-2026-03-05-002", "No"];
    project.run_in(project.top(), &at("2026-03-05T07:10:00Z"), &resolve);
    project.date_to("2026-03-05T07:00:20Z");
    for name in ["questions.md", "human/journal.jsonl"] {
        project.date_file_to(name, "2026-03-05T07:10:00Z");
    }
    stops(&project, "idle answered", PAUSED);

    project.write("references/gates/AC-001/run.log", "");
    project.date_file_to("references/gates/AC-001/run.log", "2026-03-05T07:12:00Z");
    assert_eq!(kinds(&project), NONE);
}

#[test]
fn a_log_line_about_something_else_that_was_resolved_is_no_answer() {
    let project =
        building("//- state.md edit\n+ - 2026-03-05T07:00:00Z build: resolved the conflict");
    project.date_to("2026-03-05T07:00:00Z");
    assert_eq!(kinds(&project), NONE);
}

#[test]
fn an_unattended_run_is_silent_after_two_hours() {
    let project = building(AFK);
    project.date_to("2026-03-05T08:01:00Z");
    assert_eq!(kinds(&project), NONE);
    project
        .run(&["inbox"])
        .says("running  seed-swap: build, 1 of 2 slices built, changed 1h 59m ago");
    project.date_to("2026-03-05T08:00:00Z");
    stops(&project, "idle silent", "2h");

    // The person has only just started the run.
    project.date_file_to("/AFK", "2026-03-05T09:59:00Z");
    assert_eq!(kinds(&project), NONE);
    let attended = building("");
    attended.date_to("2026-03-01T08:00:00Z");
    assert_eq!(kinds(&attended), NONE);
}

#[test]
fn no_damage_hides_a_question_that_may_be_blocking() {
    let fields = "status: open\ngate: blocking\nquestion: Who pays?\n";
    let row = "| ID | Status | Gate |\n| --- | --- | --- |\n| q-1 | answered | blocking |";
    for text in [
        format!("\n## q-2026-03-02-001\n{fields}"),
        format!("\n{fields}"),
        format!("\n##\n{fields}"),
        format!("\n## q-9\n{}", fields.replace("open", "pending")),
        format!("\n## q-9\n{}", fields.replace("status: open\n", "")),
        format!("\n## q-9\n{}", fields.replace("blocking", "blocker")),
        format!("\n## Register\n{row}\n| q-1 | open | blocking |\n"),
        format!("\n## Register\n{row}| q-2 | open | blocking |\n"),
    ] {
        for (gate, expected) in [("block", &["stuck drift"][..]), ("advisory", &[])] {
            let project = building("");
            let mut added = text.clone();
            if gate == "advisory" {
                added = text.replace("blocking", gate).replace("blocker", "advisry");
            }
            project.write("questions.md", project.read("questions.md") + &added);
            assert_eq!(kinds(&project), expected, "{added}");
        }
    }
    let wrong_word = "//- questions.md\n## q-9\nstatus: resolved\ngate: blocking\nanswer: Yes";
    assert_eq!(kinds(&building(wrong_word)), NONE);
}

#[test]
fn a_malformed_counter_stops_only_an_unattended_run() {
    let counter = "//- state.md edit\n+ afk_slices_remaining: 0 (spent)";
    stops(
        &building(&format!("{counter}\n{AFK}")),
        "stuck drift",
        "0 (spent)",
    );
    assert_eq!(kinds(&building(counter)), NONE);
}

#[test]
fn a_seal_that_cannot_be_read_is_no_all_clear() {
    let project = project("seal", "running", "/rite-ship", "");
    project.write("seal.md", b"Verdict: GO \xff");
    stops(&project, "stuck drift", "seal.md is not UTF-8");
}
