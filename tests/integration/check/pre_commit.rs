//! `--check --pre-commit`, in a real Git repository. `tests/packaging` runs it through pre-commit.

use std::env;
use std::process::Command;

use crate::support::{Outcome, Project};

const WORKSPACE: &str = ".devrites/work/seed-swap";
const PLAN: &str = ".devrites/work/seed-swap/plan.md";
const BRIEF: &str = ".devrites/work/seed-swap/brief.md";

/// Git may find neither the user's settings nor a repository around the project.
fn isolate(command: &mut Command, project: &Project) {
    command
        .current_dir(project.top())
        .env_clear()
        .env("PATH", env::var_os("PATH").unwrap())
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .env("GIT_CEILING_DIRECTORIES", project.top().parent().unwrap());
}

fn git(project: &Project, arguments: &[&str]) {
    let mut command = Command::new("git");
    isolate(&mut command, project);
    command.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
    Outcome::of(command.args(arguments)).exits(0);
}

fn committed(fixture: &str) -> Project {
    let project = Project::new(fixture);
    git(&project, &["init"]);
    git(&project, &["add", "."]);
    git(&project, &["commit", "--message", "Start"]);
    project
}

fn hook_command(project: &Project, arguments: &[&str]) -> Command {
    let mut command = project.command(&["--check", "--pre-commit"]);
    isolate(command.args(arguments), project);
    command
}

fn hook(project: &Project, arguments: &[&str]) -> Outcome {
    Outcome::of(&mut hook_command(project, arguments))
}

#[test]
fn a_changed_file_has_its_whole_workspace_checked_and_no_other() {
    let project = committed("");
    project.write("plan.md", "# Plan\n");
    project.write("/work/other/state.md", "phase: nonsense\n");
    hook(&project, &[BRIEF])
        .exits(1)
        .says("error[stub-section]")
        .never_says("work/other");
}

#[test]
fn a_shared_file_is_checked_alone() {
    let project = committed("");
    project.write("plan.md", "# Plan\n");
    project.write("/AFK", "mode: x\n");
    hook(&project, &[".devrites/AFK"])
        .exits(1)
        .says("Checked 0 workspaces (1 file): 1 error");
}

#[test]
fn a_commit_that_touches_no_workspace_checks_none() {
    let project = committed("");
    project.write("plan.md", "# Plan\n");
    hook(&project, &[]).exits(0).says("Checked 0 workspaces");
}

#[test]
fn a_file_that_is_deleted_or_moved_away_has_its_workspace_checked() {
    for change in [&["rm", PLAN][..], &["mv", PLAN, "plan.md"]] {
        let project = committed("");
        git(&project, change);
        hook(&project, &[]).exits(1).says("plan.md");
    }
}

#[test]
fn a_workspace_that_is_deleted_whole_is_not_checked() {
    let project = committed("");
    git(&project, &["rm", "-r", WORKSPACE]);
    hook(&project, &[]).exits(0).says("Checked 0 workspaces");

    // A resolve leaves its lock file, and with it the folder.
    project.write(".lock", "");
    hook(&project, &[]).exits(0).says("Checked 0 workspaces");
}

#[test]
fn a_deletion_in_the_archive_is_not_checked() {
    let project = committed("//- /archive/old/state.md\nphase: x\n//- /archive/old/plan.md\nx");
    git(&project, &["rm", ".devrites/archive/old/plan.md"]);
    hook(&project, &[]).exits(0).says("Checked 0 workspaces");
}

#[test]
fn deletions_come_from_the_range_that_pre_commit_names() {
    let project = committed("");
    git(&project, &["tag", "start"]);
    git(&project, &["rm", PLAN]);
    // With no commit in common, as in a shallow clone.
    git(&project, &["checkout", "--orphan", "unrelated"]);
    git(&project, &["commit", "--message", "Delete the plan"]);
    let since = |from| {
        let range = [("PRE_COMMIT_FROM_REF", from), ("PRE_COMMIT_TO_REF", "HEAD")];
        Outcome::of(hook_command(&project, &[]).envs(range))
    };
    since("start").exits(1).says("plan.md");
    since("HEAD").exits(0).says("Checked 0 workspaces");
    since("--output=x").exits(2).says("cannot ask Git");
}

#[test]
fn finished_work_does_not_go_stale_by_being_touched() {
    let project = committed("");
    project.replace("state.md", "| phase | build |", "| phase | done |");
    project.write("plan.md", "# Plan\n\nAnother plan.\n");
    project.run(&["--check", WORKSPACE]).says("stale-readiness");
    hook(&project, &[PLAN])
        .says("Checked 1 workspace")
        .never_says("stale-readiness");
}

#[test]
fn outside_a_repository_nothing_is_called_clean() {
    hook(&Project::new(""), &[]).exits(2).says("cannot ask Git");
}
