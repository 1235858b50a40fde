//! What `status` recommends.

use crate::support::Project;

const PAUSE: &str = "//- use table-pause";
const PAUSED: &str = "q-2026-03-05-001";

#[track_caller]
fn recommends(project: &Project, command: &str, reason: Option<&str>) {
    let status = project.run(&["status", "--format", "json"]).exits(0).json();
    let workspace = &status["workspaces"][0];
    assert_eq!(workspace["next_command"], command);
    match reason {
        Some(reason) => assert!(
            workspace["next_reason"].as_str().unwrap().contains(reason),
            "{workspace:#}"
        ),
        None => assert!(workspace["next_reason"].is_null(), "{workspace:#}"),
    }
}

fn with_cursor(phase: &str, status: &str, more: &str) -> Project {
    Project::new(&format!(
        "//- state.md\n| schema | 4 |\n| phase | {phase} |\n| status | {status} |\n{more}"
    ))
}

#[test]
fn drift_gets_what_mends_it() {
    let project = Project::new(PAUSE);
    project.replace(
        "questions.md",
        "status: open\ngate: blocking",
        "status: dropped\ngate: blocking",
    );
    recommends(
        &project,
        &format!("devrites-lsp resolve --clear-pause {PAUSED}"),
        Some("already closed"),
    );

    let project = Project::new(PAUSE);
    project.replace("state.md", &format!("| question_id | {PAUSED} |\n"), "");
    recommends(
        &project,
        "/rite-plan repair",
        Some("no pause names a question"),
    );
    project.write("plan.md", "# Plan\n");
    recommends(
        &project,
        "devrites-lsp --check",
        Some("no pause names a question"),
    );
}

#[test]
fn a_resolve_that_would_be_refused_is_not_advised() {
    let project = Project::new(PAUSE);
    recommends(
        &project,
        &format!("devrites-lsp resolve {PAUSED} \"<answer>\""),
        None,
    );
    project.replace(
        "questions.md",
        "## q-2026-03-05-002",
        &format!("## {PAUSED}"),
    );
    recommends(&project, "devrites-lsp --check", Some("two questions"));
}

#[test]
fn a_file_that_cannot_be_read_whole_is_named_as_the_cause() {
    let fenced = |name| format!("```\n{}", Project::new(PAUSE).read(name)).into_bytes();
    for (name, text, cause) in [
        ("state.md", Vec::new(), "state.md is empty"),
        ("questions.md", vec![0xff], "questions.md is not UTF-8"),
        ("state.md", fenced("state.md"), "line 1 of state.md hides"),
        ("questions.md", fenced("questions.md"), "hides the open"),
    ] {
        let project = Project::new(PAUSE);
        project.write(name, text);
        recommends(&project, "devrites-lsp --check", Some(cause));
        project
            .run(&["inbox"])
            .says(cause)
            .never_says("<answer>")
            .never_says("/rite-plan");
    }
}

#[test]
#[cfg(unix)]
fn no_resolve_is_advised_in_a_root_that_leads_out_of_the_project() {
    let (project, other) = (Project::empty(), Project::new(PAUSE));
    let root = "~/.devrites";
    std::os::unix::fs::symlink(other.path(root), project.path(root)).unwrap();
    recommends(&project, "devrites-lsp --check", Some("link"));
}

#[test]
fn inside_another_workspace_the_advice_names_its_own() {
    let project = Project::new(&format!(
        "{PAUSE}\n//- /work/tax/state.md\n- Phase: frame\n- Status: running"
    ));
    project
        .run_in(&project.path("/work/tax"), &[], &["status"])
        .exits(0)
        .says(&format!("devrites-lsp resolve seed-swap/{PAUSED}"));
}

#[test]
fn a_stopped_agent_is_not_told_to_go_on() {
    recommends(
        &with_cursor("build", "blocked", ""),
        "/rite-status",
        Some("blocked"),
    );

    let project = with_cursor("build", "running", "| afk_slices_remaining | 0 |");
    recommends(&project, "/rite-build", None);
    project.write("/AFK", "");
    recommends(&project, "/rite-status", Some("AFK budget"));
    project.write("/AFK", "mode: autocomplete\n");
    recommends(&project, "/rite-autocomplete", None);

    let project = with_cursor("ship", "running", "");
    project.write(
        "seal.md",
        "<!-- Verdict: NO-GO -->\nVerdict: GO\n\nThe first pass was a NO-GO.\n",
    );
    recommends(
        &project,
        "/rite-prove",
        Some("no proof of the project's files"),
    );
    project.write("seal.md", "# Seal\n\n- **Verdict:** `NO-GO`\n");
    recommends(&project, "/rite-status", Some("NO-GO"));
}

#[test]
fn a_stale_review_comes_before_the_cursors_command() {
    let project = with_cursor(
        "build",
        "running",
        "| next_action | /rite-prove seed-swap — all is built |",
    );
    recommends(&project, "/rite-prove seed-swap", None);
    project.write("plan.md", "Another plan.\n");
    recommends(&project, "/rite-vet", Some("stale"));
}

#[test]
fn the_cursors_command_counts_only_while_the_gate_passes() {
    recommends(
        &with_cursor("build", "running", "| next_action | /rite-resolve q-1 |"),
        "/rite-build",
        None,
    );
    let project = with_cursor("build", "running", "| next_action | /rite-prove |");
    project.write("brief.md", "");
    recommends(&project, "/rite-build", None);
}

#[test]
fn a_command_is_read_however_the_agent_has_wrapped_it() {
    for (action, command) in [
        ("$rite-prove", "$rite-prove"),
        ("/skill:rite-prove seed-swap", "/skill:rite-prove seed-swap"),
        ("/rite prove", "/rite-prove"),
        ("Run `/rite-prove` now", "/rite-prove"),
        ("**/rite-prove** (all is built)", "/rite-prove"),
        ("/rite-prove—all is built", "/rite-prove"),
        ("/rite-prove.", "/rite-prove"),
        ("wait for the key, then $rite-prove", "$rite-build"),
        ("$rite-resolve q-1", "$rite-build"),
        ("/rites-of-spring", "/rite-build"),
    ] {
        let project = with_cursor("build", "running", &format!("| next_action | {action} |"));
        recommends(&project, command, None);
    }
}

#[test]
fn a_resolve_keeps_the_spelling_of_the_host() {
    for prefix in ["$rite-", "/skill:rite-"] {
        let project = Project::new(PAUSE);
        project.replace("state.md", "/rite-", prefix);
        project
            .run(&["resolve", PAUSED, "Yes"])
            .says(&format!("Next: {prefix}build (but {prefix}plan repair"));
        let cursor = format!("| next_action | {prefix}build |");
        assert!(project.read("state.md").contains(&cursor));
    }
}

#[test]
fn a_command_reaches_its_workspace_whichever_is_active() {
    for (action, command) in [
        ("/rite-build", "/rite use seed-swap, then /rite-build"),
        (
            "$rite-plan repair",
            "$rite use seed-swap, then $rite-plan repair",
        ),
        ("/rite-prove", "/rite-prove seed-swap"),
        ("/rite-prove seed-swap", "/rite-prove seed-swap"),
        (
            "/rite-vet --full",
            "/rite use seed-swap, then /rite-vet --full",
        ),
    ] {
        let project = with_cursor("build", "running", &format!("| next_action | {action} |"));
        project.write("/ACTIVE", "tool-shelf\n");
        project.write(
            "/work/tool-shelf/state.md",
            "phase: frame\nstatus: running\n",
        );
        recommends(&project, command, None);
    }
}

#[test]
fn a_stop_for_access_is_ended_by_the_agents_own_command() {
    let action = "| next_action | /rite-autocomplete — log in to the registry |";
    let project = with_cursor("build", "awaiting_human", action);
    recommends(&project, "/rite-autocomplete", Some("no pause"));
    project.run(&["inbox"]).says("log in to the registry");
}

#[test]
fn a_successor_that_is_planned_ahead_is_not_vetted_again() {
    let action = "| next_action | Wait for the parent |";
    recommends(&with_cursor("vet", "running", action), "/rite-vet", None);
    let ahead = format!("{action}\n| sequence_lookahead | yes |");
    let project = with_cursor("vet", "running", &ahead);
    recommends(&project, "/rite-status", Some("waits for its parent"));
}

#[test]
fn status_shows_the_one_workspace_that_is_named() {
    let project = Project::example("morning");
    project
        .run(&["status", "tool-loans"])
        .says("/rite-ship tool-loans")
        .never_says("seed-swap");
    let misspelt = project.run(&["status", "tool-loan"]);
    misspelt.exits(2).says("did you mean `tool-loans`?");
}

#[test]
fn a_result_shows_the_lines_of_an_answer_as_lines() {
    let project = Project::new(PAUSE);
    project.write("~/answer.txt", "By post.\nNever by phone.\n");
    project
        .run(&["resolve", PAUSED, "--file", "answer.txt"])
        .says("Recorded: \"By post.\n    Never by phone.\"");
}
