//! Projects that are worktrees of one repository. Git's records are written as Git writes them.

use serde_json::Value;

use super::Project;

pub const PAUSE: &str = "//- use table-pause";
pub const PAUSED: &str = "q-2026-03-05-001";
pub const FULL_ID: &str = "seed-swap/q-2026-03-05-001";

pub fn main_worktree(project: Project) -> Project {
    project.write("~/.git/HEAD", "ref: refs/heads/main\n");
    project
}

/// Makes `project` the worktree called `name` of the repository in `main`.
pub fn add_worktree(main: &Project, name: &str, project: Project) -> Project {
    let record = format!("~/.git/worktrees/{name}");
    let pointer = format!("gitdir: {}\n", main.path(&record).display());
    project.write("~/.git", pointer);
    main.write(&format!("{record}/commondir"), "../..\n");
    let way_back = format!("{}\n", project.path("~/.git").display());
    main.write(&format!("{record}/gitdir"), way_back);
    project
}

/// A paused project whose question was raised at `time`.
pub fn paused_since(time: &str) -> Project {
    let project = Project::new(PAUSE);
    let proposed = "proposed: A note on the shed board\n";
    let with_time = format!("{proposed}raised_at: {time}\n");
    project.replace("questions.md", proposed, &with_time);
    project
}

pub fn top_of(project: &Project) -> &str {
    project.top().to_str().unwrap()
}

pub fn is_running(project: &Project) -> bool {
    project.read("state.md").contains("| status | running |")
}

#[track_caller]
pub fn assert_answered(project: &Project, answer: &str) {
    let questions = project.read("questions.md");
    let expected = format!("answer: {answer}\nanswered_by: human\n");
    assert!(questions.contains(&expected), "{questions}");
    assert!(is_running(project));
}

/// A project in which a person has answered `By post`, and stale copies have been written back.
pub fn with_lost_answer() -> Project {
    let project = Project::new(PAUSE);
    let stale = ["questions.md", "state.md"].map(|name| (name, project.read(name)));
    project
        .run(&["resolve", "--human", PAUSED, "By post"])
        .exits(0);
    for (name, text) in stale {
        project.write(name, text);
    }
    project
}

pub fn inbox(project: &Project) -> Vec<Value> {
    let outcome = project.run(&["inbox", "--format", "json"]).exits(0);
    outcome.json()["items"].as_array().unwrap().clone()
}

/// The text under `key` in each of `objects`.
pub fn column<'a>(objects: &'a [Value], key: &str) -> Vec<&'a str> {
    let texts = objects.iter().map(|object| object[key].as_str().unwrap());
    texts.collect()
}

/// A project whose pause is for a question that was dropped.
pub fn drifted() -> Project {
    let project = Project::new("//- use table-pause");
    project.write("questions.md", format!("## {PAUSED}\nstatus: dropped\n"));
    project
}

pub fn review(project: &Project) -> Vec<Value> {
    let outcome = project.run(&["review", "--format", "json"]).exits(0);
    outcome.json()["items"].as_array().unwrap().clone()
}
