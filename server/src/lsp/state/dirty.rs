//! The workspaces that the background thread has yet to read. To mark one twice is to mark it once.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};

/// How many workspaces share one trip to the thread. A pause waits for no more than these.
const BATCH_SIZE: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Priority {
    /// The workspace itself has changed, so its agent may have paused.
    Urgent,
    /// It is one of many that follow from another change, such as one to `lsp.toml`.
    Normal,
}

#[derive(Default)]
pub struct DirtyWorkspaces {
    marks: HashMap<PathBuf, Mark>,
    /// The order of reading. An entry whose mark is gone was read through the other queue.
    urgent: VecDeque<PathBuf>,
    normal: VecDeque<PathBuf>,
}

#[derive(Default)]
struct Mark {
    is_urgent: bool,
    /// Whether the project files that the workspace names must be hashed again.
    has_stale_sources: bool,
}

impl DirtyWorkspaces {
    pub fn mark(&mut self, folder: &Path, priority: Priority) {
        let is_new = !self.marks.contains_key(folder);
        let mark = self.marks.entry(folder.into()).or_default();
        if priority == Priority::Urgent && !mark.is_urgent {
            mark.is_urgent = true;
            self.urgent.push_back(folder.into());
        } else if is_new {
            self.normal.push_back(folder.into());
        }
    }

    pub fn mark_sources(&mut self, folder: &Path) {
        self.mark(folder, Priority::Normal);
        if let Some(mark) = self.marks.get_mut(folder) {
            mark.has_stale_sources = true;
        }
    }

    /// The next workspaces to read, each with whether its sources are stale.
    pub fn take_batch(&mut self) -> Vec<(PathBuf, bool)> {
        let mut batch = Vec::new();
        while batch.len() < BATCH_SIZE
            && let Some(folder) = self.urgent.pop_front().or_else(|| self.normal.pop_front())
        {
            if let Some(mark) = self.marks.remove(&folder) {
                batch.push((folder, mark.has_stale_sources));
            }
        }
        batch
    }

    pub fn contains(&self, folder: &Path) -> bool {
        self.marks.contains_key(folder)
    }

    pub fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.marks.keys()
    }

    pub fn count(&self) -> usize {
        self.marks.len()
    }
}
