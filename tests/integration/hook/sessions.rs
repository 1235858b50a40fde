//! The start and the stop of a conversation.

use serde_json::json;

use super::Agent;
use super::agent::codes;
use crate::support::Project;

const STATE: &str = "state.md";
const BLOCKING: &str = "\n## q-2026-03-06-001\nstatus: open\ngate: blocking\nquestion: Who pays?\n";

#[test]
fn a_start_says_why_the_workspace_needs_a_person() {
    for (changes, expected) in [
        (
            "//- use table-pause",
            [
                "is waiting",
                "q-2026-03-05-001:\n> Is a member told when a hold lapses?",
            ],
        ),
        (
            "//- state.md edit\n- | status | running |\n+ | status | awaiting_human |",
            ["is stuck", "no pause"],
        ),
        (
            "//- state.md edit\n- | status | running |\n+ | status | blocked |",
            ["is stopped", "blocked"],
        ),
    ] {
        let text = Agent::new(&Project::new(changes)).start().text();
        assert!(expected.iter().all(|part| text.contains(part)), "{text}");
    }
    Agent::new(&Project::new("")).start().expect_silence();
    Agent::new(&Project::new("//- /ACTIVE\nabsent"))
        .start()
        .expect_silence();
}

#[test]
fn a_stop_is_held_once_for_what_the_conversation_broke() {
    for (old, new, code) in [
        (
            "| running |",
            "| awaiting_human |",
            "awaiting-without-question",
        ),
        ("| build |", "| biuld |", "invalid-phase"),
        (
            "| schema | 4 |",
            "| schema | 4 |\n| afk_slices_remaining | few |",
            "invalid-afk-counter",
        ),
    ] {
        let project = Project::new("");
        let agent = Agent::new(&project);
        agent.edit(STATE, old, new).expect_findings(&[code]);
        agent
            .edit(STATE, "# State\n", "# State\n\nMoved.\n")
            .expect_silence();
        assert_eq!(codes(&agent.stop(false).unwrap()), [code]);
        assert_eq!(agent.stop(true), None);
        assert_eq!(Agent::new(&project).stop(false), None);

        agent
            .shell(|| project.replace(STATE, new, old))
            .expect_silence();
        assert_eq!(agent.stop(false), None);
        project.replace(STATE, old, new);
        assert_eq!(agent.stop(false), None, "this time someone else broke it");
    }
}

#[test]
fn a_fence_that_hides_an_open_question_holds_a_stop() {
    let project = Project::new("");
    let agent = Agent::new(&project);
    let fenced = format!("```\n{}", project.read("questions.md"));
    agent
        .shell(|| project.write("questions.md", &fenced))
        .expect_findings(&["stray-fence"]);
    assert_eq!(codes(&agent.stop(false).unwrap()), ["stray-fence"]);
}

#[test]
fn a_blocking_question_is_not_told_but_holds_a_stop_until_it_has_its_pause() {
    let project = Project::new("");
    let agent = Agent::new(&project);
    agent.append("questions.md", BLOCKING).expect_silence();
    assert_eq!(codes(&agent.stop(false).unwrap()), ["unpaused-question"]);
    let paused = "| status | awaiting_human |\n| question_id | q-2026-03-06-001 |";
    agent
        .edit(STATE, "| status | running |", paused)
        .expect_silence();
    assert_eq!(agent.stop(false), None);
}

#[test]
fn an_older_fault_or_a_lesser_one_holds_no_stop() {
    let project = Project::new("");
    let agent = Agent::new(&project);
    project.replace(STATE, "| running |", "| awaiting_human |");
    agent
        .append(STATE, "- 2026-03-05T10:00:00Z build: looked around\n")
        .expect_silence();
    agent
        .append("README.md", "[a](a.md)\n")
        .expect_findings(&["broken-link"]);
    agent
        .edit("questions.md", "status: open", "status: opne")
        .expect_findings(&["invalid-question-status"]);
    assert_eq!(agent.stop(false), None);
}

#[test]
fn a_long_command_does_not_answer_for_another_conversation() {
    let project = Project::new("");
    let (builder, writer) = (Agent::new(&project), Agent::new(&project));
    let build = builder.begin_command();
    writer
        .edit(STATE, "| build |", "| biuld |")
        .expect_findings(&["invalid-phase"]);
    builder.end(build).expect_silence();
    assert_eq!(builder.stop(false), None);
    assert!(writer.stop(false).is_some());
}

#[test]
fn a_subagents_fault_holds_the_subagent_and_its_parent_only_after_it() {
    let project = Project::new("");
    let parent = Agent::new(&project);
    let (guilty, other) = (parent.subagent("a1"), parent.subagent("a2"));
    guilty
        .edit(STATE, "| build |", "| biuld |")
        .expect_findings(&["invalid-phase"]);
    let running = json!([{"id": "a1", "type": "subagent", "status": "running"}]);
    assert_eq!(parent.stop(false), None);
    assert_eq!(parent.stop_with(json!({"background_tasks": running})), None);
    assert_eq!(other.stop(false), None);
    assert!(guilty.stop(false).is_some() && guilty.stop(true).is_none());
    assert!(parent.stop(false).is_some());
}

#[test]
fn a_blocking_question_that_is_too_damaged_to_be_seen_holds_a_stop() {
    for (question, code) in [
        (
            BLOCKING.replace("open", "pending"),
            "invalid-question-status",
        ),
        (BLOCKING.replace("06-001", "02-001"), "duplicate-question"),
    ] {
        let project = Project::new("");
        let agent = Agent::new(&project);
        agent
            .append("questions.md", &question)
            .expect_findings(&[code]);
        assert_eq!(codes(&agent.stop(false).unwrap()), [code]);
    }
}

#[test]
fn a_reworded_fault_is_no_news_and_is_still_the_agents() {
    let project = Project::new("");
    let agent = Agent::new(&project);
    agent
        .edit(STATE, "| build |", "| biuld |")
        .expect_findings(&["invalid-phase"]);
    agent
        .edit(STATE, "| biuld |", "| making |")
        .expect_silence();
    assert_eq!(codes(&agent.stop(false).unwrap()), ["invalid-phase"]);
}

#[test]
fn a_fault_that_a_shared_file_brings_into_a_workspace_holds_a_stop() {
    let project = super::guards::with_field("| afk_slices_remaining | none |");
    let agent = Agent::new(&project);
    agent
        .write("/AFK", "")
        .expect_findings(&["invalid-afk-counter"]);
    assert_eq!(codes(&agent.stop(false).unwrap()), ["invalid-afk-counter"]);
}
