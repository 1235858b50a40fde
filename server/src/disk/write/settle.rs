//! Reading a file only once nobody seems to be writing it.
//!
//! Agents take no lock, and often rewrite a file in place. Caught half-way, it looks like a shorter
//! file, and to resolve on that would make the half final.

use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use super::error::WriteError;
use super::writers::has_writer;
use crate::disk::file::{open_regular, read_text};
use crate::disk::waiting::Deadline;
use crate::model::artifact::{QUESTIONS, STATE};
use crate::resolve::Texts;
use crate::text::same_content;
use crate::workspace::ReadError;

/// How long a file must have been left alone. A script that appends line by line closes it in
/// between.
const QUIET_PERIOD: Duration = Duration::from_millis(50);

/// Both files of the workspace in `folder`, once each is whole as far as can be told.
pub fn read_settled_texts(folder: &Path, deadline: Deadline) -> Result<Texts, WriteError> {
    read_texts_knowing(folder, deadline, &[])
}

/// The same, but a file that has one of the texts `known_whole` need not have been left alone.
pub fn read_texts_knowing(
    folder: &Path,
    deadline: Deadline,
    known_whole: &[String],
) -> Result<Texts, WriteError> {
    let questions = folder.join(QUESTIONS);
    let state = folder.join(STATE);
    loop {
        let texts = Texts {
            questions: read_knowing(&questions, deadline, known_whole)?,
            state: read_knowing(&state, deadline, known_whole)?,
        };
        // The wait for the second file may have been long.
        if is_unchanged(&questions, &texts.questions) {
            return Ok(texts);
        }
        if deadline.has_passed() {
            return Err(WriteError::KeepsChanging(questions));
        }
    }
}

pub fn read_settled(path: &Path, deadline: Deadline) -> Result<String, WriteError> {
    read_knowing(path, deadline, &[])
}

fn read_knowing(
    path: &Path,
    deadline: Deadline,
    known_whole: &[String],
) -> Result<String, WriteError> {
    let mut last_seen: Option<(SystemTime, Instant)> = None;
    loop {
        let before = Activity::probe(path)?;
        let seen_since = match last_seen {
            Some((modified, since)) if modified == before.modified => since,
            _ => Instant::now(),
        };
        last_seen = Some((before.modified, seen_since));
        // A file server's clock may be ahead of ours, so a time in the future counts from when we
        // first saw it.
        let age = before
            .modified
            .elapsed()
            .unwrap_or_default()
            .max(seen_since.elapsed());

        let is_quiet = age >= QUIET_PERIOD;
        let cause = if !is_quiet && known_whole.is_empty() {
            WriteError::KeepsChanging
        } else if has_writer(path) {
            WriteError::OpenForWriting
        } else {
            let text = read(path);
            let is_known = |text: &String| known_whole.iter().any(|it| same_content(it, text));
            let is_whole = is_quiet || text.as_ref().is_ok_and(is_known);
            if !is_whole || has_writer(path) || Activity::probe(path)? != before {
                WriteError::KeepsChanging
            } else if text.as_ref().is_ok_and(String::is_empty) {
                WriteError::Empty
            } else {
                return text;
            }
        };
        if deadline.has_passed() {
            return Err(cause(path.into()));
        }
        Deadline::pause();
    }
}

/// Whether the file still has the text `expected`, and nobody has it open to change that.
pub fn is_unchanged(path: &Path, expected: &str) -> bool {
    // Before the read too, since a writer may write and close the file right after it.
    if has_writer(path) {
        return false;
    }
    // A file that cannot be read any more may be caught in the middle of a character.
    read(path).is_ok_and(|text| text == expected) && !has_writer(path)
}

fn read(path: &Path) -> Result<String, WriteError> {
    existing(path, read_text(path))
}

fn existing<T>(path: &Path, outcome: Option<Result<T, ReadError>>) -> Result<T, WriteError> {
    match outcome {
        None => Err(WriteError::Absent(path.into())),
        Some(Err(error)) => Err(WriteError::Unreadable(path.into(), error)),
        Some(Ok(value)) => Ok(value),
    }
}

/// The signs of a write to one file.
#[derive(PartialEq)]
struct Activity {
    modified: SystemTime,
    size: u64,
}

impl Activity {
    fn probe(path: &Path) -> Result<Self, WriteError> {
        let (_, metadata) = existing(path, open_regular(path))?;
        let modified = metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH);
        Ok(Self {
            modified,
            size: metadata.len(),
        })
    }
}
