//! The agent, which takes no lock, writes just before a rename.

use std::fs;
use std::time::Duration;

use super::*;
use crate::model::questions::Status;

const OPEN: &str = "## q-1\nstatus: open\ngate: blocking\nanswer:\n\n## Notes\n";
const PAUSED: &str =
    "- Phase: build\n- Status: awaiting_human\n\n## Awaiting human\n- qid: q-1\n\n## Log\n";
const APPENDED: &str = "- the agent's line\n";

/// An agent's edit: the file to change, and how.
type AgentEdit = (&'static str, fn(String) -> String);

const fn append_to(name: &'static str) -> AgentEdit {
    (name, |text| text + APPENDED)
}

/// Answers `q-1`. Before each of the first `times` attempts to rename `moment`, the agent makes its
/// edit.
fn race(
    moment: &str,
    (target, edit): AgentEdit,
    times: usize,
) -> (Result<Committed, WriteError>, Texts) {
    let project = tempfile::tempdir().unwrap();
    let folder = project.path().join(".devrites/work/beds");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(QUESTIONS), OPEN).unwrap();
    fs::write(folder.join(STATE), PAUSED).unwrap();
    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    let mut writes = 0..times;
    let mut agent = |name: &str| {
        if name == moment && writes.next().is_some() {
            fs::write(folder.join(target), edit(read(target))).unwrap();
        }
    };
    let timeout = Duration::from_secs(if times == usize::MAX { 2 } else { 60 });
    let plan = |texts: &Texts| {
        Ok(Plan {
            texts: texts.clone(),
            requests: vec![Request::close("q-1", Status::Answered, "Yes")?],
        })
    };
    let outcome = Transaction::begin(&folder, Deadline::after(timeout))
        .unwrap()
        .commit_with(plan, &mut agent);
    assert_eq!(
        fs::read_dir(&folder).unwrap().count(),
        3,
        "only the two files and the lock may be left"
    );
    (
        outcome,
        Texts {
            questions: read(QUESTIONS),
            state: read(STATE),
        },
    )
}

#[test]
fn writes_in_between_are_kept_and_the_answer_too() {
    for (moment, target) in [(QUESTIONS, QUESTIONS), (QUESTIONS, STATE), (STATE, STATE)] {
        for times in [0, 1, 4] {
            let (outcome, on_disk) = race(moment, append_to(target), times);
            assert_eq!(outcome.unwrap().resolution.texts, on_disk);
            let Texts { questions, state } = on_disk;
            assert_eq!(
                questions.matches(APPENDED).count() + state.matches(APPENDED).count(),
                times
            );
            assert!(questions.contains("answer: Yes") && state.contains("Status: running"));
            assert_eq!(state.matches("resolved q-1").count(), 1);
        }
    }
}

#[test]
fn an_answer_that_is_saved_during_the_staging_is_kept_as_a_draft() {
    let (outcome, on_disk) = race(
        QUESTIONS,
        (QUESTIONS, |text| text.replace("answer:", "answer: No")),
        1,
    );
    assert!(outcome.unwrap().resolution.steps[0].kept_draft);
    assert!(
        on_disk.questions.contains("draft: No\n") && on_disk.questions.contains("answer: Yes\n")
    );
}

#[test]
fn the_second_half_is_checked_again_on_the_new_text() {
    let conflict: AgentEdit = (STATE, |text| {
        text + "<<<<<<< ours\n- a\n=======\n- b\n>>>>>>> theirs\n"
    });
    let (outcome, on_disk) = race(STATE, conflict, 1);
    assert!(
        outcome
            .unwrap_err()
            .to_string()
            .contains("conflict markers at line 8")
    );
    assert!(on_disk.state.starts_with(PAUSED));
}

#[test]
fn endless_writes_before_the_first_rename_end_it_with_nothing_written() {
    let (outcome, on_disk) = race(QUESTIONS, append_to(QUESTIONS), usize::MAX);
    assert!(matches!(outcome, Err(WriteError::KeepsChanging(_))));
    assert_eq!(on_disk.questions.replace(APPENDED, ""), OPEN);
    assert_eq!(on_disk.state, PAUSED);
}

#[test]
fn endless_writes_before_the_second_rename_say_how_to_finish() {
    let (outcome, on_disk) = race(STATE, append_to(STATE), usize::MAX);
    assert!(
        outcome
            .unwrap_err()
            .to_string()
            .contains("Repeat the same request")
    );
    assert!(on_disk.questions.contains("answer: Yes"));
    assert_eq!(on_disk.state.replace(APPENDED, ""), PAUSED);
}
