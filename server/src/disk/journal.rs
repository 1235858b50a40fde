//! What a workspace remembers beyond `questions.md`: the journal, and the questions in `history/`.

use std::fs::{self, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use serde::Serialize;

use super::file::{copy_access, open_regular, read_text, refuse_links_and_blocking};
use super::waiting::read_dir_patiently;
use crate::model::artifact::{HISTORY, QUESTIONS};
use crate::model::journal::{JOURNAL, JOURNAL_FOLDER, Journal};
use crate::model::question_id::has_question_prefix;
use crate::workspace::ReadError;

/// Room for some 50,000 answers.
const MAX_JOURNAL_BYTES: u64 = 16 << 20;
const TOO_LARGE: &str = "it is over the limit of 16 MiB";

/// The journal of the workspace in `folder`. It is empty if there is none.
pub fn read_journal(folder: &Path) -> Result<Journal, ReadError> {
    let Some(opened) = open_regular(&folder.join(JOURNAL)) else {
        return Ok(Journal::default());
    };
    let (file, metadata) = opened?;
    if folder.join(JOURNAL_FOLDER).is_symlink() {
        return Err(ReadError::Link);
    }
    if metadata.len() > MAX_JOURNAL_BYTES {
        return Err(ReadError::Io(TOO_LARGE.into()));
    }
    let mut bytes = Vec::new();
    let read = file.take(MAX_JOURNAL_BYTES).read_to_end(&mut bytes);
    read.map_err(|error| ReadError::Io(error.to_string()))?;
    // A line may be torn in the middle of a character.
    Ok(Journal::parse(&String::from_utf8_lossy(&bytes)))
}

/// Adds `entries` to the journal. The caller holds the workspace's locks.
pub fn append(folder: &Path, entries: &[impl Serialize]) -> io::Result<()> {
    if entries.is_empty() {
        return Ok(());
    }
    let mut lines = Vec::new();
    for entry in entries {
        serde_json::to_writer(&mut lines, entry)?;
        lines.push(b'\n');
    }
    let mut file = open_for_appending(folder)?;
    let size = file.metadata()?.len();
    if size + lines.len() as u64 >= MAX_JOURNAL_BYTES {
        return Err(io::Error::other(TOO_LARGE));
    }
    if size > 0 {
        // After a torn line, ours must start a line of its own.
        let mut last_byte = [0];
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last_byte)?;
        if last_byte != *b"\n" {
            lines.insert(0, b'\n');
        }
    }
    file.write_all(&lines)
}

/// A new journal is as private as `questions.md`, whose answers it repeats.
fn open_for_appending(folder: &Path) -> io::Result<fs::File> {
    let (subfolder, path) = (folder.join(JOURNAL_FOLDER), folder.join(JOURNAL));
    if subfolder.is_symlink() || path.is_symlink() {
        return Err(io::Error::other("it is a symbolic link, or lies in one"));
    }
    if !subfolder.exists() {
        fs::create_dir(&subfolder)?;
        // Only Unix can open a folder.
        if let Ok(opened) = fs::File::open(&subfolder) {
            copy_access(&opened, &fs::metadata(folder)?)?;
        }
    }
    let is_new = !path.exists();
    let mut options = OpenOptions::new();
    let file =
        refuse_links_and_blocking(options.read(true).append(true).create(true)).open(path)?;
    if !file.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if is_new {
        let questions = match fs::metadata(folder.join(QUESTIONS)) {
            // A read-only journal could never get its second line.
            Ok(questions) if !questions.permissions().readonly() => questions,
            _ => file.metadata()?,
        };
        copy_access(&file, &questions)?;
    }
    Ok(file)
}

/// The ids that the `journal` and the files in `history/` name.
pub fn retired_ids(folder: &Path, journal: &Journal) -> Vec<String> {
    let mut ids: Vec<String> = journal.entries.iter().map(|it| it.id.clone()).collect();
    let mut folders = vec![folder.join(HISTORY)];
    while let Some(folder) = folders.pop() {
        let Ok(entries) = read_dir_patiently(&folder) else {
            continue;
        };
        for entry in entries.flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(entry.path());
            } else if let Some(Ok(text)) = read_text(&entry.path()) {
                let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
                ids.extend(words.filter(|it| has_question_prefix(it)).map(String::from));
            }
        }
    }
    ids
}
