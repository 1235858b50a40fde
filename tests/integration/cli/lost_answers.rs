//! A person's answer that a stale copy has erased: seeing it, and `resolve --again`.

use crate::support::Project;
use crate::support::repository::*;

const RESTORING: &str = "resolve seed-swap/q-2026-03-05-001 --again";

#[test]
fn again_restores_a_lost_answer_and_nothing_else() {
    let project = with_lost_answer();
    let before = project.snapshot();
    project
        .run(&["resolve", PAUSED, "--again", "--dry-run"])
        .exits(0)
        .says("+answer: By post\n");
    project
        .run(&["resolve", "q-2026-03-05-002", "--again"])
        .exits(5)
        .says("nothing to record again");
    project.run(&["resolve", "q-9", "--again"]).exits(3);
    project.run(&["resolve", "--again"]).exits(5);
    for other in ["Yes", "--drop", "--edit", "--supersede", "--clear-pause"] {
        project.run(&["resolve", PAUSED, "--again", other]).exits(5);
    }
    assert_eq!(project.snapshot(), before);

    project.run(&["resolve", PAUSED, "--again"]).exits(0);
    assert_answered(&project, "By post");
    project.run(&["resolve", PAUSED, "--again"]).exits(5);
}

#[test]
fn again_supersedes_another_answer() {
    let project = with_lost_answer();
    project.run(&["resolve", PAUSED, "By email"]).exits(0);
    project
        .run(&["resolve", PAUSED, "--again", "--dry-run"])
        .exits(0)
        .says("+supersedes: ");
    project
        .run(&["resolve", PAUSED, "--again"])
        .exits(0)
        .says("It supersedes");
    assert_answered(&project, "By post");
    assert!(project.read("questions.md").contains("answer: By email\n"));
}

#[test]
fn a_full_id_finds_the_worktree_that_lost_the_answer() {
    let main = main_worktree(Project::new(PAUSE));
    let agent = add_worktree(&main, "a", with_lost_answer());
    main.run(&["resolve", FULL_ID, "--again"]).exits(0);
    assert_answered(&agent, "By post");
    assert!(!is_running(&main));
}

#[test]
fn inbox_and_show_give_the_answer_and_its_command_once() {
    let project = with_lost_answer();
    for is_closed in [false, true] {
        if is_closed {
            project.run(&["resolve", PAUSED, "By email"]).exits(0);
        }
        for command in [&["inbox"][..], &["show", PAUSED]] {
            let outcome = project
                .run(command)
                .exits(0)
                .says("Earlier answer")
                .says("By post\n");
            assert_eq!(outcome.stdout.matches(RESTORING).count(), 1, "{outcome:?}");
        }
    }
    project.run(&["resolve", PAUSED, "--again"]).exits(0);
    project.run(&["inbox"]).never_says("Earlier answer");
}
