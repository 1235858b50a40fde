//! Finding out what a shell command changed, by a look before it and a look after.
//!
//! Most commands change nothing of ours. They cost two fingerprints and one small cache entry, and
//! no file is parsed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::event::{active_workspace, checked_path, project_root};
use super::memory::Memory;
use super::snapshot::Snapshot;
use crate::disk::{self, fingerprint};
use crate::model::artifact::is_slug;
use crate::workspace::Workspace;
use crate::workspace::layout::{self, ROOT_FILES, WORK};

/// How many of the workspaces that a command names are looked at.
const MAX_NAMED_WORKSPACES: usize = 4;
/// A command that the user has refused never ends, so an older one does not count as running.
const MAX_COMMAND_AGE: Duration = Duration::from_secs(60);

/// How a project stood before a command.
#[derive(Serialize, Deserialize)]
pub struct Baseline {
    root: PathBuf,
    /// Of the root's own files, and of each workspace that the command is likely to change.
    fingerprints: BTreeMap<PathBuf, u64>,
    /// When a workspace was last added or removed.
    work_changed_at: Option<SystemTime>,
    /// When the command began, if it names our folder or runs the engine.
    aimed_at_us_since: Option<SystemTime>,
}

impl Baseline {
    /// None outside a project.
    pub fn take(command: &str, cwd: &Path, memory: &Memory) -> Option<Self> {
        let root = project_root(cwd)?;
        let mut folders = BTreeSet::from([root.clone()]);
        folders.extend(active_workspace(&root));
        folders
            .extend(checked_path(cwd, Path::new("")).and_then(|path| layout::workspace_of(&path)));
        folders.extend(named_workspaces(command, &root));

        let mut fingerprints = BTreeMap::new();
        for folder in folders {
            let fingerprint = keep_copy(&folder, memory);
            fingerprints.insert(folder, fingerprint);
        }
        let is_aimed_at_us = command.contains(layout::ROOT) || command.contains("devrites-engine");
        Some(Self {
            work_changed_at: disk::modification_time(&root.join(WORK)),
            aimed_at_us_since: is_aimed_at_us.then(SystemTime::now),
            root,
            fingerprints,
        })
    }

    /// Whether another command that is still running is more likely to have changed our files, as
    /// `sed -i .devrites/...` is beside `npm test`. That one will be told when it ends.
    pub fn has_likelier_cause(&self, memory: &Memory) -> bool {
        if self.aimed_at_us_since.is_some() {
            return false;
        }
        for other in memory.calls_under_way::<Self>() {
            if other.root == self.root
                && let Some(Ok(age)) = other.aimed_at_us_since.map(|time| time.elapsed())
                && age < MAX_COMMAND_AGE
            {
                return true;
            }
        }
        false
    }

    /// The folders that have changed since the baseline was `taken_at`, as they were then.
    pub fn changed_folders(&self, taken_at: SystemTime, memory: &Memory) -> Snapshot {
        let mut earlier = Snapshot::default();
        for (folder, &old) in &self.fingerprints {
            if fingerprint_of(folder) != old {
                earlier.extend(memory.copy(folder, old).unwrap_or_default());
                keep_copy(folder, memory);
            }
        }
        // The command has made a workspace and turned to it, as when a sequence goes on. Of one
        // that was there before we have no copy, and so say nothing.
        if disk::modification_time(&self.root.join(WORK)) != self.work_changed_at
            && let Some(folder) = active_workspace(&self.root)
            && !self.fingerprints.contains_key(&folder)
            && fingerprint::is_made_since(&folder, taken_at)
        {
            earlier.extend(Snapshot::from_workspace(&Workspace::empty(&folder)));
        }
        earlier
    }
}

/// Makes sure that `memory` has a copy of a root's files or of a workspace, and gives its
/// fingerprint. A call that has changed the folder does this, so that the next command need not.
pub fn keep_copy(folder: &Path, memory: &Memory) -> u64 {
    let fingerprint = fingerprint_of(folder);
    if !memory.has_copy(folder, fingerprint) {
        let copy = read_folder(folder);
        // A parallel call may be writing, and half a file would make old faults look new.
        if fingerprint_of(folder) == fingerprint {
            memory.add_copy(folder, fingerprint, &copy);
        }
    }
    fingerprint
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

/// The workspaces whose path is spelt out in `command`, as in `rm .devrites/work/x/plan.md`.
fn named_workspaces(command: &str, root: &Path) -> BTreeSet<PathBuf> {
    let ends_slug = |character: char| !character.is_alphanumeric() && !"-_.".contains(character);
    let mut folders = BTreeSet::new();
    for rest in command.split(".devrites/work/").skip(1) {
        let slug = rest.split(ends_slug).next().unwrap_or_default();
        if is_slug(slug) && folders.len() < MAX_NAMED_WORKSPACES {
            folders.insert(root.join(WORK).join(slug));
        }
    }
    folders
}
