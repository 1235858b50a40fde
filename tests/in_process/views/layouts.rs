//! No layout of Git's hides an agent, and one folder may stand for several repositories.

use std::fs;
use std::path::Path;

use crate::support::repository::*;
use crate::support::{Outcome, Project};

/// A folder in no project, in which a test lays out its repositories.
struct Disk(Project);

impl Disk {
    fn new() -> Self {
        Self(Project::empty())
    }

    /// `@` in the text stands for the disk's own folder.
    fn write(&self, path: &str, text: &str) {
        let text = text.replace('@', top_of(&self.0));
        self.0.write(&format!("~/{path}"), text);
    }

    /// A main checkout whose agent needs nobody.
    fn checkout(&self, top: &str) {
        self.write(&format!("{top}/.git/HEAD"), "ref: refs/heads/main\n");
        self.write(&format!("{top}/.devrites/ACTIVE"), "");
    }

    /// The record `side`, which says that its worktree is at `recorded`.
    fn record(&self, repository: &str, recorded: &str) {
        let record = format!("{repository}/worktrees/side");
        self.write(&format!("{record}/commondir"), "../..\n");
        self.write(&format!("{record}/gitdir"), &format!("{recorded}/.git\n"));
    }

    /// The worktree `side`, which says that its repository is at `recorded`.
    fn worktree(&self, top: &str, recorded: &str) {
        let pointer = format!("gitdir: {recorded}/worktrees/side\n");
        self.write(&format!("{top}/.git"), &pointer);
    }

    fn pause(&self, top: &str) {
        let paused = Project::new(PAUSE);
        for name in ["state.md", "questions.md"] {
            let path = format!("{top}/.devrites/work/seed-swap/{name}");
            self.write(&path, &paused.read(name));
        }
    }

    fn run(&self, folder: &str, arguments: &[&str]) -> Outcome {
        self.0.run_in(&self.0.top().join(folder), &[], arguments)
    }

    /// The state and the project of each item that holds an agent up.
    fn inbox(&self, folder: &str) -> Vec<String> {
        let inbox = self.run(folder, &["inbox", "--format", "json"]).exits(0);
        let mut rows = Vec::new();
        for item in inbox.json()["items"].as_array().unwrap() {
            let project = Path::new(item["project"].as_str().unwrap());
            let project = project.strip_prefix(self.0.top()).unwrap_or(project);
            let row = format!("{} {}", item["state"].as_str().unwrap(), project.display());
            if !row.starts_with("open") {
                rows.push(row.replace('\\', "/"));
            }
        }
        rows
    }
}

#[test]
fn a_worktree_and_its_repository_find_each_other_though_their_paths_are_stale() {
    for (top, recorded_top, recorded_repository) in [
        // The repository was renamed, or mounted in a container.
        ("app/trees/side", "@/old/trees/side", "@/old/.git"),
        ("side", "@/side", "@/old/.git"),
        ("trees/side", "@/trees/side", "@/old/.git"),
        ("app/trees/side", "/in-a-box/trees/side", "/in-a-box/.git"),
        ("trees/side", "/in-a-box/trees/side", "/in-a-box/app/.git"),
        // The worktree was.
        ("trees/renamed", "@/trees/side", "@/app/.git"),
        ("side", "/in-a-box", "@/app/.git"),
    ] {
        let disk = Disk::new();
        disk.checkout("app");
        disk.record("app/.git", recorded_top);
        disk.worktree(top, recorded_repository);
        disk.pause(top);
        assert_eq!(disk.inbox("app"), [format!("waiting {top}")]);

        fs::remove_dir_all(disk.0.top().join(top).join(".devrites")).unwrap();
        disk.pause("app");
        assert_eq!(disk.inbox(top), ["waiting app"], "{recorded_top}");
    }
}

#[test]
fn a_repository_that_was_copied_has_the_worktree_that_was_copied_with_it() {
    let disk = Disk::new();
    for top in ["app", "copy"] {
        disk.checkout(top);
        disk.record(&format!("{top}/.git"), "@/app/trees/side");
        disk.worktree(&format!("{top}/trees/side"), "@/app/.git");
    }
    disk.pause("copy/trees/side");
    assert_eq!(disk.inbox("copy"), ["waiting copy/trees/side"]);
    assert_eq!(disk.inbox("app"), [""; 0]);
}

#[test]
fn a_worktree_that_was_simply_deleted_is_passed_over() {
    for recorded in ["@/side", "@/trees/side", "@/app/.claude/worktrees/side"] {
        let disk = Disk::new();
        disk.checkout("app");
        disk.record("app/.git", recorded);
        // Another repository's worktree of the same name is not taken for it.
        disk.record("other/.git", "@/others");
        disk.worktree("others", "@/other/.git");
        disk.pause("others");
        assert_eq!(disk.inbox("app"), [""; 0], "{recorded}");
    }
}

#[test]
fn what_cannot_be_found_is_stuck_and_says_what_mends_it() {
    let disk = Disk::new();
    disk.checkout("app");
    let says = |folder, mend| {
        let items = disk.run(folder, &["inbox", "--format", "json"]).json();
        assert_eq!(items["items"][0]["state"], "stuck");
        assert!(items["items"][0]["reason"].as_str().unwrap().contains(mend));
    };
    for recorded in ["/in-a-box/side", "Q:/src/side"] {
        disk.record("app/.git", recorded);
        says("app", "git worktree prune");
    }
    disk.record("app/.git", "@/stick/side");
    disk.write("app/.git/worktrees/side/locked", "");
    says("app", "git worktree unlock");

    disk.worktree("far/away/alone", "@/old/.git");
    says("far/away/alone", "git worktree repair");
}

#[test]
fn a_bare_repository_has_the_inbox_of_its_worktrees() {
    let disk = Disk::new();
    for name in ["HEAD", "objects/info/packs", "refs/heads/main"] {
        disk.write(&format!("app.git/{name}"), "");
    }
    disk.write("app.git/config", "[core]\n\tbare = true\n");
    disk.record("app.git", "@/a/b/side");
    disk.worktree("a/b/side", "@/app.git");
    disk.pause("a/b/side");
    for folder in ["app.git", "app.git/refs", "a/b/side", "."] {
        assert_eq!(disk.inbox(folder), ["waiting a/b/side"], "{folder}");
    }
}

#[test]
fn a_main_checkout_that_does_not_hold_its_repository_is_found() {
    let disk = Disk::new();
    disk.write("store/config", "[core]\n\tbare = false\n");
    disk.record("store", "@/side");
    disk.worktree("side", "@/store");
    disk.write("far/main/.git", "gitdir: @/store\n");
    disk.pause("far/main");
    assert_eq!(disk.inbox("far/main"), ["waiting far/main"]);
    assert_eq!(disk.inbox("side"), ["stuck store"]);

    disk.write(
        "store/config.worktree",
        "[core]\n\tworkTree = ../far/main\n",
    );
    assert_eq!(disk.inbox("side"), ["waiting far/main"]);

    disk.0.rename("~/far/main", "~/main");
    disk.write("store/config.worktree", "");
    assert_eq!(disk.inbox("side"), ["waiting main"]);
}

#[test]
fn the_engines_own_worktrees_are_skipped() {
    let disk = Disk::new();
    let top = "app/.scratch/parallel-wt/b1/SLICE-002";
    disk.checkout("app");
    disk.record("app/.git", &format!("@/{top}"));
    disk.worktree(top, "@/app/.git");
    disk.pause(top);
    for folder in ["app", top] {
        assert_eq!(disk.inbox(folder), [""; 0]);
    }
}

#[test]
fn a_folder_in_no_project_covers_those_up_to_two_levels_beneath_it() {
    let disk = Disk::new();
    for top in ["src/a", "src/work/b", "src/too/deep/c"] {
        disk.checkout(top);
        disk.pause(top);
    }
    disk.pause("src/no-git");
    disk.checkout("src/d");
    disk.record("src/d/.git", "@/outside");
    disk.worktree("outside", "@/src/d/.git");
    disk.pause("outside");
    let expected = ["outside", "src/a", "src/no-git", "src/work/b"];
    assert_eq!(
        disk.inbox("src"),
        expected.map(|it| format!("waiting {it}"))
    );
    disk.run("src", &["log"]).exits(0).says("in work/b");
    disk.run("src/work", &["resolve", FULL_ID, "Yes"]).exits(0);

    let short = ["inbox", "--format", "short"];
    assert_eq!(disk.run("src", &short).exits(0).stdout, "");
    let asked_for = disk.run(".", &[&short[..], &["-C", "src"]].concat());
    assert!(asked_for.stdout.starts_with("3 waiting"));
}

#[test]
fn the_folder_may_be_named_anywhere_before_two_dashes() {
    let disk = Disk::new();
    disk.pause("a/b");
    for arguments in [
        &["show", FULL_ID, "-C", "a/b"][..],
        &["-C", "a", "show", "-C", "b", FULL_ID],
        &["inbox", "-Ca/b"],
    ] {
        disk.run(".", arguments).exits(0).says("hold lapses");
    }
    for (answer, recorded) in [(&["-Cheap"][..], "-Cheap"), (&["--", "-C"], "-C")] {
        let start = ["resolve", FULL_ID, "-C", "a/b", "--dry-run"];
        let outcome = disk.run(".", &[&start, answer].concat());
        outcome.exits(0).says(&format!("+answer: {recorded}\n"));
    }
    disk.run("a/b", &["inbox", "-C"]).exits(2);
}

#[test]
fn a_slug_may_start_with_a_dash() {
    let project = Project::new(PAUSE);
    project.rename("/work/seed-swap", "/work/-wip");
    let id = format!("-wip/{PAUSED}");
    project.run(&["show", &id]).exits(0);
    let by_option = ["resolve", "--workspace", "-wip", PAUSED, "No", "--dry-run"];
    project.run(&by_option).exits(0);
    project.run(&["resolve", "--human", &id, "Yes"]).exits(0);
    let mistyped = project.run(&["resolve", "--dorp", PAUSED]);
    mistyped.exits(5).says("'--drop'");
}
