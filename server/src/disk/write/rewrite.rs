//! Replacing whole files of a workspace, under its locks.

use std::path::{Path, PathBuf};

use super::error::WriteError;
use super::lock::lock_workspace;
use super::settle::read_settled;
use super::staged::Staged;
use crate::disk::read::discover::leaves_project;
use crate::disk::waiting::Deadline;
use crate::workspace::{ReadError, layout};

/// A file's text, and the text that it is to have.
#[derive(Clone, Debug)]
pub struct FileChange {
    pub path: PathBuf,
    pub before: String,
    pub after: String,
}

/// Makes the changes that `plan` gives for files directly in the workspace `folder`.
///
/// Agents take no lock. If one has written a file since the plan read it, `plan` is asked again.
pub fn rewrite_files(
    folder: &Path,
    mut plan: impl FnMut() -> Vec<FileChange>,
) -> Result<(), WriteError> {
    if let Some(root) = layout::root_of(folder)
        && leaves_project(root)
    {
        return Err(WriteError::Unreadable(root.into(), ReadError::Link));
    }
    let deadline = Deadline::from_now();
    let _locks = lock_workspace(folder, deadline)?;
    while !try_write(folder, &plan(), deadline)? {
        if deadline.has_passed() {
            return Err(WriteError::KeepsChanging(folder.into()));
        }
    }
    Ok(())
}

/// False if a file is no longer as the change expects it. That file is then not written.
fn try_write(
    folder: &Path,
    changes: &[FileChange],
    deadline: Deadline,
) -> Result<bool, WriteError> {
    let mut staged_files = Vec::new();
    for change in changes {
        if read_settled(&change.path, deadline)? != change.before {
            return Ok(false);
        }
        let staged = Staged::write(folder, &layout::name_of(&change.path), &change.after);
        staged_files.push(staged.map_err(|error| WriteError::Io(change.path.clone(), error))?);
    }
    for (change, staged) in changes.iter().zip(staged_files) {
        let name = layout::name_of(&change.path);
        if !staged.rename_unless_changed(&[(&name, &change.before)])? {
            return Ok(false);
        }
    }
    Ok(true)
}
