//! Which folders are watched, and for whom. A watch ends when nobody needs it any more.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

#[derive(Debug, PartialEq, Eq)]
pub enum WatchChange {
    /// Watch this root at any depth, anew if it was watched before.
    Root(PathBuf),
    /// Watch what is directly in this folder.
    Folder(PathBuf),
    Stop(PathBuf),
}

/// Changes for the watcher to make. It sends the request back once they are in force.
#[derive(Debug, Default)]
pub struct WatchRequest {
    pub changes: Vec<WatchChange>,
    /// Who waits for them.
    pub owners: BTreeSet<WatchOwner>,
}

/// Who needs some folders watched. A change before the watch is in place sends no event, so an
/// owner's files are read again once it is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WatchOwner {
    /// The client's workspace folders, in which a root may appear.
    Folders,
    Root(PathBuf),
    /// The workspace in this folder, for the project files that its seal names.
    Sources(PathBuf),
}

#[derive(Default)]
pub struct Watches {
    by_owner: BTreeMap<WatchOwner, BTreeSet<PathBuf>>,
    owners: BTreeMap<PathBuf, BTreeSet<WatchOwner>>,
    /// What the watcher has yet to be told.
    pending: WatchRequest,
}

impl Watches {
    /// Makes `folders` the ones that are watched for `owner`, without what lies deeper in them.
    pub fn set(&mut self, owner: &WatchOwner, folders: BTreeSet<PathBuf>) {
        let before = self.by_owner.remove(owner).unwrap_or_default();
        for folder in before.difference(&folders) {
            let Some(owners) = self.owners.get_mut(folder) else {
                continue;
            };
            owners.remove(owner);
            if owners.is_empty() {
                self.owners.remove(folder);
                self.pending.changes.push(WatchChange::Stop(folder.clone()));
            }
        }
        for folder in folders.difference(&before) {
            let owners = self.owners.entry(folder.clone()).or_default();
            if owners.is_empty() {
                self.pending
                    .changes
                    .push(WatchChange::Folder(folder.clone()));
            }
            owners.insert(owner.clone());
            self.pending.owners.insert(owner.clone());
        }
        if !folders.is_empty() {
            self.by_owner.insert(owner.clone(), folders);
        }
    }

    pub fn watch_root(&mut self, root: &Path) {
        let change = WatchChange::Root(root.into());
        if self.pending.changes.last() != Some(&change) {
            self.pending.changes.push(change);
        }
        self.pending.owners.insert(WatchOwner::Root(root.into()));
    }

    pub fn stop_root(&mut self, root: &Path) {
        self.pending.changes.push(WatchChange::Stop(root.into()));
        self.set(&WatchOwner::Root(root.into()), BTreeSet::new());
    }

    /// Watches anew each folder at or under `path`, since a folder that was replaced has lost its
    /// watch.
    pub fn renew_under(&mut self, path: &Path) {
        // In path order, all that lies under `path` comes right after it.
        for (folder, owners) in self.owners.range(path.to_owned()..) {
            if !folder.starts_with(path) {
                break;
            }
            self.pending
                .changes
                .push(WatchChange::Folder(folder.clone()));
            self.pending.owners.extend(owners.iter().cloned());
        }
    }

    /// Who has the folder of `path` watched.
    pub fn owners_around(&self, path: &Path) -> impl Iterator<Item = &WatchOwner> {
        let owners = path.parent().and_then(|folder| self.owners.get(folder));
        owners.into_iter().flatten()
    }

    pub fn take_pending(&mut self) -> Option<WatchRequest> {
        if self.pending.changes.is_empty() && self.pending.owners.is_empty() {
            return None;
        }
        Some(std::mem::take(&mut self.pending))
    }

    #[cfg(test)]
    pub fn folder_count(&self) -> usize {
        self.owners.len()
    }
}

/// The folders from the project's own down to each of `paths`. Those in `root` are left out, since
/// it is watched whole.
pub fn folders_on_the_way<'a>(
    root: &Path,
    paths: impl IntoIterator<Item = &'a PathBuf>,
) -> BTreeSet<PathBuf> {
    let project = crate::workspace::layout::project_of(root);
    let mut folders = BTreeSet::new();
    for path in paths {
        for folder in path.ancestors().skip(1) {
            if !folder.starts_with(project) {
                break;
            }
            if !folder.starts_with(root) && !folders.contains(folder) {
                folders.insert(folder.to_owned());
            }
        }
    }
    folders
}
