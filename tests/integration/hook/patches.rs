//! Codex's `apply_patch`.

use serde_json::{Value, json};

use super::Agent;
use super::agent::codes;
use crate::support::Project;

/// `@/` stands for the workspace's folder.
fn patch(body: &str) -> Value {
    let body = body.replace("@/", ".devrites/work/seed-swap/");
    json!({"command": format!("*** Begin Patch\n{body}\n*** End Patch\n")})
}

fn denied_codes(agent: &Agent, body: &str) -> String {
    codes(
        &agent
            .begin("apply_patch", patch(body))
            .denial
            .unwrap_or_default(),
    )
    .join(" ")
}

#[test]
fn each_kind_of_patch_is_replayed() {
    let project = Project::new("");
    let agent = Agent::new(&project);
    let (one, both) = ("edited-history", "edited-history removed-question");
    for (body, expected) in [
        (
            "*** Update File: @/questions.md\n@@\n-answer: Seven days.\n+answer: Ten.",
            one,
        ),
        (
            "*** Update File: @/questions.md\n-  answer: Seven days. \n+answer: Ten.\n",
            one,
        ),
        (
            "*** Update File: @/questions.md\n@@\n-slice: SLICE-002\n+status: open",
            one,
        ),
        (
            "*** Update File: @/questions.md\n@@ ## q-2026-03-04-001\n-slice: SLICE-002\n+status: open",
            "",
        ),
        (
            "*** Update File: @/questions.md\n@@\n-answer:\n+answered_by: human\n*** End of File",
            "forged-answer",
        ),
        (
            "*** Update File: @/questions.md\n@@ status: answered\n+answer: Ten.",
            "",
        ),
        (
            "*** Add File: a.rs\n+x\n*** Delete File: @/questions.md",
            both,
        ),
        ("*** Add File: @/questions.md\n+# Questions", both),
        (
            "*** Update File: @/questions.md\n*** Move to: old.md\n@@\n # Questions",
            both,
        ),
        (
            "*** Update File: @/questions.md\n*** Move to: @/history/old.md\n@@\n # Questions",
            "",
        ),
        (
            "*** Update File: @/questions.md\n*** Move to: .devrites/archive/seed-swap/questions.md\n@@\n # Questions",
            "",
        ),
        (
            "*** Update File: @/questions.md\n@@\n-answer: Six days.\n+answer: Ten.",
            "",
        ),
        (
            "*** Update File: @/questions.md\n*** Move to: .devrites/work/holds/questions.md\n@@\n # Questions",
            "",
        ),
        (
            "*** Update File: @/questions.md\n*** Move to: .devrites/work/holds/questions.md\n@@\n-answer: Seven days.\n+answer: Ten.",
            one,
        ),
        ("*** Update File: @/questions.md\nnonsense", ""),
    ] {
        assert_eq!(denied_codes(&agent, body), expected, "{body}");
    }
}

#[test]
fn paths_are_taken_from_where_the_agent_stands() {
    let project = Project::new("//- ~/src/deep/a.rs\nx");
    let mut agent = Agent::new(&project);
    for (cwd, path) in [
        ("~/src/deep", "../../@/questions.md"),
        ("/work", "./seed-swap/questions.md"),
    ] {
        agent.cwd = project.path(cwd);
        let body = format!("*** Update File: {path}\n@@\n-answer: Seven days.\n+answer: Ten.");
        assert_eq!(denied_codes(&agent, &body), "edited-history");
    }
}

#[test]
fn the_findings_of_every_file_of_a_patch_are_told() {
    let project = Project::new("");
    let body = "*** Update File: @/state.md\n@@\n-| status | running |\n+| status | runing |\n*** Add File: .devrites/AFK\n+max_slices: many";
    let effect = || {
        project.replace("state.md", "running", "runing");
        project.write("/AFK", "max_slices: many\n");
    };
    Agent::new(&project)
        .call("apply_patch", patch(body), effect)
        .expect_findings(&["invalid-afk-config", "unknown-status"]);
}

#[test]
fn an_edit_is_judged_however_loosely_its_host_reads_it() {
    let project = Project::new("");
    project.replace("questions.md", "Seven days.", "Seven — the club’s “usual”.");
    let agent = Agent::new(&project);
    let update = "*** Update File: .devrites/work/seed-swap/questions.md\n@@\n\
                  -answer: Seven - the club's \"usual\".\n+answer: Ten.\n";
    let whole = format!("*** Begin Patch\n{update}*** End Patch\n");
    for text in [
        format!("<<'EOF'\n{whole}EOF\n"),
        format!("*** Begin Patch\n*** Environment ID: local\n{update}*** End Patch"),
        format!(" *** Begin Patch \n  {update}  *** End Patch \n"),
        whole.replace('\n', "\r\n"),
        whole,
    ] {
        let call = agent.call("apply_patch", json!({"command": text}), || {});
        call.expect_denial("edited-history");
    }
    agent
        .edit("questions.md", "club's \"usual\"", "law")
        .expect_denial("edited-history");
}

#[test]
fn a_patch_in_a_command_starts_from_the_folder_that_the_command_enters() {
    let project = Project::new("");
    let agent = Agent::new(&project);
    let input = patch("*** Update File: questions.md\n@@\n-answer: Seven days.\n+answer: Ten.");
    let text = input["command"].as_str().unwrap();
    let command = format!("cd .devrites/work/seed-swap && apply_patch <<'EOF'\n{text}EOF");
    let outer =
        json!({"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "outer"});
    agent.notify("PreToolUse", outer);
    let inner =
        json!({"tool_name": "apply_patch", "tool_input": input, "parent_tool_use_id": "outer"});
    let reply = agent.send("PreToolUse", inner).unwrap();
    assert_eq!(reply["hookSpecificOutput"]["permissionDecision"], "deny");
}
