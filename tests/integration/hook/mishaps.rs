//! The hook never gets in the way by accident. `reply_to` asserts that it exits 0.

use std::fs;

use serde_json::json;

use super::Agent;
use super::agent::{cache_folder, hook_command, reply_to};
use crate::support::{Project, files_under};

/// The first event of an edit that is denied.
fn forbidden_edit(agent: &Agent) -> String {
    let input = json!({"file_path": agent.project.path("questions.md"), "content": ""});
    agent
        .event(
            "PreToolUse",
            json!({"tool_name": "Write", "tool_input": input}),
        )
        .to_string()
}

#[test]
fn unknown_input_gets_no_reply() {
    let project = Project::new("");
    let edit = forbidden_edit(&Agent::new(&project));
    assert!(reply_to(&mut hook_command(&project), edit.as_bytes()).is_some());
    for input in [
        Vec::new(),
        b"null".into(),
        b"{}".into(),
        b"\xff\x00".into(),
        "[".repeat(100_000).into(),
        edit[..edit.len() - 1].into(),
        edit.replace("PreToolUse", "PreCompact").into(),
        edit.replace("Write", "Read").into(),
        edit.replace("\"content\":\"\"", "\"content\":7").into(),
        (edit.clone() + &" ".repeat(65 << 20)).into(),
    ] {
        assert_eq!(reply_to(&mut hook_command(&project), &input), None);
    }
}

#[test]
fn a_panic_is_no_failure() {
    let project = Project::new("");
    let mut command = hook_command(&project);
    command.env("DEVRITES_TEST_HOOK_PANIC", "1");
    assert_eq!(
        reply_to(
            &mut command,
            forbidden_edit(&Agent::new(&project)).as_bytes()
        ),
        None
    );
}

#[test]
fn outside_a_project_it_says_and_writes_nothing() {
    let project = Project::empty();
    let agent = Agent::new(&project);
    fs::create_dir(project.path("~/.git")).unwrap();
    agent.start().expect_silence();
    agent
        .write("~/state.md", "| phase | biuld |")
        .expect_silence();
    agent.shell(|| {}).expect_silence();
    assert_eq!(agent.stop(false), None);
    assert!(!cache_folder(&project).exists());
}

#[test]
fn it_guards_without_a_cache() {
    let project = Project::new("");
    let agent = Agent::new(&project);
    fs::write(cache_folder(&project), "a file, where a folder should be").unwrap();
    agent
        .edit("questions.md", "Seven", "Ten")
        .expect_denial("edited-history");
    agent
        .shell(|| project.replace("state.md", "| build |", "| biuld |"))
        .expect_silence();
    assert_eq!(agent.stop(false), None);
    assert!(
        reply_to(
            &mut project.command(&["hook"]),
            forbidden_edit(&agent).as_bytes()
        )
        .is_some()
    );
}

#[test]
fn a_damaged_cache_is_passed_over() {
    let project = Project::new("");
    let agent = Agent::new(&project);
    let call = agent.begin_command();
    let entries = files_under(&cache_folder(&project));
    assert!(!entries.is_empty());
    for name in entries.keys() {
        fs::write(cache_folder(&project).join(name), "{\"root\": 1").unwrap();
    }
    project.replace("state.md", "running", "runing");
    agent.end(call).expect_silence();
    agent
        .shell(|| project.replace("state.md", "| build |", "| biuld |"))
        .expect_findings(&["invalid-phase"]);
}

#[cfg(unix)]
#[test]
fn a_deleted_working_directory_changes_nothing() {
    let project = Project::new("");
    let mut agent = Agent::new(&project);
    agent.cwd = project.path("~/gone");
    fs::create_dir(&agent.cwd).unwrap();
    let mut command = std::process::Command::new("/bin/sh");
    command.args([
        "-c",
        "rmdir \"$PWD\" && exec \"$0\" hook",
        crate::support::BINARY,
    ]);
    command.current_dir(&agent.cwd).env_clear();
    assert!(reply_to(&mut command, forbidden_edit(&agent).as_bytes()).is_some());
    agent
        .shell(|| project.replace("state.md", "running", "runing"))
        .expect_findings(&["unknown-status"]);
}

#[test]
fn it_writes_nothing_in_the_project_and_waits_for_no_lock() {
    let project = Project::new("");
    let agent = Agent::new(&project);
    let lock = fs::File::create(project.path(".lock")).unwrap();
    lock.lock().unwrap();
    let files = project.snapshot();
    agent.start().expect_silence();
    agent
        .edit("state.md", "running", "runing")
        .expect_findings(&["unknown-status"]);
    agent
        .shell(|| project.replace("state.md", "runing", "running"))
        .expect_silence();
    assert_eq!(agent.stop(false), None);
    assert_eq!(project.snapshot(), files);
}

#[test]
fn its_memory_is_bounded_and_keeps_what_a_long_command_needs() {
    let (project, busy) = (Project::new(""), Project::new(""));
    let agent = Agent::new(&project);
    let long = agent.begin_command();
    let mut other = Agent::new(&project);
    other.cwd = busy.top().into();
    for count in 0..70 {
        busy.write("README.md", "x".repeat(count));
        other.shell(|| {}).expect_silence();
    }
    assert!(files_under(&cache_folder(&project).join("devrites-lsp/copies")).len() <= 65);
    project.replace("questions.md", "Seven", "Ten");
    agent.end(long).expect_findings(&["edited-history"]);
}

#[cfg(unix)]
#[test]
fn its_memory_is_private() {
    use std::os::unix::fs::PermissionsExt;
    let project = Project::new("");
    Agent::new(&project).begin_command();
    let folder = cache_folder(&project).join("devrites-lsp");
    let entries = files_under(&folder);
    assert!(!entries.is_empty());
    for path in entries
        .keys()
        .map(|name| folder.join(name))
        .chain([folder.clone()])
    {
        assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o077, 0);
    }
}
