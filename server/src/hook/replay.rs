//! Working out what an edit would write, without writing it.
//!
//! No guard cares about line endings, so the results have LF.

use std::path::{Path, PathBuf};

use super::event::{FileEdit, ReplaceInput, checked_path};
use super::patch::{self, Action, FilePatch};
use super::snapshot::Snapshot;
use crate::model::artifact::MAX_FILE_BYTES;
use crate::text::with_lf;

/// The files that `edit` names, of those that we check.
pub fn edited_paths(edit: &FileEdit, cwd: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<&Path> = Vec::new();
    match edit {
        FileEdit::Write(input) => paths.push(&input.file_path),
        FileEdit::Replace(input) => paths.push(&input.file_path),
        FileEdit::Patch(text) => {
            for file in patch::parse(text).unwrap_or_default() {
                paths.push(Path::new(file.path));
                paths.extend(file.moved_to.map(Path::new));
            }
        }
    }
    paths
        .into_iter()
        .filter_map(|path| checked_path(cwd, path))
        .collect()
}

/// The files of `before` as `edit` would leave them. None if that cannot be told.
pub fn replay(edit: &FileEdit, cwd: &Path, before: &Snapshot) -> Option<Snapshot> {
    let mut files = before.clone();
    match edit {
        FileEdit::Write(input) => {
            files.set_text(checked_path(cwd, &input.file_path)?, input.content.clone());
        }
        FileEdit::Replace(input) => {
            let path = checked_path(cwd, &input.file_path)?;
            let text = replaced(files.text(&path).unwrap_or_default(), input)?;
            files.set_text(path, text);
        }
        FileEdit::Patch(text) => {
            for file in patch::parse(text)? {
                apply_patch(&file, cwd, &mut files)?;
            }
        }
    }
    Some(files)
}

/// None where the host would refuse the edit: its old text is absent, or is there twice.
fn replaced(text: &str, input: &ReplaceInput) -> Option<String> {
    let text = with_lf(text);
    let (old, new) = (with_lf(&input.old_string), with_lf(&input.new_string));
    if old.is_empty() {
        return text.trim().is_empty().then_some(new);
    }
    let old = as_written_in(&text, &old)?;
    let count = text.matches(old).count();
    let is_accepted = count == 1 || (count > 1 && input.replace_all == Some(true));
    let is_too_large = count.saturating_mul(new.len()) > MAX_FILE_BYTES;
    (is_accepted && !is_too_large).then(|| text.replace(old, &new))
}

/// The part of `text` that the host takes for `old`. If there is no exact match, Claude Code takes
/// straight quotes for curly ones.
fn as_written_in<'a>(text: &'a str, old: &'a str) -> Option<&'a str> {
    if text.contains(old) {
        return Some(old);
    }
    let plain_text = String::from_iter(patch::in_plain_marks(text));
    let offset = plain_text.find(&String::from_iter(patch::in_plain_marks(old)))?;
    let (start, _) = text
        .char_indices()
        .nth(plain_text[..offset].chars().count())?;
    let length: usize = text[start..]
        .chars()
        .take(old.chars().count())
        .map(char::len_utf8)
        .sum();
    Some(&text[start..start + length])
}

fn apply_patch(file: &FilePatch, cwd: &Path, files: &mut Snapshot) -> Option<()> {
    let destination = file
        .moved_to
        .and_then(|path| checked_path(cwd, Path::new(path)));
    let Some(path) = checked_path(cwd, Path::new(file.path)) else {
        // We have not read a file that comes from elsewhere.
        return destination.is_none().then_some(());
    };
    match file.action {
        Action::Add => files.set_text(path, file.added_text()?),
        Action::Delete => files.set_absent(path),
        Action::Update => {
            let text = file.updated_text(files.text(&path)?)?;
            if file.moved_to.is_none() {
                files.set_text(path, text);
                return Some(());
            }
            files.set_absent(path);
            if let Some(destination) = destination {
                files.set_text(destination, text);
            }
        }
    }
    Some(())
}
