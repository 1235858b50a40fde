//! A person at a terminal is marked as one, and is asked where a script gets the default.

use super::terminal::{CONFIRM, DOWN, ENTER, ESCAPE, MENU, Terminal, WHICH};
use crate::support::Project;
use crate::support::repository::*;

const MEANING: &str = "? What does 2";

#[track_caller]
fn assert_unmarked(project: &Project, answer: &str) {
    let questions = project.read("questions.md");
    assert!(
        questions.contains(&format!("answer: {answer}\n")),
        "{questions}"
    );
    assert!(!questions.contains("answered_by"), "{questions}");
    assert!(!project.path("human/journal.jsonl").exists());
}

/// Adds the workspace `slug`, a copy of the active one but for the wording of its paused question.
fn add_namesake(project: &Project, slug: &str) {
    for name in ["state.md", "questions.md"] {
        let text = project.read(name).replace("a hold lapses", "it rains");
        project.write(&format!("/work/{slug}/{name}"), text);
    }
}

#[test]
fn a_terminal_implies_human() {
    for prefix in ["", "CLAUDECODE=", "CODEX_HOME=/nowhere"] {
        let project = Project::new(PAUSE);
        let script = format!("{prefix} devrites-lsp resolve {PAUSED} Yes | cat");
        Terminal::shell(&project, &script).exits(0);
        assert_answered(&project, "Yes");
        assert!(project.read("human/journal.jsonl").contains("Yes"));
    }
}

#[test]
fn an_agent_or_a_script_is_neither_marked_nor_asked() {
    for prefix in [
        "CLAUDECODE=1",
        "CODEX_THREAD_ID=7",
        "CODEX_SANDBOX=seatbelt",
        "</dev/null",
    ] {
        let project = Project::new(PAUSE);
        add_namesake(&project, "rota");
        Terminal::shell(
            &project,
            &format!("{prefix} devrites-lsp resolve {PAUSED} 2"),
        )
        .exits(0);
        assert_unmarked(&project, "2");
    }
}

#[test]
fn no_human_declines_in_every_form() {
    let project = Project::new(PAUSE);
    project
        .run(&["resolve", "--human", "--no-human", PAUSED, "Yes"])
        .exits(5);
    Terminal::start(&project, &["resolve", "--no-human", PAUSED, "Yes"]).exits(0);
    assert_unmarked(&project, "Yes");

    let project = Project::new(PAUSE);
    let mut terminal = Terminal::start(&project, &["resolve", "--no-human"]);
    terminal.chooses(WHICH, "lapses").chooses(MENU, "email");
    terminal.sees(CONFIRM).types(ENTER).sees("is answered");
    assert_unmarked(&project, "An email");

    let project = Project::new(PAUSE);
    project.write("~/editor", r#"echo Yes > "$1""#);
    let mut terminal = Terminal::start(&project, &["resolve", "--no-human", PAUSED, "--edit"]);
    terminal.sees(CONFIRM).types(ENTER).exits(0);
    assert_unmarked(&project, "Yes");
}

#[test]
fn a_bare_number_may_be_the_option_or_the_text() {
    let project = Project::new(PAUSE);
    let before = project.snapshot();
    let mut terminal = Terminal::start(&project, &["resolve", PAUSED, "2"]);
    terminal.sees("> Option 2: An email").types(ESCAPE).exits(1);
    let mut terminal = Terminal::start(&project, &["resolve", PAUSED, "3"]);
    terminal.sees("your own words").types(ENTER).exits(1);
    Terminal::shell(
        &project,
        &format!("devrites-lsp resolve {PAUSED} 2 2>&1 | cat"),
    )
    .sees("`--option 2` for that option");
    assert_eq!(project.snapshot(), before);

    let mut terminal = Terminal::start(&project, &["resolve", PAUSED, "2"]);
    terminal.sees(MEANING).types(DOWN).types(ENTER).exits(0);
    assert_answered(&project, "2");
}

#[test]
fn a_number_is_asked_about_wherever_it_was_written() {
    for form in [
        &[PAUSED, "2."][..],
        &[PAUSED, "--file", "reply"],
        &["--batch", "batch"],
        &[PAUSED],
    ] {
        let project = Project::new(PAUSE);
        project.write("~/reply", "2\n");
        project.write("~/batch", format!("{PAUSED}: 2\n"));
        project.replace("questions.md", "answer:\n", "answer: 2\n");
        let mut terminal = Terminal::start(&project, &[&["resolve"], form].concat());
        terminal.sees(MEANING).types(ENTER).exits(0);
        assert_answered(&project, "An email");
    }
    let project = Project::new(PAUSE);
    let mut terminal = Terminal::start(&project, &["resolve", PAUSED]);
    terminal.chooses(MENU, "a line").chooses("Answer:", "2");
    terminal.sees(MEANING).types(ENTER);
    terminal.sees(CONFIRM).types(ENTER).exits(0);
    assert_answered(&project, "An email");
}

#[test]
fn a_number_that_leaves_no_doubt_is_text() {
    for (words, answer) in [
        (&["--", "2"][..], "2"),
        (&["7"], "7"),
        (&["2 days"], "2 days"),
    ] {
        let project = Project::new(PAUSE);
        Terminal::start(&project, &[&["resolve", PAUSED], words].concat()).exits(0);
        assert_answered(&project, answer);
    }
}

#[test]
fn an_id_that_is_open_in_several_workspaces_is_asked_about() {
    let project = Project::new(PAUSE);
    add_namesake(&project, "rota");
    let before = project.snapshot();
    let mut terminal = Terminal::start(&project, &["resolve", PAUSED, "Yes"]);
    terminal.sees("fits 2 workspaces").types(ESCAPE).exits(1);
    Terminal::shell(
        &project,
        &format!("devrites-lsp resolve {PAUSED} Yes 2>&1 | cat"),
    )
    .sees("--workspace rota");
    assert_eq!(project.snapshot(), before);

    let mut terminal = Terminal::start(&project, &["resolve", PAUSED, "Yes"]);
    terminal
        .sees("fits 2 workspaces")
        .types("rains")
        .types(ENTER)
        .exits(0);
    assert!(
        project
            .read("/work/rota/questions.md")
            .contains("answer: Yes")
    );
    assert!(!is_running(&project));
}

#[test]
fn a_named_workspace_is_not_asked_about() {
    for script in [
        "devrites-lsp resolve --workspace seed-swap ",
        "devrites-lsp resolve seed-swap/",
        "DEVRITES_WORKSPACE=.devrites/work/seed-swap devrites-lsp resolve ",
    ] {
        let project = Project::new(PAUSE);
        add_namesake(&project, "rota");
        Terminal::shell(&project, &format!("{script}{PAUSED} Yes")).exits(0);
        assert_answered(&project, "Yes");
    }
}

#[test]
fn an_id_that_is_open_only_in_another_worktree_is_asked_about() {
    for own in [Project::empty(), Project::new("")] {
        let main = main_worktree(own);
        let agent = add_worktree(&main, "a", Project::new(PAUSE));
        let mut terminal = Terminal::start(&main, &["resolve", PAUSED, "Yes"]);
        terminal.sees("Answer it there?").types(ENTER).exits(0);
        assert_answered(&agent, "Yes");
    }
}

#[test]
fn a_full_id_that_is_open_in_two_worktrees_is_asked_about() {
    let main = main_worktree(Project::new(PAUSE));
    let agent = add_worktree(&main, "a", paused_since("2026-03-05T08:00:00Z"));
    let mut terminal = Terminal::start(&main, &["resolve", FULL_ID, "Yes"]);
    terminal.sees("fits 2").types(DOWN).types(ENTER).exits(0);
    assert_answered(&agent, "Yes");
    assert!(!is_running(&main));
}
