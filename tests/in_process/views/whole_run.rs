//! One feature from `spec` to `ship`, with the inbox and the next step wherever the agent ends its
//! turn. Its files are those of `tool-loans` in the example morning, laid down phase by phase.

use crate::support::Project;
use crate::support::repository::{column, inbox};

const FOLDER: &str = "/work/tool-loans";
const QUESTION: &str = "q-2026-03-05-001";

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Attended,
    Afk,
    Autocomplete,
}

struct Run {
    project: Project,
    finished: Project,
    /// The rows and ticks of `state.md` that outlast a phase.
    rest_of_state: String,
}

impl Run {
    fn new() -> Self {
        let (project, finished) = (Project::empty(), Project::example("morning"));
        project.write("/ACTIVE", "tool-loans\n");
        project.write("~/src/loans.py", finished.read("~/src/loans.py"));
        Self {
            project,
            finished,
            rest_of_state: String::new(),
        }
    }

    fn writes(&self, names: &str) {
        for name in names.split(' ') {
            let path = format!("{FOLDER}/{name}.md");
            self.project.write(&path, self.finished.read(&path));
        }
    }

    fn appends(&self, name: &str, text: &str) {
        let path = format!("{FOLDER}/{name}");
        self.project.write(&path, self.project.read(&path) + text);
    }

    fn moves_to(&self, phase: &str, status: &str, action: &str) {
        let cursor = format!(
            "| schema | 4 |\n| phase | {phase} |\n| status | {status} |\n\
             | next_action | {action} |\n{}",
            self.rest_of_state
        );
        self.project.write(&format!("{FOLDER}/state.md"), cursor);
    }

    /// The inbox has items of these `kinds`, and it and the status both recommend `next`.
    #[track_caller]
    fn shows(&self, kinds: &[&str], next: &str) {
        self.project.date_to("2026-03-05T10:00:00Z");
        let items = inbox(&self.project);
        assert_eq!(column(&items, "kind"), kinds);
        let status = self.project.run(&["status", "--format", "json"]).json();
        let mut commands = column(&items, "command");
        commands.push(status["workspaces"][0]["next_command"].as_str().unwrap());
        for command in commands {
            assert!(command.ends_with(next), "{command}");
        }
    }
}

fn play(mode: Mode) {
    let mut run = Run::new();
    // Where the agent goes on by itself, nobody is called, and one command would restart it.
    let stop = |run: &Run, kinds: &[&str], next: &str| match mode {
        Mode::Autocomplete => run.shows(&[], "/rite-autocomplete"),
        Mode::Attended | Mode::Afk => run.shows(kinds, next),
    };

    run.writes("README brief spec decisions assumptions questions");
    run.moves_to("spec", "running", "/rite-clarify");
    run.shows(&[], "/rite-clarify");
    run.writes("decision-coverage");
    run.moves_to("clarify", "running", "/rite-define");
    match mode {
        Mode::Attended => {}
        Mode::Afk => run.project.write("/AFK", "max_slices: 1\n"),
        Mode::Autocomplete => run.project.write("/AFK", "mode: autocomplete\n"),
    }
    stop(&run, &[], "/rite-define");

    run.writes("architecture plan tasks traceability");
    run.moves_to("plan", "running", "/rite-vet");
    stop(&run, &["approve-plan"], "/rite-vet");
    run.rest_of_state += "| plan_approved | 2026-03-05T09:00:00Z |\n";
    run.writes("test-plan gates eng-review");
    run.moves_to("vet", "running", "/rite-build");
    stop(&run, &[], "/rite-build");

    run.rest_of_state += "\n- [x] SLICE-001 built\n";
    run.moves_to("build", "running", "/rite-build");
    run.appends("state.md", "| afk_slices_remaining | 0 |\n");
    match mode {
        Mode::Afk => stop(&run, &["budget"], "/rite-status"),
        Mode::Attended | Mode::Autocomplete => stop(&run, &[], "/rite-build"),
    }

    let block = format!("\n## {QUESTION}\nstatus: open\ngate: escalating\nquestion: Who pays?\n");
    run.appends("questions.md", &block);
    run.moves_to("build", "awaiting_human", "/rite-resolve");
    run.appends(
        "state.md",
        &format!("\n## Awaiting human\n- qid: {QUESTION}\n"),
    );
    run.shows(&["question"], &format!("{QUESTION} \"<answer>\""));
    let resume = match mode {
        Mode::Autocomplete => "/rite-autocomplete",
        Mode::Attended | Mode::Afk => "/rite-build",
    };
    let resolved = run
        .project
        .run(&["resolve", "--human", QUESTION, "The club"]);
    resolved.says(&format!("Next: {resume}"));
    run.shows(&["answered"], resume);

    run.moves_to("build", "blocked", &format!("{resume} — a test fails"));
    run.shows(&["blocked"], resume);
    run.rest_of_state += "- [x] SLICE-002 built\n- [x] SLICE-003 built\n";
    run.moves_to("build", "running", "/rite-prove");
    stop(&run, &["built"], "/rite-prove");

    run.writes("evidence touched-files");
    run.moves_to("prove", "running", "/rite-polish");
    run.appends("questions.md", "\n## q-9\nstatus: open\ngate: validating\n");
    run.shows(&["sign-off"], "q-9 \"<answer>\"");
    run.project
        .run(&["resolve", "--human", "q-9", "Seen"])
        .exits(0);
    stop(&run, &[], "/rite-polish");

    run.writes("review seal");
    let seal = format!("{FOLDER}/seal.md");
    run.project.replace(&seal, "Verdict: GO", "Verdict: NO-GO");
    run.moves_to("seal", "running", "/rite-build — AC-003 fails");
    stop(&run, &["no-go"], "/rite-build");
    run.writes("seal");
    run.moves_to("seal", "running", "/rite-ship");
    run.shows(&["ship"], "/rite-ship");

    run.moves_to("ship", "running", "/rite-ship");
    run.project
        .write(&format!("{FOLDER}/ship.md"), "Push: failed\n");
    run.shows(&["push"], "/rite-ship");
    run.appends("ship.md", "Push: done\n");
    run.moves_to("done", "shipped", "none");
    run.shows(&[], "/rite-status");
    let end = run.project.run(&["inbox"]).stdout;
    assert_eq!(end, "No agent needs you.\n");
}

#[test]
fn attended() {
    play(Mode::Attended);
}

#[test]
fn afk() {
    play(Mode::Afk);
}

#[test]
fn autocomplete() {
    play(Mode::Autocomplete);
}
