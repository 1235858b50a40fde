//! The copies that each worktree has of a workspace that is committed.

use crate::support::Project;
use crate::support::repository::*;

fn short(project: &Project) -> String {
    project.run(&["inbox", "--format", "short"]).exits(0).stdout
}

fn waiting_in(project: &Project) -> Vec<String> {
    let mut items = inbox(project);
    items.retain(|item| item["state"] == "waiting");
    let projects = column(&items, "project").into_iter();
    projects.map(String::from).collect()
}

/// The main checkout and two worktrees, with the same pause in each.
fn three_copies() -> [Project; 3] {
    let main = main_worktree(Project::new(PAUSE));
    let [a, b] = ["a", "b"].map(|name| add_worktree(&main, name, Project::new(PAUSE)));
    [main, a, b]
}

#[test]
fn equal_copies_are_the_one_with_afk_or_else_our_own_or_else_the_main_one() {
    let [main, a, b] = three_copies();
    a.write("state.md", a.read("state.md").replace('\n', "\r\n"));
    let outside = add_worktree(&main, "c", Project::empty());
    assert_eq!(waiting_in(&outside), [top_of(&main)]);
    assert_eq!(waiting_in(&a), [top_of(&a)]);
    b.write("/AFK", "");
    assert_eq!(waiting_in(&a), [top_of(&b)]);
    assert_eq!(short(&a), "1 waiting\n");
    b.run(&["status"]).never_says("In other worktrees");

    a.run(&["resolve", "--human", FULL_ID, "Yes"]).exits(0);
    assert_answered(&b, "Yes");
    assert!(!is_running(&a) && !is_running(&main));
}

#[test]
fn copies_that_differ_and_projects_that_are_alike_are_each_listed() {
    let [main, a, _b] = three_copies();
    a.replace("state.md", "SLICE-001 built", "SLICE-001 built anew");
    assert_eq!(waiting_in(&main), [top_of(&main), top_of(&a)]);
    let outcome = main.run(&["resolve", FULL_ID, "Yes"]);
    outcome.exits(2).says("any of 2 workspaces");

    let folder = Project::empty();
    for name in ["one", "other"] {
        let project = main_worktree(Project::new(PAUSE));
        std::fs::rename(project.top(), folder.top().join(name)).unwrap();
    }
    assert_eq!(waiting_in(&folder).len(), 2);
}

#[test]
fn a_folder_that_is_named_is_the_one_that_is_meant() {
    let [main, a, b] = three_copies();
    b.write("/AFK", "");
    a.let_rest();
    main.run(&["resolve", "-C", top_of(&a), "--human", FULL_ID, "Yes"])
        .exits(0);
    assert_answered(&a, "Yes");
    assert!(!is_running(&b));

    b.replace("questions.md", "🌱", "Or by whom?");
    main.run(&["resolve", "-C", top_of(&a), FULL_ID, "No"])
        .exits(4);
}

#[test]
fn a_question_that_is_closed_in_one_copy_waits_in_none() {
    let [main, a, b] = three_copies();
    a.run(&["resolve", PAUSED, "Yes"]).exits(0);
    assert_eq!(waiting_in(&main), [""; 0]);
    assert!(!short(&main).contains("waiting"));
    main.run(&["resolve", FULL_ID, "No"]).exits(4);

    // Another question may have the same id.
    b.replace("questions.md", "🌱", "Or by whom?");
    assert_eq!(waiting_in(&main), [top_of(&b)]);
    assert!(short(&main).starts_with("1 waiting"));
    main.run(&["resolve", "--human", FULL_ID, "No"]).exits(0);
    assert_answered(&b, "No");
}

#[test]
fn a_lost_answer_is_listed_though_another_copy_still_has_it() {
    let main = main_worktree(with_lost_answer());
    let other = add_worktree(&main, "a", Project::new(PAUSE));
    other.run(&["resolve", PAUSED, "By post"]).exits(0);
    assert_eq!(waiting_in(&other), [top_of(&main)]);
    assert!(short(&other).starts_with("1 waiting"));
    other.run(&["resolve", FULL_ID, "--again"]).exits(0);
    assert_answered(&main, "By post");
}

#[test]
fn work_that_is_archived_in_one_copy_is_over_unless_its_slug_was_taken_again() {
    let [main, a, b] = three_copies();
    main.write("/archive/.keep", "");
    main.rename("/work/seed-swap", "/archive/seed-swap");
    assert_eq!(inbox(&a).len(), 0);
    assert_eq!(short(&a), "");

    b.write("/archive/seed-swap/state.md", "phase: done\n");
    assert_eq!(waiting_in(&a), [top_of(&b)]);
}

#[test]
fn the_log_has_what_copies_share_once_and_the_rest_of_each() {
    let [main, a, _b] = three_copies();
    let twice = "- 2026-03-05T09:00:00Z retried\n".repeat(2);
    a.write("state.md", a.read("state.md") + &twice);
    let log = main.run(&["log", "--format", "json"]).json();
    let entries = log["entries"].as_array().unwrap();
    let texts = ["build: SLICE-001 built", "retried", "retried"];
    assert_eq!(column(entries, "text"), texts);
    assert_eq!(column(entries, "project"), [&main, &a, &a].map(top_of));
}
