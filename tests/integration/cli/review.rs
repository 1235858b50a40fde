//! `review` on a terminal of 80 by 24, and beside other writers.

use std::process::Stdio;

use super::terminal::{CONFIRM, CTRL_C, DOWN, ENTER, ESCAPE, MENU, Terminal};
use crate::support::Project;
use crate::support::repository::{column, review};

const JOURNAL: &str = "human/journal.jsonl";

#[test]
fn the_example_morning_takes_one_key_for_each_decision() {
    let project = Project::example("morning");
    let mut terminal = Terminal::start_small(&project, &["review"]);
    for number in 1..=20 {
        terminal.sees(&format!("{number} of 20")).sees("q quit");
        assert!(!terminal.screen().contains("more below"));
        terminal.types(if number == 2 { "s" } else { "a" });
    }
    terminal.sees("That was the last one").types(ENTER);
    terminal
        .sees("19 agreed, 0 changed, 1 left to review.")
        .exits(0);
    assert!(terminal.is_ordinary());
    assert_eq!(column(&review(&project), "text"), ["Any number"]);
}

#[test]
fn an_agreement_is_written_at_once_and_can_be_taken_back() {
    let project = Project::new("");
    let mut terminal = Terminal::start_small(&project, &["review"]);
    terminal.sees("1 of 3").types("a").sees("2 of 3");
    assert_eq!(review(&project).len(), 2);
    terminal.types("u").sees("is taken back").sees("1 of 3");
    assert_eq!(review(&project).len(), 3);
    terminal.types("a").sees("2 of 3").types(CTRL_C).exits(0);
    assert_eq!(review(&project).len(), 2);
    assert!(terminal.is_ordinary());
}

#[test]
fn a_change_ends_with_what_to_tell_the_agent() {
    let project = Project::example("morning");
    let mut terminal = Terminal::start_small(&project, &["review", "tool-loans"]);
    terminal.sees("1 of 5").types("c").sees(MENU).types(ESCAPE);
    terminal.sees("1 of 5").types("c").chooses(MENU, "week");
    terminal
        .sees(CONFIRM)
        .types(ENTER)
        .sees("2 of 5")
        .types("sss");
    terminal
        .sees("5 of 5")
        .types("c")
        .sees(MENU)
        .types("Keep a log")
        .types(ENTER);
    terminal.sees(CONFIRM).types(ENTER);
    terminal
        .sees("Next for tool-loans:")
        .sees("q-2026-03-05-002")
        .exits(0);
    let questions = project.read("/work/tool-loans/questions.md");
    for answer in ["One week", "Keep a log"] {
        assert!(questions.contains(&format!("answer: {answer}\nanswered_by: human\n")));
    }
}

#[test]
fn an_entry_that_is_reworded_on_screen_is_shown_again_and_not_agreed_to() {
    let project = Project::new("//- questions.md\n# Questions\n//- assumptions.md remove");
    let mut terminal = Terminal::start_small(&project, &["review"]);
    terminal.sees("no scheduled job");
    project.replace("decisions.md", "no scheduled job", "a nightly job");
    terminal
        .types("a")
        .sees("has been reworded")
        .sees("a nightly job");
    assert!(!project.path(JOURNAL).exists());
    terminal
        .types("a")
        .sees("Agreed to DEC-002")
        .types("q")
        .exits(0);
    assert!(project.read(JOURNAL).contains("a nightly job"));
}

#[test]
fn a_long_entry_scrolls_and_a_paste_is_no_key() {
    let lines: String = (1..=30).map(|n| format!("- Reason {n}.\n")).collect();
    let project = Project::new(&format!(
        "//- questions.md\n# Questions\n//- assumptions.md remove\n//- decisions.md\n## DEC-001 Poll\n{lines}"
    ));
    let mut terminal = Terminal::start_small(&project, &["review"]);
    terminal
        .sees("more below")
        .types("\x1b[200~a paste\x1b[201~");
    terminal
        .types(DOWN)
        .types(" ")
        .sees("Reason 30.")
        .types("q")
        .exits(0);
    assert!(!project.path(JOURNAL).exists());
}

#[test]
fn reviews_that_run_at_once_beside_an_agent_lose_nothing() {
    let entries: String = (1..=40)
        .map(|n| format!("- DEC-{n:03}: Choice {n}\n"))
        .collect();
    let project = Project::new(&format!("//- decisions.md\n{entries}"));
    let mut reviews = Vec::new();
    for first in [1, 1, 11, 21, 31] {
        let ids = Vec::from_iter((first..first + 10).map(|n| format!("DEC-{n:03}")));
        let mut command = project.command(&["review", "--agree"]);
        reviews.push(command.args(ids).stdout(Stdio::null()).spawn().unwrap());
    }
    let mut questions = project.read("questions.md");
    for number in 1..=20 {
        questions += &format!("\n## q-{number}\nstatus: open\ngate: advisory\n");
        project.write("questions.md", &questions);
    }
    for mut process in reviews {
        assert!(process.wait().unwrap().success());
    }
    assert_eq!(project.read("questions.md"), questions);
    assert_eq!(project.read(JOURNAL).lines().count(), 40);
    assert_eq!(column(&review(&project), "kind"), ["picked", "assumption"]);
}

#[test]
fn superseding_a_decision_with_no_answer_asks_for_one() {
    let project = Project::new("");
    project
        .run(&["resolve", "--supersede", "DEC-002"])
        .exits(5)
        .says("no terminal");
    let mut terminal = Terminal::start_small(&project, &["resolve", "--supersede", "DEC-002"]);
    terminal.sees(MENU).types("Run a job").types(ENTER);
    terminal.sees(CONFIRM).types(ENTER);
    terminal.sees("It supersedes DEC-002").exits(0);
    assert!(project.read("questions.md").contains("answer: Run a job\n"));
}
