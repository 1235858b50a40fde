//! `resolve`: what it writes, what it says and when it refuses.

mod batch;
mod damaged;
mod diffs;
mod journal;
mod kept_text;
mod property;
mod questions;
mod refusals;
mod shell;
mod state;
mod typed;

use crate::support::{NOW, Outcome, Project};

/// The question on which the pause fixtures wait.
const PAUSED: &str = "q-2026-03-05-001";
/// Their other open question.
const OTHER: &str = "q-2026-03-05-002";
/// Their answered question.
const ANSWERED: &str = "q-2026-03-02-001";

const RESUME: &str = "/rite-build";

fn resolve(project: &Project, arguments: &[&str]) -> Outcome {
    project.run(&[&["resolve"], arguments].concat())
}

/// The project that `changes` make of `fixture`. In them, `{NOW}` and `{RESUME}` stand for those
/// constants.
fn changed(fixture: &str, changes: &str) -> Project {
    let mut expected = Project::new(fixture).fixture;
    expected.apply(&changes.replace("{NOW}", NOW).replace("{RESUME}", RESUME));
    Project::of(expected)
}

/// Asserts that `resolve` makes just these `changes` to `fixture`, byte for byte, however the two
/// files were saved.
#[track_caller]
fn check(fixture: &str, arguments: &[&str], changes: &str) -> Outcome {
    let forms: [fn(&str) -> String; 4] = [
        |text| text.replace('\n', "\r\n"),
        |text| format!("\u{feff}{text}"),
        |text| text.strip_suffix('\n').unwrap().into(),
        str::to_owned,
    ];
    let mut outcomes = Vec::new();
    for save in forms.into_iter().rev() {
        let (project, expected) = (Project::new(fixture), changed(fixture, changes));
        for name in ["state.md", "questions.md"] {
            [&project, &expected]
                .iter()
                .for_each(|project| project.write(name, save(&project.read(name))));
        }
        outcomes.push(resolve(&project, arguments));
        for name in ["state.md", "questions.md"] {
            let (found, wanted) = (project.read(name), expected.read(name));
            assert!(
                found == wanted,
                "{:?}\n\nEXPECTED\n{wanted}\n\nFOUND\n{found}",
                outcomes.last()
            );
        }
        let mut files = project.snapshot();
        let journal = files.remove(".devrites/work/seed-swap/human/journal.jsonl");
        assert_eq!(journal.is_some(), arguments.contains(&"--human"));
        assert_eq!(files, expected.snapshot());
    }
    outcomes.swap_remove(0)
}

/// Runs `resolve`, and asserts that it exits with `status` and writes nothing.
#[track_caller]
fn refused(project: &Project, arguments: &[&str], status: i32) -> Outcome {
    let before = project.snapshot();
    let outcome = resolve(project, arguments).exits(status);
    assert_eq!(project.snapshot(), before);
    assert_eq!(outcome.stdout, "");
    outcome
}
