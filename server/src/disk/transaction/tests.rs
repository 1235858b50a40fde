//! The agent, which takes no lock, writes just before a rename.

use std::fs;

use super::*;
use crate::model::questions::Status;

const OPEN: &str = "## q-1\nstatus: open\ngate: blocking\n\n## Notes\n";
const PAUSED: &str = "- Phase: build\n- Status: awaiting_human\n\n## Awaiting human\n- qid: q-1\n\n## Log\n";
const APPENDED: &str = "- the agent's line\n";

/// Answers `q-1`. Before each of the first `times` attempts to rename `moment`, the agent appends to `target`.
fn race(moment: &str, target: &str, times: usize) -> (Result<Committed, WriteError>, Texts) {
    let project = tempfile::tempdir().unwrap();
    let folder = project.path().join(".devrites/work/beds");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(QUESTIONS), OPEN).unwrap();
    fs::write(folder.join(STATE), PAUSED).unwrap();
    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    let mut writes = 0..times;
    let mut agent = |name: &str| {
        if name == moment && writes.next().is_some() {
            fs::write(folder.join(target), read(target) + APPENDED).unwrap();
        }
    };
    let request = Request::close("q-1", Status::Answered, "Yes").unwrap();
    let outcome = Transaction::begin(&folder).unwrap().commit_with(&[request], &mut agent);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3, "only the two files and the lock may be left");
    (outcome, Texts { questions: read(QUESTIONS), state: read(STATE) })
}

#[test]
fn up_to_three_writes_in_between_are_kept_and_the_answer_too() {
    for (moment, target) in [(QUESTIONS, QUESTIONS), (QUESTIONS, STATE), (STATE, STATE)] {
        for times in 0..=3 {
            let (outcome, on_disk) = race(moment, target, times);
            assert_eq!(outcome.unwrap().resolution.texts, on_disk);
            let Texts { questions, state } = on_disk;
            assert_eq!(questions.matches(APPENDED).count() + state.matches(APPENDED).count(), times);
            assert!(questions.contains("answer: Yes") && state.contains("Status: running"));
            assert_eq!(state.matches("resolved q-1").count(), 1);
        }
    }
}

#[test]
fn a_fourth_write_before_the_first_rename_ends_it_with_nothing_written() {
    let (outcome, on_disk) = race(QUESTIONS, QUESTIONS, usize::MAX);
    assert!(matches!(outcome, Err(WriteError::Restless(_))));
    assert_eq!(on_disk, Texts { questions: OPEN.to_owned() + &APPENDED.repeat(4), state: PAUSED.into() });
}

#[test]
fn a_fourth_write_before_the_second_rename_says_how_to_finish() {
    let (outcome, on_disk) = race(STATE, STATE, usize::MAX);
    assert!(outcome.unwrap_err().to_string().contains("Repeat the same request"));
    assert!(on_disk.questions.contains("answer: Yes"));
    assert_eq!(on_disk.state, PAUSED.to_owned() + &APPENDED.repeat(4));
}
