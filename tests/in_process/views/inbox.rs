//! `inbox`.

use serde_json::json;

use crate::support::Project;
use crate::support::repository::*;

fn short(project: &Project) -> String {
    project.run(&["inbox", "--format", "short"]).exits(0).stdout
}

fn stopped() -> Project {
    let project = Project::new("//- questions.md\n# Questions");
    project.replace("state.md", "| running |", "| blocked |");
    project
}

#[test]
fn an_item_has_the_documented_keys() {
    let project = paused_since("2026-03-05T00:55:00Z");
    let mut item = inbox(&project).remove(0);
    assert!(item["command"].take().is_string());
    let expected = json!({
        "state": "waiting",
        "kind": "question",
        "project": top_of(&project),
        "slug": "seed-swap",
        "phase": "build",
        "reason": "the agent waits on q-2026-03-05-001",
        "command": null,
        "context": [],
        "command_reason": null,
        "since": "2026-03-05T00:55:00Z",
        "id": PAUSED,
        "gate": "blocking",
        "question": "Is a member told when a hold lapses? 🌱",
        "options": [
            {"text": "A note on the shed board", "recommended": true,
             "rationale": "logic: no addresses to keep", "number": 1},
            {"text": "An email", "recommended": false,
             "rationale": "business: reaches absent members", "number": 2},
        ],
        "proposed": "A note on the shed board",
        "raised_at": "2026-03-05T00:55:00Z",
        "earlier_answer": null, "earlier_status": null,
        "status": "open", "slice": null, "impact": null, "typed_answer": null,
        "answer": null, "answered_at": null, "answered_by": null,
        "supersedes": null, "superseded_by": null,
    });
    assert_eq!(item, expected);
    project
        .run(&["inbox"])
        .exits(0)
        .says("seed-swap, blocking, asked 2026-03-05 00:55 (9h 5m ago)")
        .says("1. A note on the shed board (recommended)\n           2. An email\n")
        .says("1 waiting, 1 open.");
}

#[test]
fn every_worktree_is_listed_by_state_and_then_oldest_first() {
    let main = main_worktree(Project::empty());
    let blocked = add_worktree(&main, "a", stopped());
    let later = add_worktree(&main, "b", paused_since("2026-03-05T08:00:00Z"));
    let stuck = add_worktree(&main, "c", drifted());
    let earlier = add_worktree(&main, "d", paused_since("2026-03-05T09:00:00+02:00"));
    for start in [&main, &later] {
        let items = inbox(start);
        assert_eq!(
            column(&items, "state"),
            ["waiting", "waiting", "stuck", "stopped", "open", "open"]
        );
        assert_eq!(
            column(&items, "project")[..4],
            [&earlier, &later, &stuck, &blocked].map(top_of)
        );
        assert_eq!(short(start), "2 waiting, 1 stuck, 1 stopped\n");
    }
}

#[test]
fn a_worktree_that_is_gone_or_unreadable_hides_no_other() {
    let main = main_worktree(Project::empty());
    drop(add_worktree(&main, "a", Project::new(PAUSE)));
    let damaged = add_worktree(&main, "b", Project::new(PAUSE));
    damaged.write("questions.md", b"\xff");
    main.write("~/.git/worktrees/c/gitdir", b"\xff");
    let _sound = add_worktree(&main, "d", Project::new(PAUSE));
    assert_eq!(short(&main), "1 waiting, 2 stuck\n");
    main.run(&["inbox"])
        .says("questions.md is not UTF-8")
        .says("Git's record of this worktree");
    main.run(&["resolve", FULL_ID, "Yes"]).exits(0);
}

#[test]
fn short_is_silent_when_no_agent_is_held_up() {
    for project in [Project::empty(), Project::new("")] {
        let outcome = project.run(&["inbox", "--format", "short"]).exits(0);
        assert_eq!(outcome.stdout + &outcome.stderr, "");
    }
}

#[test]
fn a_stray_fence_is_listed_only_if_it_hides_an_open_question() {
    let with_hidden = |status: &str| {
        Project::new(&format!(
            "//- questions.md\n```\nlog\n\n## q-1\nstatus: {status}\ngate: blocking"
        ))
    };
    assert_eq!(short(&with_hidden("dropped")), "");
    with_hidden("open")
        .run(&["inbox"])
        .says("A stray fence on line 1 of questions.md hides the open question q-1")
        .says("1 stuck.");
}

#[test]
fn no_item_has_the_command_that_answers_another_question() {
    let project = Project::new(PAUSE);
    project.replace("state.md", "| awaiting_human |", "| running |");
    let items = inbox(&project);
    assert_eq!(column(&items, "state"), ["waiting", "open"]);
    let ids = [PAUSED, "q-2026-03-05-002"];
    for (command, id) in column(&items, "command").into_iter().zip(ids) {
        assert!(
            command.ends_with(&format!("{id} \"<answer>\"")),
            "{command}"
        );
    }
}

#[test]
fn an_empty_inbox_differs_from_no_project() {
    Project::new("//- questions.md\n# Questions")
        .run(&["inbox"])
        .exits(0)
        .says("No agent needs you.");
    for project in [Project::empty(), main_worktree(Project::empty())] {
        project.run(&["inbox"]).exits(2).says("no .devrites");
    }
}

#[test]
fn text_from_a_file_cannot_steer_the_terminal() {
    let project = Project::new(PAUSE);
    project.replace("questions.md", "🌱", "\u{1b}[2J");
    project.replace("questions.md", "An email", "An \u{1b}[2Jemail");
    project.replace("state.md", "SLICE-001 built", "\u{1b}[2J");
    let dry_run = ["resolve", "--dry-run", PAUSED, "Yes"];
    for arguments in [
        &["inbox"][..],
        &["show", PAUSED],
        &["status"],
        &["log"],
        &dry_run,
    ] {
        project
            .run(arguments)
            .exits(0)
            .says("\\u{1b}[2J")
            .never_says("\u{1b}");
    }
}

#[test]
#[cfg(unix)]
fn a_linked_work_folder_does_not_pass_for_an_empty_one() {
    let project = Project::new(PAUSE);
    std::fs::rename(project.path("/work"), project.path("/real")).unwrap();
    std::os::unix::fs::symlink("real", project.path("/work")).unwrap();
    assert_eq!(short(&project), "1 stuck\n");
    project.run(&["inbox"]).says("work is a symbolic link");
}

#[test]
fn the_main_checkout_of_a_submodule_is_found_from_its_other_worktree() {
    let (main, linked) = (Project::new(PAUSE), Project::empty());
    let repository = main.top().with_file_name("modules");
    let record = repository.join("worktrees/linked");
    std::fs::create_dir_all(&record).unwrap();
    std::fs::write(record.join("commondir"), "../..\n").unwrap();
    let config = "[core]\n\tworktree = \"../allotment é #1\"\n";
    std::fs::write(repository.join("config"), config).unwrap();
    linked.write("~/.git", format!("gitdir: {}\n", record.display()));
    assert_eq!(short(&linked), "1 waiting\n");
}
