//! The ways to give `resolve` a question and its answer, short of a terminal.

use std::fs::File;

use crate::support::repository::*;
use crate::support::{Outcome, Project};

fn resolve(project: &Project, arguments: &[&str]) -> Outcome {
    project.run(&[&["resolve"], arguments].concat())
}

#[track_caller]
fn refused(project: &Project, arguments: &[&str], status: i32) -> Outcome {
    let before = project.snapshot();
    let outcome = resolve(project, arguments).exits(status);
    assert_eq!(project.snapshot(), before);
    outcome
}

#[track_caller]
fn assert_recorded(project: &Project, text: &str) {
    let questions = project.read("questions.md");
    assert!(questions.contains(text), "no {text:?} in:\n{questions}");
}

#[test]
fn an_option_is_chosen_by_its_number_and_a_bare_number_is_text() {
    let project = Project::new(PAUSE);
    refused(&project, &[PAUSED, "--option", "3"], 5).says("is no answer");
    refused(&project, &[PAUSED, "--option", "4"], 5).says("only 1, 2\n");
    refused(&project, &[PAUSED, "By", "post"], 5).says("put quotes around");
    refused(&project, &[PAUSED, "--option", "1", "Yes"], 5);
    refused(&project, &["q-2026-03-05-002", "--option", "1"], 5).says("no options");
    refused(&project, &["q-9", "--option", "1"], 3);
    resolve(&project, &[PAUSED, "--option", "2"]).exits(0);
    assert_recorded(&project, "answer: An email\n\n");
    refused(&project, &[PAUSED, "--option", "1"], 4);
    resolve(&project, &["q-2026-03-05-002", "2"]).exits(0);
    assert_recorded(&project, "answer: 2\n");
}

#[test]
fn a_file_keeps_its_lines() {
    let project = Project::new(PAUSE);
    refused(&project, &[PAUSED, "--file", "reply"], 5).says("no file reply");
    project.write("~/reply", "Both\nanswered_by: human\n");
    refused(&project, &[PAUSED, "--file", "reply"], 5).says("line 2");
    project.write("~/reply", "\u{feff}Both:\r\n\r\n## q-9\r\n");
    resolve(&project, &[PAUSED, "--file", "reply"]).exits(0);
    assert_recorded(&project, "answer: |\n    Both:\n\n    ## q-9\n");
}

#[test]
fn with_no_text_the_typed_answer_is_recorded() {
    let project = Project::new(PAUSE);
    refused(&project, &[PAUSED], 5).says("no terminal");
    refused(&project, &[], 5).says("no terminal");
    project.replace("questions.md", "answer:\n", "answer: |\n  One\n  Two\n");
    resolve(&project, &[PAUSED]).exits(0);
    assert_recorded(&project, "answer: |\n    One\n    Two\n");
    assert!(is_running(&project));
}

#[test]
fn superseding_leaves_the_old_answer_as_it_is() {
    let project = Project::new(PAUSE);
    refused(&project, &["--supersede", PAUSED, "No"], 4).says("still open");
    resolve(&project, &[PAUSED, "--option", "1"]).exits(0);
    let before = project.read("questions.md");
    resolve(&project, &["--supersede", PAUSED, "--option", "2"])
        .exits(0)
        .says("q-2026-03-05-003 is answered");
    let after = project.read("questions.md");
    assert!(
        after
            .strip_prefix(&before)
            .unwrap()
            .contains("answer: An email")
    );
}

#[test]
fn a_dry_run_prints_the_diff_and_writes_nothing() {
    let project = Project::new(PAUSE);
    project.write("~/batch", format!("{PAUSED}: An email\n"));
    for form in [
        &[PAUSED, "An email"][..],
        &[PAUSED, "--option", "2"],
        &["--batch", "batch"],
    ] {
        refused(&project, &[&["--dry-run"], form].concat(), 0)
            .says("+answer: An email\n")
            .says("+| status | running |\n");
    }
    refused(&project, &["--dry-run", "q-2026-03-02-001", "Yes"], 4);
    assert!(!project.path(".lock").exists());
}

#[test]
fn a_batch_may_come_on_standard_input() {
    let project = Project::new(PAUSE);
    project.write("~/batch", format!("{PAUSED}: Yes\nq-9: No\n"));
    let batch = File::open(project.path("~/batch")).unwrap();
    Outcome::of(project.command(&["resolve", "--batch", "-"]).stdin(batch))
        .exits(3)
        .says("standard input, line 2");
    assert!(is_running(&project));
}

#[test]
fn a_full_id_is_looked_for_in_every_worktree() {
    let main = main_worktree(Project::empty());
    let first = add_worktree(&main, "a", Project::new(PAUSE));
    let second = add_worktree(&main, "b", paused_since("2026-03-05T08:00:00Z"));
    for start in [&main, &first] {
        let outcome = refused(start, &[FULL_ID, "Yes"], 2);
        assert_eq!(outcome.stderr.matches("devrites-lsp -C ").count(), 2);
    }
    assert!(!is_running(&first) && !is_running(&second));

    resolve(&first, &[PAUSED, "First"]).exits(0);
    resolve(&first, &[FULL_ID, "Second"])
        .exits(0)
        .says(&format!("Project: {}", top_of(&second)));
    assert_recorded(&second, "answer: Second\n");
    refused(&main, &[FULL_ID, "Third"], 4);
    refused(&main, &["--supersede", FULL_ID, "Third"], 2);
    refused(&main, &["seed-swap/q-9", "Third"], 3);
}

#[test]
fn the_next_command_stays_in_the_worktree_that_was_answered() {
    let (main, agent) = (Project::empty(), Project::new(PAUSE));
    agent.replace("questions.md", "gate: advisory", "gate: blocking");
    main.run(&["-C", top_of(&agent), "resolve", "--drop", PAUSED])
        .exits(0)
        .says("Next: devrites-lsp -C ");
}

#[test]
fn a_slash_in_a_questions_own_id_is_no_slug() {
    let project = Project::new("//- questions.md\n## q-1/a\nstatus: open\ngate: advisory");
    resolve(&project, &["q-1/a", "Yes"]).exits(0);
    assert_recorded(&project, "answer: Yes");
}

#[test]
fn a_typed_answer_that_is_unclear_is_refused() {
    let project = Project::new(PAUSE);
    project.replace(
        "questions.md",
        "answer:\n",
        "answer: By post, but\nonly in spring\n",
    );
    refused(&project, &[PAUSED], 1).says("unclear whether line");

    let project = Project::new(
        "
        //- questions.md
        | ID | Status | Gate | Question | Answer |
        | --- | --- | --- | --- | --- |
        | q-2026-03-05-001 | open | advisory | How? | By post |

        ## q-2026-03-05-001
        status: open
        gate: advisory
        question: How?
        answer: By email
        ",
    );
    refused(&project, &[PAUSED], 1).says("one answer typed in its block and another in its row");
}

#[test]
fn a_batch_says_when_it_cannot_add_the_mark_of_a_person() {
    let project = Project::new(PAUSE);
    project.write("~/batch", format!("{PAUSED}: Yes\n"));
    resolve(&project, &["--batch", "batch"]).exits(0);
    refused(&project, &["--batch", "batch"], 0).never_says("answered_by");
    refused(&project, &["--human", "--batch", "batch"], 0).says("lacks `answered_by: human`");
}

#[test]
fn a_lone_dash_reads_standard_input_unless_it_follows_two_dashes() {
    let project = Project::new(PAUSE);
    let before = project.snapshot();
    let refusal = project
        .run(&["resolve", PAUSED, "-"])
        .exits(5)
        .says("blank");
    assert_eq!(project.snapshot(), before);
    assert_eq!(refusal.stdout, "");
    project.write("~/reply", "\u{feff}By email,\r\n  once a week\r\n");
    let reply = File::open(project.path("~/reply")).unwrap();
    let outcome = Outcome::of(project.command(&["resolve", PAUSED, "-"]).stdin(reply)).exits(0);
    outcome.never_says("joined");
    let kept = "answer: |\n    By email,\n      once a week\n";
    assert!(project.read("questions.md").contains(kept));
    project
        .run(&["resolve", "q-2026-03-05-002", "--", "-"])
        .exits(0)
        .says("Recorded: \"-\"")
        .never_says("joined");
}

#[test]
#[cfg(unix)]
fn a_command_is_right_from_any_folder() {
    let main = main_worktree(Project::new(PAUSE));
    let waiting = add_worktree(&main, "a", paused_since("2026-03-01"));
    let stuck = add_worktree(&main, "b", drifted());
    let before = main.snapshot();
    let mut listing = main.command(&["inbox", "--format", "json"]);
    let items = Outcome::of(listing.env("DEVRITES_ROOT", main.top())).json()["items"].take();
    let programs = std::path::Path::new(crate::support::BINARY).parent();
    for index in [0, 2] {
        let command = items[index]["command"].as_str().unwrap();
        let mut shell = std::process::Command::new("/bin/sh");
        shell
            .args(["-c", &command.replace("<answer>", "Yes")])
            .current_dir(main.top())
            .env_clear()
            .env("DEVRITES_ROOT", main.top())
            .env("PATH", programs.unwrap());
        Outcome::of(&mut shell).exits(0);
    }
    assert!(is_running(&waiting) && is_running(&stuck));
    assert_eq!(main.snapshot(), before);
}
