//! What happens only on a terminal: the picker, colour, and the notice of a bare start.

use super::terminal::{CONFIRM, CTRL_C, DOWN, ENTER, ESCAPE, MENU, Terminal, WHICH, kept_text};
use crate::support::Project;
use crate::support::repository::*;

/// A paused project with no other open question.
fn agent(raised_at: &str) -> Project {
    let project = paused_since(raised_at);
    project
        .run(&["resolve", "--drop", "q-2026-03-05-002"])
        .exits(0);
    project
}

#[test]
fn three_agents_that_wait_on_one_id_are_answered_from_the_main_checkout() {
    let main = main_worktree(Project::empty());
    let third = add_worktree(&main, "a", agent("2026-03-05T09:00:00Z"));
    let first = add_worktree(&main, "b", agent("2026-03-05T01:00:00Z"));
    let second = add_worktree(&main, "c", agent("2026-03-05T05:00:00Z"));
    main.write("~/editor", r#"printf 'Both.\nThe note first.\n' >> "$1""#);

    let mut terminal = Terminal::start(&main, &["resolve"]);
    terminal.sees("waiting 9h, blocking").types(ENTER);
    terminal.sees("business: reaches absent members");
    terminal
        .sees("> 1. (recommended) A note")
        .types(DOWN)
        .types(ENTER);
    terminal.sees(CONFIRM).sees("    An email");
    assert!(!is_running(&first));
    terminal.types(ENTER).sees("Recorded: \"An email\"");

    terminal
        .sees("> Is a member told when a hold lapses? 🌱\n    waiting 5h")
        .types(ENTER)
        .chooses(MENU, "a line");
    terminal.sees("? Answer:").types("By $1 post").types(ENTER);
    terminal.sees(CONFIRM).types(ENTER);

    terminal
        .sees("> Is a member told when a hold lapses? 🌱\n    waiting 1h")
        .types(ENTER)
        .chooses(MENU, "editor");
    terminal.sees(CONFIRM).types(ENTER);
    terminal.sees("No question is open.").exits(0);

    assert_answered(&first, "An email");
    assert_answered(&second, "By $1 post");
    assert_answered(&third, "|\n    Both.\n    The note first.");
}

#[test]
fn nothing_is_written_when_the_user_backs_out() {
    let project = Project::new(PAUSE);
    let before = project.snapshot();
    let mut terminal = Terminal::start(&project, &["resolve"]);
    terminal.chooses(WHICH, "lapses").chooses(MENU, "a line");
    terminal.sees("? Answer:").types("Perhaps").types(ENTER);
    terminal.sees(CONFIRM).types("n").types(ENTER);
    terminal.sees("> As written: Perhaps").types(ESCAPE);
    terminal.sees("> Is a member told").types(ESCAPE).exits(0);

    let mut terminal = Terminal::start(&project, &["resolve"]);
    terminal.chooses(WHICH, "lapses").chooses(MENU, "email");
    terminal.sees(CONFIRM).types(CTRL_C).exits(1);

    project.write("~/editor", r#"echo Yes > "$1""#);
    let mut terminal = Terminal::start(&project, &["resolve", PAUSED, "--edit"]);
    terminal.sees(CONFIRM).types("n").types(ENTER).exits(1);
    let mut after = project.snapshot();
    after.remove("editor");
    assert_eq!(after, before);
}

#[test]
fn pasted_lines_are_all_kept() {
    let project = Project::new(PAUSE);
    let mut terminal = Terminal::start(&project, &["resolve", PAUSED]);
    terminal.chooses(MENU, "a line").sees("? Answer:");
    terminal
        .types("\x1b[200~One\rTwo\rThree\x1b[201~")
        .types(ENTER);
    terminal.sees(CONFIRM).types(ENTER).exits(0);
    assert_answered(&project, "|\n    One\n    Two\n    Three");
}

#[test]
fn a_question_can_be_dropped() {
    let project = Project::new(PAUSE);
    let mut terminal = Terminal::start(&project, &["resolve", PAUSED]);
    terminal.chooses(MENU, "drop").sees("? Why").types(ENTER);
    terminal
        .sees(CONFIRM)
        .types(ENTER)
        .sees("is dropped")
        .exits(0);
    assert_answered(&project, "dropped");
}

#[test]
fn a_question_that_is_reworded_meanwhile_is_not_answered() {
    let project = Project::new(PAUSE);
    let mut terminal = Terminal::start(&project, &["resolve"]);
    terminal
        .chooses(WHICH, "lapses")
        .chooses(MENU, "email")
        .sees(CONFIRM);
    project.replace("questions.md", "Is a member told", "Is nobody told");
    terminal.types(ENTER).sees("has been reworded");
    terminal.sees("> Is nobody told").types(ESCAPE).exits(0);
    assert!(!is_running(&project));
}

#[test]
fn output_is_coloured_but_a_questions_text_stays_text() {
    let project = Project::new(PAUSE);
    project.replace("questions.md", "🌱", "\u{1b}[2J");
    for command in ["inbox", "status", "resolve"] {
        let mut terminal = Terminal::start(&project, &[command]);
        terminal.sees("lapses? \\u{1b}[2J");
        let written = String::from_utf8_lossy(&terminal.written);
        assert!(written.contains("\u{1b}[") && !written.contains("\u{1b}[2J"));
    }
}

#[test]
fn a_bare_start_shows_the_inbox_unless_it_asks_for_the_server() {
    let project = Project::new(PAUSE);
    Terminal::start(&project, &[]).sees("1 waiting");
    Terminal::start(&Project::empty(), &[]).sees("--help");
    Terminal::start(&project, &["--stdio"]).sees("waiting for an editor");
}

#[test]
fn a_written_answer_outlasts_a_held_lock() {
    let project = Project::new(PAUSE);
    let lock = std::fs::File::create(project.path(".lock")).unwrap();
    lock.lock().unwrap();
    let mut terminal = Terminal::start(&project, &["resolve", PAUSED]);
    terminal.chooses(MENU, "a line").sees("? Answer:");
    terminal
        .types("By post")
        .types(ENTER)
        .sees(CONFIRM)
        .types(ENTER);
    terminal
        .sees("has held the lock")
        .sees("> As written: By post");
    lock.unlock().unwrap();
    terminal.types(ENTER).sees(CONFIRM).types(ENTER).exits(0);
    assert_answered(&project, "By post");
}

#[test]
fn an_answer_may_be_typed_into_the_menu() {
    let project = Project::new(PAUSE);
    let mut terminal = Terminal::start(&project, &["resolve", PAUSED]);
    terminal.chooses(MENU, "By post").sees(CONFIRM);
    assert!(!is_running(&project));
    terminal.types(ENTER).exits(0);
    assert_answered(&project, "By post");

    // These two letters are also in `A note`, which stays first.
    let project = Project::new(PAUSE);
    let mut terminal = Terminal::start(&project, &["resolve", PAUSED]);
    terminal.sees("> 1. (recommended)").types("No");
    terminal.sees("answer: No").types(DOWN).types(ENTER);
    terminal.sees(CONFIRM).types(ENTER).exits(0);
    assert_answered(&project, "No");
}

#[test]
fn an_abandoned_text_is_shown_again_and_is_no_draft() {
    let project = Project::new(PAUSE);
    let mut terminal = Terminal::start(&project, &["resolve"]);
    terminal.chooses(WHICH, "lapses").sees("? Your answer:");
    terminal.types("By pigeon").sees("By pigeon").types(ESCAPE);
    terminal.sees("Not recorded:\n    By pigeon");
    terminal.chooses(WHICH, "lapses").sees("> 1. (recommended)");
    terminal.chooses(MENU, "a line").sees("? Answer:");
    terminal.types("By post").types(CTRL_C).exits(1);
    terminal.sees("Not recorded:\n    By post");
    assert!(!is_running(&project));
}

#[test]
fn a_withdrawn_option_is_refused_and_the_new_ones_are_offered() {
    let project = Project::new(PAUSE);
    let mut terminal = Terminal::start(&project, &["resolve", PAUSED]);
    terminal.chooses(MENU, "email").sees(CONFIRM);
    project.replace("questions.md", "An email", "A call");
    terminal.types(ENTER).sees("no longer offers the option");
    terminal.chooses(MENU, "A call");
    terminal.sees(CONFIRM).types(ENTER).exits(0);
    assert_answered(&project, "A call");
}

#[test]
fn an_unclear_typed_answer_is_refused_in_the_menu_too() {
    let project = Project::new(PAUSE);
    project.replace(
        "questions.md",
        "answer:\n",
        "answer: By post, but\nonly in spring\n",
    );
    let mut terminal = Terminal::start(&project, &["resolve"]);
    terminal
        .chooses(WHICH, "lapses")
        .chooses(MENU, "As written");
    terminal
        .sees(CONFIRM)
        .types(ENTER)
        .sees("unclear whether line");
    assert!(!is_running(&project));
}

#[test]
fn a_signal_restores_the_terminal_and_keeps_the_text() {
    for (signal, status) in [("HUP", 129), ("INT", 130), ("TERM", 143)] {
        let project = Project::new(PAUSE);
        let script = r#"sh -c 'echo $$ > pid; exec devrites-lsp resolve'
            status=$?; stty -a > modes; exit $status"#;
        let mut terminal = Terminal::shell(&project, script);
        terminal.chooses(WHICH, "lapses").chooses(MENU, "a line");
        terminal.sees("? Answer:").types("By post").sees("By post");
        let kill = format!("kill -{signal} {}", project.read("~/pid"));
        let mut shell = std::process::Command::new("/bin/sh");
        assert!(shell.args(["-c", &kill]).status().unwrap().success());
        terminal.exits(status);

        let modes = project.read("~/modes");
        let modes: Vec<&str> = modes.split_whitespace().collect();
        assert!(modes.contains(&"icanon") && modes.contains(&"echo"));
        assert!(terminal.is_ordinary());
        assert_eq!(kept_text(&terminal.screen()), "By post\n");
    }
}

#[test]
fn a_lost_answer_is_offered_first() {
    let project = with_lost_answer();
    let mut terminal = Terminal::start(&project, &["resolve"]);
    terminal.chooses(WHICH, "lost answer");
    terminal.sees("> Record it again: By post").types(ENTER);
    terminal.sees(CONFIRM).types(ENTER).sees("is answered");
    assert_answered(&project, "By post");
}

#[test]
fn a_closed_question_that_lost_its_answer_can_be_decided_either_way() {
    for (row, answer) in [("again", "By post"), ("Keep", "By email")] {
        let project = with_lost_answer();
        project.run(&["resolve", PAUSED, "By email"]).exits(0);
        let mut terminal = Terminal::start(&project, &["resolve"]);
        terminal.chooses(WHICH, "lost answer").chooses(MENU, row);
        terminal.sees(CONFIRM).types(ENTER).sees("It supersedes");
        assert_answered(&project, answer);
        project.run(&["check"]).never_says("lost-answer");
    }
}

#[test]
fn long_questions_and_options_that_start_alike_can_be_told_apart() {
    let project = Project::new(PAUSE);
    let start =
        "When a hold lapses on a day on which the shed is shut and nobody is there to see it,";
    project.replace(
        "questions.md",
        "Is a member told",
        &format!("{start} is a member told"),
    );
    project.replace("questions.md", "Sort", &format!("{start} sort"));
    project.replace("questions.md", "An email", &format!("{start} an email"));
    let mut terminal = Terminal::start(&project, &["resolve"]);
    terminal.sees("it, is a member").sees("it, sort");
    terminal
        .chooses(WHICH, "is a member told")
        .sees(MENU)
        .sees("it, an email");
    terminal.types(ESCAPE).sees(&format!("? {WHICH}"));
    terminal.types(ESCAPE).exits(0);
}
