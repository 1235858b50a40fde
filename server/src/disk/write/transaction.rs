//! The one writer: it locks, reads, stages and renames.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::error::WriteError;
use super::lock::lock_workspace;
use super::preparation::{add_history, note_overturns};
use super::settle::{read_settled, read_texts_knowing};
use super::staged::{Staged, sync_folder};
use crate::disk::read::discover::leaves_project;
use crate::disk::waiting::Deadline;
use crate::disk::{clock, journal};
use crate::model::agreements::Agreement;
use crate::model::artifact::{QUESTIONS, STATE};
use crate::model::journal::JOURNAL;
use crate::resolve::{Context, Request, Resolution, Texts, clear_pauses, resolve};
use crate::workspace::ReadError;
use crate::workspace::layout::{self, Area};

/// What is to be written: the `texts`, after the `requests` are carried out on them.
pub struct Plan {
    /// The files as they are on disk, or with an editor's unsaved edits merged in.
    pub texts: Texts,
    pub requests: Vec<Request>,
}

/// What a transaction found and what it left.
#[derive(Debug)]
pub struct Committed {
    pub before: Texts,
    pub resolution: Resolution,
    /// Why the journal lacks the answers. They are recorded all the same.
    pub journal_error: Option<io::Error>,
    /// Whether the agent wrote `state.md` between the two renames. The pause was then cleared in its
    /// new text, and not in that of the plan.
    pub has_state_moved_on: bool,
}

/// A locked workspace.
pub struct Transaction {
    folder: PathBuf,
    deadline: Deadline,
    /// Texts that we or the user's editor have written, and that are whole however new the file is.
    pub known_whole: Vec<String>,
    _locks: Vec<File>,
}

impl Transaction {
    /// Takes the locks of the workspace in `folder`.
    pub fn begin(folder: &Path, deadline: Deadline) -> Result<Self, WriteError> {
        let locks = lock_checked(folder, &[QUESTIONS, STATE], deadline)?;
        Ok(Self {
            folder: folder.into(),
            deadline,
            known_whole: Vec::new(),
            _locks: locks,
        })
    }

    /// Carries out what `plan` gives for the files as they are on disk.
    ///
    /// If an agent writes in between, the work starts over, and `plan` is asked again with the new
    /// texts.
    pub fn commit<E: From<WriteError>>(
        &self,
        plan: impl FnMut(&Texts) -> Result<Plan, E>,
    ) -> Result<Committed, E> {
        self.commit_with(plan, &mut |_| {})
    }

    /// `before_rename` is the seam at which a test plays the agent.
    fn commit_with<E: From<WriteError>>(
        &self,
        mut plan: impl FnMut(&Texts) -> Result<Plan, E>,
        before_rename: &mut dyn FnMut(&str),
    ) -> Result<Committed, E> {
        let slug = layout::name_of(&self.folder);
        let time = clock::now();
        let context = Context {
            slug: &slug,
            time: &time,
        };
        Staged::remove_leftover(&self.folder, QUESTIONS);
        Staged::remove_leftover(&self.folder, STATE);
        loop {
            let before = read_texts_knowing(&self.folder, self.deadline, &self.known_whole)?;
            let mut plan = plan(&before)?;
            add_history(&self.folder, &mut plan.requests);
            let mut resolution = resolve(&plan.texts, &plan.requests, context);
            if resolution.steps.is_empty() {
                // A refused command saves no edits either.
                resolution.texts = before.clone();
            }
            note_overturns(&self.folder, &mut resolution);
            let mut committed = Committed {
                before,
                resolution,
                journal_error: None,
                has_state_moved_on: false,
            };
            if self.try_write(&mut committed, context, before_rename)? {
                return Ok(committed);
            }
            if self.deadline.has_passed() {
                return Err(WriteError::KeepsChanging(self.folder.clone()).into());
            }
        }
    }

    /// False if a file is no longer as it was before, in which case nothing is written.
    fn try_write(
        &self,
        committed: &mut Committed,
        context: Context,
        before_rename: &mut dyn FnMut(&str),
    ) -> Result<bool, WriteError> {
        let (before, resolution) = (&committed.before, &committed.resolution);
        let questions = self.stage(QUESTIONS, &before.questions, &resolution.texts.questions)?;
        let state = self.stage(STATE, &before.state, &resolution.texts.state)?;
        let (name, first, second) = match (questions, state) {
            (Some(questions), state) => (QUESTIONS, questions, state),
            (None, Some(state)) => (STATE, state, None),
            (None, None) => return Ok(true),
        };
        before_rename(name);
        let expected = [(STATE, &*before.state), (QUESTIONS, &*before.questions)];
        if !first.rename_unless_changed(&expected)? {
            return Ok(false);
        }
        let mut outcome = Ok(());
        if let Some(staged) = second {
            outcome = self.finish_state(staged, committed, context, before_rename);
        }
        let entries = committed.resolution.journal_entries(context.time);
        committed.journal_error = journal::append(&self.folder, &entries).err();
        // Only now, since a sync can be slow, and between the renames the two files disagree.
        sync_folder(&self.folder);
        let questions = &committed.resolution.texts.questions;
        outcome.map_err(|error| WriteError::HalfDone(error.into(), questions.clone()))?;
        Ok(true)
    }

    /// Renames the staged `state.md`. Whenever the file has changed, its edit is made again.
    fn finish_state(
        &self,
        mut staged: Staged,
        committed: &mut Committed,
        context: Context,
        before_rename: &mut dyn FnMut(&str),
    ) -> Result<(), WriteError> {
        let mut expected = committed.before.state.clone();
        let resolution = &mut committed.resolution;
        loop {
            before_rename(STATE);
            if staged.rename_unless_changed(&[(STATE, &expected)])? {
                return Ok(());
            }
            drop(staged);
            committed.has_state_moved_on = true;
            if self.deadline.has_passed() {
                return Err(WriteError::KeepsChanging(self.folder.join(STATE)));
            }
            expected = read_settled(&self.folder.join(STATE), self.deadline)?;
            resolution.texts.state = clear_pauses(&expected, &resolution.cleared_ids(), context)?;
            match self.stage(STATE, &expected, &resolution.texts.state)? {
                Some(restaged) => staged = restaged,
                None => return Ok(()),
            }
        }
    }

    /// None if there is nothing to write.
    fn stage(&self, name: &str, old: &str, new: &str) -> Result<Option<Staged>, WriteError> {
        if old == new {
            return Ok(None);
        }
        match Staged::write(&self.folder, name, new) {
            Ok(staged) => Ok(Some(staged)),
            Err(error) => Err(WriteError::Io(self.folder.join(name), error)),
        }
    }
}

/// A workspace that is locked only to add to its journal.
pub struct JournalLock {
    folder: PathBuf,
    _locks: Vec<File>,
}

impl JournalLock {
    pub fn take(folder: &Path, deadline: Deadline) -> Result<Self, WriteError> {
        Ok(Self {
            folder: folder.into(),
            _locks: lock_checked(folder, &[STATE], deadline)?,
        })
    }

    pub fn append(&self, lines: &[Agreement]) -> Result<(), WriteError> {
        journal::append(&self.folder, lines)
            .map_err(|error| WriteError::Io(self.folder.join(JOURNAL), error))
    }
}

/// Takes the locks of `folder`, which must be a real folder of some `work/` and have the `required`
/// files.
fn lock_checked(
    folder: &Path,
    required: &[&str],
    deadline: Deadline,
) -> Result<Vec<File>, WriteError> {
    let is_workspace =
        layout::area_of(folder) == Area::Workspace(folder.into()) && folder.file_name().is_some();
    if !is_workspace || layout::is_archived(folder) || !folder.is_dir() {
        return Err(WriteError::NoWorkspace(folder.into()));
    }
    for path in required.iter().map(|name| folder.join(name)) {
        if path
            .symlink_metadata()
            .is_err_and(|error| error.kind() == ErrorKind::NotFound)
        {
            return Err(WriteError::Absent(path));
        }
    }
    let linked_folder = folder.ancestors().take(2).find(|path| path.is_symlink());
    let linked_root = layout::root_of(folder).filter(|root| leaves_project(root));
    if let Some(link) = linked_folder.or(linked_root) {
        return Err(WriteError::Unreadable(link.into(), ReadError::Link));
    }
    lock_workspace(folder, deadline)
}

#[cfg(test)]
mod tests;
