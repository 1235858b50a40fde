//! `watch`. Nothing here sleeps: that an item was no news shows when a later one is the next line.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::hook::{Agent, cache_folder};
use crate::support::repository::*;
use crate::support::{Outcome, Project};

struct Watch {
    child: Child,
    lines: Receiver<String>,
    notes: Receiver<String>,
}

impl Watch {
    fn start(project: &Project, options: &[&str]) -> Self {
        let mut command = project.command(&[&["watch"], options].concat());
        command.env("XDG_CACHE_HOME", cache_folder(project));
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let lines = lines_of(child.stdout.take().unwrap());
        let notes = lines_of(child.stderr.take().unwrap());
        let watch = Self {
            child,
            lines,
            notes,
        };
        assert!(next(&watch.notes).starts_with("Watching."));
        watch
    }

    /// The slug and the kind of the next item.
    #[track_caller]
    fn item(&self) -> String {
        let item: Value = serde_json::from_str(&next(&self.lines)).unwrap();
        format!("{} {}", item["slug"], item["kind"]).replace('"', "")
    }

    /// Asserts that nothing was new since the last item, by stopping an agent that is called `slug`.
    #[track_caller]
    fn had_no_news(&self, project: &Project, slug: &str) {
        stop(project, &format!("/work/{slug}"));
        assert_eq!(self.item(), format!("{slug} blocked"));
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

const JSON: &[&str] = &["--format", "json"];

fn lines_of(stream: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, lines) = mpsc::channel();
    let mut read = BufReader::new(stream).lines().map_while(Result::ok);
    std::thread::spawn(move || read.try_for_each(|line| sender.send(line)));
    lines
}

#[track_caller]
fn next(lines: &Receiver<String>) -> String {
    lines.recv_timeout(Duration::from_secs(60)).unwrap()
}

fn stop(project: &Project, folder: &str) {
    project.write(
        &format!("{folder}/state.md"),
        "phase: spec\nstatus: blocked\n",
    );
}

fn become_like(project: &Project, model: &Project) {
    for name in ["questions.md", "state.md"] {
        project.write(name, model.read(name));
    }
}

#[cfg(unix)]
fn git(project: &Project, words: &str) {
    let mut git = std::process::Command::new("git");
    git.args(["-c", "user.name=test", "-c", "user.email=test"])
        .args(words.split(' '))
        .current_dir(project.top())
        .env_clear()
        .envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    Outcome::of(&mut git).exits(0);
}

#[cfg(unix)]
fn committed(project: Project) -> Project {
    for words in ["init", "add .", "commit -m Start"] {
        git(&project, words);
    }
    project
}

#[test]
fn each_new_item_is_one_line_and_an_old_one_is_none() {
    let project = Project::new(PAUSE);
    let watch = Watch::start(&project, &[]);
    stop(&project, "/work/compost");
    let line = next(&watch.lines);
    assert!(
        line.contains("  stopped  compost in allotment é #1: "),
        "{line}"
    );
    Project::empty().run(&["watch"]).exits(2);
}

#[test]
fn an_item_that_was_over_is_new_again() {
    let (project, paused) = (Project::new(""), Project::new(PAUSE));
    let watch = Watch::start(&project, JSON);
    for slug in ["first", "second"] {
        become_like(&project, &paused);
        assert_eq!(watch.item(), "seed-swap question");
        become_like(&project, &Project::new(""));
        watch.had_no_news(&project, slug);
    }
}

#[test]
#[cfg(unix)]
fn a_worktree_that_is_added_or_moved_brings_no_news_and_is_followed() {
    let project = Project::new(PAUSE);
    stop(&project, "/work/compost");
    let project = committed(project);
    let watch = Watch::start(&project, JSON);
    git(&project, "worktree add ../side");
    watch.had_no_news(&project, "added");
    stop(&project, "~/../side/.devrites/work/own");
    assert_eq!(watch.item(), "own blocked");

    git(&project, "worktree move ../side ../moved");
    watch.had_no_news(&project, "moved");
    project.rename("~/../moved", "~/../renamed");
    watch.had_no_news(&project, "renamed");
    // The copies that are left behind come into the list, but they are as old as ever.
    project.run(&["resolve", PAUSED, "Yes"]).exits(0);
    project.replace("/work/compost/state.md", "blocked", "running");
    watch.had_no_news(&project, "dealt-with");
    stop(&project, "~/../renamed/.devrites/work/last");
    assert_eq!(watch.item(), "last blocked");
}

#[test]
#[cfg(unix)]
fn a_stash_that_comes_back_brings_no_news() {
    let project = Project::new("//- /work/compost/state.md\nphase: spec\nstatus: running");
    let project = committed(project);
    become_like(&project, &Project::new(PAUSE));
    stop(&project, "/work/compost");
    let watch = Watch::start(&project, JSON);
    git(&project, "stash");
    watch.had_no_news(&project, "while-away");
    git(&project, "stash pop");
    watch.had_no_news(&project, "when-back");
}

#[test]
fn a_repository_that_is_made_beneath_the_folder_is_followed() {
    let folder = Project::empty();
    folder.write("~/first/.devrites/ACTIVE", "");
    let watch = Watch::start(&folder, JSON);
    folder.write("~/team/second/.git/HEAD", "");
    stop(&folder, "~/first/.devrites/work/one");
    assert_eq!(watch.item(), "one blocked");
    stop(&folder, "~/team/second/.devrites/work/two");
    assert_eq!(watch.item(), "two blocked");
}

#[test]
#[cfg(unix)]
fn a_repository_that_is_renamed_meanwhile_is_followed() {
    let project = main_worktree(Project::new(""));
    let watch = Watch::start(&project, JSON);
    let renamed = project.top().with_file_name("renamed");
    std::fs::rename(project.top(), &renamed).unwrap();
    let state = renamed.join(".devrites/work/seed-swap/state.md");
    std::fs::write(state, "phase: spec\nstatus: blocked\n").unwrap();
    assert_eq!(watch.item(), "seed-swap blocked");
}

#[test]
fn an_agent_that_falls_silent_is_news_though_nothing_is_written() {
    let project = Project::empty();
    project.write("/ACTIVE", "seed-swap\n");
    project.write("/AFK", "");
    project.write("state.md", "phase: spec\nstatus: running\n");
    // With the clock that the program really has, since a pinned one would never get there.
    let mut command = project.command(&["wait", "--timeout", "60s", "--format", "json"]);
    command.env_remove("DEVRITES_NOW");
    let almost_silent = SystemTime::now() - Duration::from_secs(2 * 3600 - 2);
    for name in ["/ACTIVE", "/AFK", "state.md"] {
        let file = std::fs::File::options()
            .write(true)
            .open(project.path(name));
        file.unwrap().set_modified(almost_silent).unwrap();
    }
    let inbox = Outcome::of(&mut command).exits(0).json();
    assert_eq!(inbox["items"][0]["kind"], "silent");
}

#[test]
#[cfg(unix)]
fn the_command_gets_the_item_as_text_in_variables_and_may_fail() {
    let (project, paused) = (Project::new(""), Project::new(PAUSE));
    paused.replace("questions.md", "🌱", "$(echo ran) '; echo ran");
    let names = ["STATE", "KIND", "SLUG", "PROJECT", "SUMMARY"];
    let variables = names.map(|name| format!("\"$DEVRITES_{name}\"")).join(" ");
    let command = format!("printf '%s\\n' {variables}; exit 3");
    let watch = Watch::start(&project, &["--format", "json", "--exec", &command]);
    become_like(&project, &paused);
    assert_eq!(watch.item(), "seed-swap question");
    let summary =
        "seed-swap waits for you: Is a member told when a hold lapses? $(echo ran) '; echo ran";
    let expected = [
        "waiting",
        "question",
        "seed-swap",
        top_of(&project),
        summary,
    ];
    assert_eq!(names.map(|_| next(&watch.notes)), expected);
    assert!(next(&watch.notes).contains("exit status: 3"));
    watch.had_no_news(&project, "later");
}

#[test]
fn a_prompt_is_news_and_the_end_of_a_turn_only_under_afk() {
    let project = Project::new("");
    let watch = Watch::start(&project, JSON);
    let agent = Agent::new(&project);
    agent.append("README.md", "More.\n").expect_silence();
    assert_eq!(agent.stop(false), None);
    watch.had_no_news(&project, "compost");
    agent.notify("PermissionRequest", json!({"tool_name": "Bash"}));
    assert_eq!(watch.item(), "seed-swap prompt");

    // The notes may be deleted at any time.
    let notes = cache_folder(&project).join("devrites-lsp/turns");
    std::fs::rename(&notes, notes.with_extension("deleted")).unwrap();
    project.write("/AFK", "");
    watch.had_no_news(&project, "mulch");
    assert_eq!(agent.stop(false), None);
    assert_eq!(watch.item(), "seed-swap turn-ended");
}
