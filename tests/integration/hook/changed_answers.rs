//! An answer that a person has changed reaches each conversation once.

use serde_json::json;

use super::Agent;
use crate::support::Project;
use crate::support::repository::{column, inbox};

const NEW: &str = "q-2026-03-05-001";

fn change(project: &Project) {
    let command = [
        "resolve",
        "--human",
        "--supersede",
        "q-2026-03-02-001",
        "Ten days",
    ];
    project.run(&command).exits(0);
}

/// An agent that has built the slice which the answer is about.
fn at_work(project: &Project) -> Agent<'_> {
    let agent = Agent::new(project);
    agent
        .append("state.md", "- [x] SLICE-002 built\n")
        .expect_silence();
    agent
}

#[track_caller]
fn assert_is_the_news(text: &str) {
    for part in [
        &format!("{NEW} replaces q-2026-03-02-001. Built on the old one: SLICE-002"),
        "> Before: Seven days.\n> Now: Ten days",
        "cite the new question's id in decisions.md",
    ] {
        assert!(text.contains(part), "{text}");
    }
    assert!(!text.contains("review --agree"), "{text}");
}

#[test]
fn it_is_told_after_the_next_call_and_ends_when_it_is_cited() {
    let project = Project::new("");
    let agent = at_work(&project);
    assert_is_the_news(&agent.shell(|| change(&project)).text());
    agent.shell(|| {}).expect_silence();
    agent.start().expect_silence();
    assert_eq!(agent.stop(false), None);
    assert_eq!(inbox(&project)[0]["kind"], "changed-answer");

    agent
        .append("decisions.md", &format!("- DEC-003: Ten days ({NEW}).\n"))
        .expect_silence();
    assert!(!column(&inbox(&project), "kind").contains(&"changed-answer"));
}

#[test]
fn any_event_that_reaches_the_main_agent_will_do() {
    let tellings: [fn(&Agent) -> String; 3] = [
        |agent| agent.start().text(),
        |agent| agent.context("UserPromptSubmit", json!({})).text(),
        |agent| agent.stop(false).unwrap(),
    ];
    for tell in tellings {
        let project = Project::new("");
        let agent = at_work(&project);
        change(&project);
        agent.subagent("a1").shell(|| {}).expect_silence();
        assert_eq!(agent.stop(true), None);
        assert_is_the_news(&tell(&agent));
        agent.shell(|| {}).expect_silence();
    }
}

#[test]
fn a_conversation_about_something_else_hears_of_it_only_if_it_starts_meanwhile() {
    let project = Project::new("//- state.md edit\n+ - [x] SLICE-002 built");
    let agent = Agent::new(&project);
    change(&project);
    agent.shell(|| {}).expect_silence();
    assert_is_the_news(&agent.start().text());
    agent.append("brief.md", "More.\n").expect_silence();
}

#[test]
fn it_comes_after_the_findings_of_the_same_call() {
    let project = Project::new("");
    let agent = at_work(&project);
    change(&project);
    let text = agent.edit("state.md", "| build |", "| biuld |").text();
    assert!(text.contains("invalid-phase"), "{text}");
    assert_is_the_news(&text);
}
