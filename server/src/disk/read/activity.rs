//! When an agent last wrote to its workspace.

use std::fs::DirEntry;
use std::path::Path;

use jiff::Timestamp;

use super::load::MAX_DEPTH;
use crate::disk::file::modification_time;
use crate::disk::waiting::read_dir_patiently;
use crate::model::artifact::QUESTIONS;
use crate::model::journal::JOURNAL_FOLDER;
use crate::workspace::layout::{ACTIVE, AFK};
use crate::workspace::{Activity, Shared, Workspace};

/// What a person does is no sign that the agent is alive. So the journal does not count, nor does
/// a write to `questions.md` that the journal explains.
pub fn read_activity(shared: &Shared, workspace: &Workspace) -> Activity {
    let mut activity = Activity::default();
    for entry in visible_entries(&workspace.folder) {
        let name = entry.file_name();
        if name == JOURNAL_FOLDER {
            continue;
        }
        let time = newest_write(&entry, 0);
        if name != QUESTIONS || !time.is_some_and(|time| workspace.journal.has_entry_near(time)) {
            activity.last_change = activity.last_change.max(time);
        }
    }
    if shared.runs_unattended(&workspace.slug) {
        for name in [AFK, ACTIVE] {
            let time = modification_time(&shared.root.join(name));
            let time = time.and_then(|time| Timestamp::try_from(time).ok());
            activity.run_start = activity.run_start.max(time);
        }
    }
    activity
}

/// A folder's own time does not count, since even a lock file changes it.
fn newest_write(entry: &DirEntry, depth: usize) -> Option<Timestamp> {
    if !entry.file_type().ok()?.is_dir() {
        return Timestamp::try_from(entry.metadata().ok()?.modified().ok()?).ok();
    }
    let mut newest = None;
    if depth < MAX_DEPTH {
        for child in visible_entries(&entry.path()) {
            newest = newest.max(newest_write(&child, depth + 1));
        }
    }
    newest
}

/// What is in `folder`, less locks and the swap files of editors.
fn visible_entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    let entries = read_dir_patiently(folder).into_iter().flatten().flatten();
    entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
}
