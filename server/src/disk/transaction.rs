//! The one writer: it locks, reads, stages and renames.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::discover::leaves_project;
use super::lock::{LOCK_FILE, LOCK_TIMEOUT, lock};
use super::staged::Staged;
use super::{clock, read_text};
use crate::model::artifact::{QUESTIONS, STATE};
use crate::resolve::{Request, Resolution, ResolveError, Texts, clear_pauses, resolve};
use crate::workspace::ReadError;
use crate::workspace::layout::{self, Area};

/// How often the work starts over because the agent, which takes no lock, wrote in between.
const MAX_RESTARTS: usize = 3;

/// Why a resolve did not happen.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error(transparent)]
    Refused(#[from] ResolveError),
    #[error("{} is not a workspace in .devrites/work/", .0.display())]
    NoWorkspace(PathBuf),
    #[error("{} is absent", .0.display())]
    Absent(PathBuf),
    #[error("{} {}; {}", .0.display(), .1, .1.remedy())]
    Unreadable(PathBuf, ReadError),
    #[error("the lines of {} end in a lone CR, which the engine does not read; save it with LF or CRLF", .0.display())]
    LoneCr(PathBuf),
    #[error("another program has held the lock {} for {} s; try again when it is done", .0.display(), LOCK_TIMEOUT.as_secs())]
    Locked(PathBuf),
    #[error("cannot write {}: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
    #[error("{} keeps changing; try again when the agent is idle", .0.display())]
    Restless(PathBuf),
    #[error("questions.md is written, but state.md is not: {0}. Repeat the same request to finish it")]
    HalfDone(Box<Self>),
}

/// What a transaction found and what it left.
#[derive(Debug)]
pub struct Committed {
    pub before: Texts,
    pub resolution: Resolution,
}

/// A locked workspace.
pub struct Transaction {
    folder: PathBuf,
    _lock: File,
}

impl Transaction {
    /// Takes the lock of the workspace in `folder`, which must be a real folder of some `work/`.
    pub fn begin(folder: &Path) -> Result<Self, WriteError> {
        let is_workspace = layout::area_of(folder) == Area::Workspace(folder.into()) && folder.file_name().is_some();
        if !is_workspace || layout::is_archived(folder) || !folder.is_dir() {
            return Err(WriteError::NoWorkspace(folder.into()));
        }
        let is_absent =
            |path: &PathBuf| path.symlink_metadata().is_err_and(|error| error.kind() == io::ErrorKind::NotFound);
        if let Some(absent) = [QUESTIONS, STATE].map(|name| folder.join(name)).into_iter().find(is_absent) {
            return Err(WriteError::Absent(absent));
        }
        let root = layout::root_of(folder).filter(|root| leaves_project(root));
        if let Some(link) = folder.ancestors().take(2).find(|path| path.is_symlink()).or(root) {
            return Err(WriteError::Unreadable(link.into(), ReadError::Link));
        }
        let lock = lock(folder).map_err(|error| WriteError::Io(folder.join(LOCK_FILE), error))?;
        Ok(Self { folder: folder.into(), _lock: lock.ok_or_else(|| WriteError::Locked(folder.join(LOCK_FILE)))? })
    }

    pub fn read(&self) -> Result<Texts, WriteError> {
        Ok(Texts { questions: self.read_one(QUESTIONS)?, state: self.read_one(STATE)? })
    }

    /// Carries out `requests` on the files as they are on disk.
    pub fn commit(self, requests: &[Request]) -> Result<Committed, WriteError> {
        self.commit_with(requests, &mut |_| {})
    }

    /// `before_rename` is the seam at which a test plays the agent.
    fn commit_with(self, requests: &[Request], before_rename: &mut dyn FnMut(&str)) -> Result<Committed, WriteError> {
        let time = clock::now();
        [QUESTIONS, STATE].into_iter().for_each(|name| Staged::remove_leftover(&self.folder, name));
        for restarts in 0..=MAX_RESTARTS {
            let before = self.read()?;
            let mut resolution = resolve(&before, requests, &time)?;
            let questions = self.stage(QUESTIONS, &before.questions, &resolution.texts.questions)?;
            let state = self.stage(STATE, &before.state, &resolution.texts.state)?;
            let (name, first, second) = match (questions, state) {
                (Some(questions), state) => (QUESTIONS, questions, state),
                (None, Some(state)) => (STATE, state, None),
                (None, None) => return Ok(Committed { before, resolution }),
            };
            before_rename(name);
            if self.read()? != before {
                continue;
            }
            self.rename(name, first)?;
            if let Some(staged) = second {
                let redo = |text: &str| clear_pauses(text, &resolution.cleared_ids(), &time);
                let written = self.finish_state(staged, &before.state, redo, MAX_RESTARTS - restarts, before_rename);
                resolution.texts.state = written.map_err(|failure| WriteError::HalfDone(failure.into()))?;
            }
            return Ok(Committed { before, resolution });
        }
        Err(WriteError::Restless(self.folder.clone()))
    }

    /// Renames the staged `state.md`, redoing it from the new text whenever the file is no longer `expected`.
    fn finish_state(
        &self,
        mut staged: Staged,
        expected: &str,
        redo: impl Fn(&str) -> String,
        restarts: usize,
        before_rename: &mut dyn FnMut(&str),
    ) -> Result<String, WriteError> {
        let mut expected = expected.to_owned();
        for _ in 0..=restarts {
            before_rename(STATE);
            let current = self.read_one(STATE)?;
            if current == expected {
                self.rename(STATE, staged)?;
                return Ok(redo(&current));
            }
            drop(staged);
            let Some(restaged) = self.stage(STATE, &current, &redo(&current))? else { return Ok(current) };
            (staged, expected) = (restaged, current);
        }
        Err(WriteError::Restless(self.folder.join(STATE)))
    }

    fn read_one(&self, name: &str) -> Result<String, WriteError> {
        let path = self.folder.join(name);
        match read_text(&path) {
            None => Err(WriteError::Absent(path)),
            Some(Err(fault)) => Err(WriteError::Unreadable(path, fault)),
            // Such a `state.md` would seem to have no pause, and only half the work would be done.
            Some(Ok(text)) if text.trim().contains('\r') && !text.trim().contains('\n') => {
                Err(WriteError::LoneCr(path))
            }
            Some(Ok(text)) => Ok(text),
        }
    }

    fn stage(&self, name: &str, old: &str, new: &str) -> Result<Option<Staged>, WriteError> {
        let staged = (old != new).then(|| Staged::write(&self.folder, name, new));
        staged.transpose().map_err(|error| WriteError::Io(self.folder.join(name), error))
    }

    fn rename(&self, name: &str, staged: Staged) -> Result<(), WriteError> {
        staged.rename_into_place().map_err(|error| WriteError::Io(self.folder.join(name), error))
    }
}

#[cfg(test)]
mod tests;
