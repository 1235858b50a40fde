//! Finding out what a shell command changed, by a look before it and a look after.
//!
//! Most commands change nothing of ours. They cost two fingerprints and one small cache entry, and
//! no file is parsed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::event::active_workspace;
use super::memory::Memory;
use super::snapshot::Snapshot;
use super::{named, patch};
use crate::disk::{self, HeadMark, fingerprint};
use crate::workspace::Workspace;
use crate::workspace::layout::{self, ROOT_FILES, WORK};

/// A command that the user has refused never ends, so an older one does not count as running.
const MAX_COMMAND_AGE: Duration = Duration::from_secs(60);

/// How the projects that a command may touch stood before it.
#[derive(Serialize, Deserialize)]
pub struct Baseline {
    roots: BTreeMap<PathBuf, RootMark>,
    /// Of each root's own files, and of each workspace that the command is likely to change.
    fingerprints: BTreeMap<PathBuf, u64>,
    /// When the command began, if it names our folder or runs the engine.
    aimed_at_us_since: Option<SystemTime>,
    /// Where the patch that the command holds is applied.
    pub patch_folder: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct RootMark {
    /// When a workspace was last added or removed.
    work_changed_at: Option<SystemTime>,
    head: Option<HeadMark>,
}

impl Baseline {
    /// None outside a project.
    pub fn take(command: &str, cwd: &Path) -> Option<Self> {
        let mut roots = BTreeMap::new();
        let mut fingerprints = BTreeMap::new();
        for folder in named::folders_at_stake(command, cwd) {
            let root = layout::root_of(&folder)?;
            roots.entry(root.into()).or_insert_with(|| RootMark {
                work_changed_at: disk::modification_time(&root.join(WORK)),
                head: HeadMark::take(layout::project_of(root)),
            });
            let fingerprint = fingerprint_of(&folder);
            fingerprints.insert(folder, fingerprint);
        }
        // Codex turns a command that holds a patch into an edit, and never says that it has ended.
        let patch_folder = command
            .split_once(patch::BEGIN)
            .map(|(start, _)| named::last_folder(start, cwd));
        let is_aimed_at_us = named::is_aimed_at_us(command) && patch_folder.is_none();
        (!roots.is_empty()).then(|| Self {
            roots,
            fingerprints,
            aimed_at_us_since: is_aimed_at_us.then(SystemTime::now),
            patch_folder,
        })
    }

    /// Makes sure that `memory` has a copy of each folder as it is.
    pub fn keep_copies(&self, memory: &Memory) {
        for (folder, &fingerprint) in &self.fingerprints {
            keep_copy_as(folder, fingerprint, memory);
        }
    }

    /// Whether another command that is still running is more likely to have changed our files, as
    /// `sed -i .devrites/...` is beside `npm test`. That one will be told when it ends.
    pub fn has_likelier_cause(&self, memory: &Memory) -> bool {
        if self.aimed_at_us_since.is_some() {
            return false;
        }
        for other in memory.calls_under_way::<Self>() {
            if other.roots.keys().any(|root| self.roots.contains_key(root))
                && let Some(Ok(age)) = other.aimed_at_us_since.map(|time| time.elapsed())
                && age < MAX_COMMAND_AGE
            {
                return true;
            }
        }
        false
    }

    /// The folders that have changed since the baseline was `taken_at`, as they were then. What Git
    /// has put in their place, as after a switch of branch, is nobody's edit.
    pub fn changed_folders(&self, taken_at: SystemTime, memory: &Memory) -> Snapshot {
        let mut earlier = Snapshot::default();
        let mut changed = Vec::new();
        for (folder, &old) in &self.fingerprints {
            if fingerprint_of(folder) == old {
                continue;
            }
            changed.push(folder);
            if layout::root_of(folder).is_some_and(|root| self.has_head_moved(root)) {
                memory.forget_earlier_texts(folder);
            } else {
                earlier.extend(memory.copy(folder, old).unwrap_or_default());
            }
        }
        for folder in changed {
            keep_copy(folder, memory);
        }
        // The command has made a workspace and turned to it, as when a sequence goes on. Of one
        // that was there before we have no copy, and so say nothing.
        for (root, mark) in &self.roots {
            if disk::modification_time(&root.join(WORK)) != mark.work_changed_at
                && let Some(folder) = active_workspace(root)
                && !self.fingerprints.contains_key(&folder)
                && fingerprint::is_made_since(&folder, taken_at)
                && !self.has_head_moved(root)
            {
                earlier.extend(Snapshot::from_workspace(&Workspace::empty(&folder)));
            }
        }
        earlier
    }

    fn has_head_moved(&self, root: &Path) -> bool {
        let head = self.roots.get(root).and_then(|mark| mark.head.as_ref());
        head.is_some_and(HeadMark::has_moved)
    }
}

/// Makes sure that `memory` has a copy of a root's files or of a workspace. A call that has changed
/// the folder does this, so that the next command need not.
pub fn keep_copy(folder: &Path, memory: &Memory) {
    keep_copy_as(folder, fingerprint_of(folder), memory);
}

fn keep_copy_as(folder: &Path, fingerprint: u64, memory: &Memory) {
    if memory.has_copy(folder, fingerprint) {
        return;
    }
    let copy = read_folder(folder);
    // A parallel call may be writing, and half a file would make old faults look new.
    if fingerprint_of(folder) == fingerprint {
        // A long command needs its copies, however busy the agents of other projects are meanwhile.
        let in_use = || {
            let calls = memory.calls_under_way::<Baseline>().into_iter();
            calls.flat_map(|call| call.fingerprints).collect()
        };
        memory.add_copy(folder, fingerprint, &copy, in_use);
    }
}

fn fingerprint_of(folder: &Path) -> u64 {
    if folder.ends_with(layout::ROOT) {
        fingerprint::of_root(folder)
    } else {
        fingerprint::of_workspace(folder)
    }
}

fn read_folder(folder: &Path) -> Snapshot {
    if folder.ends_with(layout::ROOT) {
        Snapshot::from_files(ROOT_FILES.map(|name| folder.join(name)))
    } else {
        Snapshot::from_workspace(&disk::load_workspace(folder))
    }
}
