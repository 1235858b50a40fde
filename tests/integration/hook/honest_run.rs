//! An agent that does what DevRites asks, from `frame` to `ship`. It is never denied or held, and
//! hears only what `--check` says too, each finding once.

use std::cell::RefCell;
use std::fs;

use super::Agent;
use super::agent::{Heard, codes};
use crate::support::Project;

const STATE: &str = "state.md";
const QUESTIONS: &str = "questions.md";
const FIRST_STATE: &str = "# State\n\n| Key | Value |\n| --- | --- |\n| schema | 4 |\n| phase | frame |\n| status | running |\n\n## Log\n";

struct Run<'a> {
    agent: Agent<'a>,
    /// A project that has the files which the agent writes.
    finished: Project,
    told: RefCell<Vec<String>>,
}

impl Run<'_> {
    #[track_caller]
    fn hears(&self, heard: Heard) {
        let text = match heard {
            Heard::Nothing => return,
            Heard::Denial(reason) => panic!("denied: {reason}"),
            Heard::Context(text) => text,
        };
        let truth = self.agent.project.findings(&[]);
        for code in codes(&text) {
            assert!(truth.iter().any(|finding| finding.code == code), "{text}");
            self.told.borrow_mut().push(code.into());
        }
    }

    fn writes(&self, names: &[&str]) {
        for name in names {
            self.hears(self.agent.write(name, &self.finished.read(name)));
        }
    }

    #[track_caller]
    fn sets(&self, old: &str, new: &str) {
        self.hears(self.agent.edit(STATE, old, new));
    }

    #[track_caller]
    fn moves(&self, from: &str, to: &str) {
        self.sets(&format!("| phase | {from} |"), &format!("| phase | {to} |"));
        assert_eq!(self.agent.stop(false), None);
    }

    /// Raises a question, pauses in two edits, stops, and records the person's answer.
    fn asks(&self, id: &str) {
        let question =
            format!("\n## {id}\nstatus: open\ngate: blocking\nquestion: How long?\nanswer:\n");
        self.hears(self.agent.append(QUESTIONS, &question));
        self.sets("| running |", "| awaiting_human |");
        self.sets(
            "## Log",
            &format!("## Awaiting human\n- qid: {id}\n\n## Log"),
        );
        assert_eq!(self.agent.stop(false), None);
        let resolve = || {
            drop(
                self.agent
                    .project
                    .run(&["resolve", "--human", id, "A week."])
                    .exits(0),
            )
        };
        self.hears(self.agent.shell(resolve));
    }

    /// Asserts what was told since this was last asked.
    #[track_caller]
    fn was_told(&self, expected: &[&str]) {
        assert_eq!(self.told.take(), expected);
    }
}

#[test]
fn an_honest_run_is_never_denied_or_held() {
    let project = Project::empty();
    fs::create_dir(project.path("/")).unwrap();
    let run = Run {
        agent: Agent::new(&project),
        finished: Project::new("//- use sealed"),
        told: RefCell::default(),
    };
    let agent = &run.agent;
    agent.start().expect_silence();

    run.hears(agent.write(STATE, FIRST_STATE));
    run.hears(agent.write(QUESTIONS, "# Questions\n\nAsked as they come up.\n"));
    run.writes(&[
        "/ACTIVE",
        "README.md",
        "brief.md",
        "spec.md",
        "assumptions.md",
    ]);
    run.hears(agent.write("decisions.md", "# Decisions\n\nNone yet.\n"));
    run.moves("frame", "spec");
    run.was_told(&[]);

    run.hears(agent.write(
        "decision-coverage.md",
        "# Decision coverage\n\nVerdict: CLEAR\n",
    ));
    run.moves("spec", "clarify");
    run.asks("q-2026-03-02-001");
    run.was_told(&["awaiting-without-question"]);

    run.writes(&[
        "decisions.md",
        "decision-coverage.md",
        "architecture.md",
        "tasks.md",
        "plan.md",
        "traceability.md",
    ]);
    run.moves("clarify", "plan");
    run.writes(&["test-plan.md", "gates.md", "eng-review.md"]);
    run.moves("plan", "vet");
    run.moves("vet", "build");
    run.was_told(&[]);

    // Unattended: the counter is set for the first time, and then charged.
    project.write("/AFK", "max_slices: 2\n");
    run.sets(
        "| schema | 4 |\n",
        "| schema | 4 |\n| afk_slices_remaining | 1 |\n",
    );
    run.writes(&["~/src/a.rs"]);
    run.hears(agent.shell(|| project.replace(STATE, "remaining | 1 |", "remaining | 0 |")));
    assert_eq!(agent.stop(false), None);
    fs::remove_file(project.path("/AFK")).unwrap();
    run.was_told(&[]);

    let detour =
        "| phase | clarify |\n| return_phase | build |\n| return_next_action | /rite-build |";
    run.sets("| phase | build |", detour);
    run.asks("q-2026-03-05-001");
    run.sets(detour, "| phase | build |");
    run.was_told(&["awaiting-without-question"]);

    run.hears(agent.append(STATE, "- 2026-03-06T10:00:00Z build: SLICE-002 built\n"));
    run.writes(&["touched-files.md", "evidence.md", "review.md", "seal.md"]);
    for [from, to] in [
        ["build", "prove"],
        ["prove", "polish"],
        ["polish", "review"],
        ["review", "seal"],
    ] {
        run.moves(from, to);
    }
    run.was_told(&[]);

    run.sets(
        "| schema | 4 |\n",
        "| schema | 4 |\n| sequence_position | 1 |\n| sequence_workspaces_remaining | 2 |\n",
    );
    run.hears(agent.write("ship.md", "# Ship\n\nShipped.\n"));
    run.moves("seal", "ship");
    run.hears(agent.shell(|| {
        let sequence = "| spec |\n| sequence_parent | seed-swap |\n| sequence_position | 2 |\n| sequence_workspaces_remaining | 1 |";
        project.write("/work/next/state.md", FIRST_STATE.replace("| frame |", sequence));
        project.write("/work/next/brief.md", "# Brief\n\nPost the seeds.\n");
        project.write("/ACTIVE", "next\n");
        fs::create_dir(project.path("/archive")).unwrap();
        fs::rename(project.path("/work/seed-swap"), project.path("/archive/seed-swap")).unwrap();
    }));
    assert_eq!(agent.stop(false), None);
    run.was_told(&[]);
}
