//! Whose turn it is: what the hook notes, and what the inbox makes of it.

use std::process::Command;

use serde_json::{Value, json};

use super::Agent;
use super::agent::{cache_folder, hook_command, reply_to};
use crate::support::{Outcome, Project};

fn command(project: &Project, arguments: &[&str]) -> Command {
    let mut command = project.command(arguments);
    command.env("XDG_CACHE_HOME", cache_folder(project));
    command
}

/// The inbox, less the questions that are merely open.
fn items_at(project: &Project, time: Option<&str>) -> Vec<Value> {
    let mut inbox = command(project, &["inbox", "--format", "json"]);
    inbox.envs(time.map(|time| ("DEVRITES_NOW", time)));
    let mut items = Outcome::of(&mut inbox).exits(0).json()["items"]
        .as_array()
        .unwrap()
        .clone();
    items.retain(|item| item["state"] != "open");
    items
}

fn kinds_at(project: &Project, time: Option<&str>) -> String {
    let items = items_at(project, time);
    Vec::from_iter(items.iter().map(|item| item["kind"].as_str().unwrap())).join(" ")
}

fn kinds(project: &Project) -> String {
    kinds_at(project, None)
}

/// An agent that has changed the workspace, and so belongs to it.
fn at_work(project: &Project) -> Agent<'_> {
    let agent = Agent::new(project);
    agent.append("README.md", "More.\n").expect_silence();
    agent
}

fn bash(command: &str) -> Value {
    json!({"tool_name": "Bash", "tool_input": {"command": command}})
}

#[test]
fn a_turn_ends_only_for_the_workspaces_that_the_conversation_has_changed() {
    let project = Project::new("");
    let reader = Agent::new(&project);
    reader.shell(|| {}).expect_silence();
    reader.notify("PermissionRequest", bash("make"));
    assert_eq!((reader.stop(false), kinds(&project)), (None, "".into()));

    let agent = at_work(&project);
    assert_eq!(kinds(&project), "");
    assert_eq!(
        (agent.stop(false), kinds(&project)),
        (None, "turn-ended".into())
    );
    assert_eq!(items_at(&project, None)[0]["state"], "idle");
    for end in ["Interrupt", "SessionEnd"] {
        agent.hears_the_user();
        assert_eq!(kinds(&project), "");
        agent.notify(end, json!({}));
        assert_eq!(kinds(&project), "turn-ended");
    }
    at_work(&project);
    assert_eq!(kinds(&project), "", "another conversation has taken over");
}

#[test]
fn a_prompt_waits_until_its_own_call_ends_or_the_agent_goes_on() {
    let project = Project::new("");
    let agent = at_work(&project);
    agent.notify("PermissionRequest", bash("git push"));
    agent.notify(
        "Notification",
        json!({"notification_type": "permission_prompt"}),
    );
    agent.notify("PostToolUse", bash("ls"));
    agent.subagent("a1").shell(|| {}).expect_silence();
    let [item] = &items_at(&project, None)[..] else {
        panic!("not one item");
    };
    assert_eq!([&item["state"], &item["kind"]], ["waiting", "prompt"]);
    assert!(item["reason"].as_str().unwrap().ends_with("Bash: git push"));
    assert_eq!(item["command"], Value::Null);
    let status = Outcome::of(&mut command(&project, &["status"]));
    status.exits(0).says("waiting: the agent's host waits");
    Agent::new(&project).start().expect_silence();
    agent.notify("PostToolUse", bash("git push"));
    assert_eq!(kinds(&project), "");

    let input = json!({"questions": [{"question": "Who pays?"}]});
    agent.begin("AskUserQuestion", input);
    let reason = items_at(&project, None)[0]["reason"].to_string();
    assert!(reason.contains("in the chat: Who pays?"), "{reason}");
    agent.begin_command();
    agent.notify("Notification", json!({"notification_type": "auth_success"}));
    assert_eq!(kinds(&project), "");
}

#[test]
fn a_turn_goes_on_while_its_stop_is_held_or_others_work_for_it() {
    let project = Project::new("");
    let agent = at_work(&project);
    let helper = agent.subagent("a1");
    helper.shell(|| {}).expect_silence();
    assert_eq!((agent.stop(false), kinds(&project)), (None, "".into()));
    assert_eq!(
        (helper.stop(false), kinds(&project)),
        (None, "turn-ended".into())
    );

    let tasks = json!([{"id": "b1", "type": "shell", "status": "running"}]);
    assert_eq!(agent.stop_with(json!({"background_tasks": tasks})), None);
    assert_eq!(kinds(&project), "");

    agent
        .edit("state.md", "| 4 |", "| x |")
        .expect_findings(&["invalid-schema"]);
    assert!(agent.stop(false).is_some());
    assert_eq!(kinds(&project), "");
}

#[test]
fn an_agent_at_work_is_never_idle_but_not_at_work_for_ever() {
    let project = Project::new("//- use sealed");
    project.replace("seal.md", "# Seal\n", "# Seal\nVerdict: GO\n");
    assert_eq!(kinds(&project), "ship");
    let agent = at_work(&project);
    assert_eq!(kinds(&project), "");
    assert_eq!(kinds_at(&project, Some("2099-01-01")), "ship");
    agent.notify("PermissionRequest", bash("git push"));
    assert_eq!(kinds(&project), "prompt");
    assert_eq!(kinds_at(&project, Some("2099-01-01")), "ship");
}

#[cfg(target_os = "linux")]
#[test]
fn what_claude_code_does_not_tell_is_read_from_its_status_and_its_process() {
    let project = Project::new("");
    let agent = at_work(&project);
    let mut host = Command::new("cat")
        .stdin(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let event = agent.event("PermissionRequest", bash("make"));
    let mut hook = hook_command(&project);
    hook.env("CLAUDE_PID", host.id().to_string())
        .env(
            "CLAUDE_CODE_SESSION_ID",
            event["session_id"].as_str().unwrap(),
        )
        .env("CLAUDE_CONFIG_DIR", project.path("~/claude"));
    assert_eq!(reply_to(&mut hook, event.to_string().as_bytes()), None);

    const LATER: u64 = 4_000_000_000_000;
    for (status, time, kind) in [
        ("busy", LATER, ""),
        ("idle", LATER, "turn-ended"),
        ("busy", 1, "prompt"),
        ("waiting", LATER, "prompt"),
    ] {
        let file = json!({"status": status, "statusUpdatedAt": time});
        project.write(
            &format!("~/claude/sessions/{}.json", host.id()),
            file.to_string(),
        );
        assert_eq!(kinds(&project), kind, "{status}");
    }
    assert_eq!(kinds_at(&project, Some("2099-01-01")), "prompt");
    host.kill().unwrap();
    host.wait().unwrap();
    let reason = items_at(&project, None)[0]["reason"].to_string();
    assert!(reason.contains("host has gone"), "{reason}");
}

#[test]
fn an_answer_waits_for_a_restart_only_until_the_hook_has_seen_one() {
    let project = Project::new("//- use table-pause");
    let agent = at_work(&project);
    assert_eq!(
        (agent.stop(false), kinds(&project)),
        (None, "question".into())
    );
    let mut resolve = project.command(&["resolve", "--human", "q-2026-03-05-001", "Yes"]);
    Outcome::of(resolve.env_remove("DEVRITES_NOW")).exits(0);
    assert_eq!(kinds(&project), "answered");
    for name in ["UserPromptSubmit", "Stop"] {
        let mut hook = hook_command(&project);
        let event = agent.event(name, json!({})).to_string();
        reply_to(hook.env("DEVRITES_NOW", "2099-01-01"), event.as_bytes());
    }
    assert_eq!(kinds(&project), "turn-ended");
}
