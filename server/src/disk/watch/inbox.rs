//! Sleeping until something that the inbox reads has changed in any worktree, and saying what.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use super::{Change, Watcher};
use crate::disk::read::discover::working_directory;
use crate::disk::read::worktrees::Worktrees;
use crate::workspace::layout::{self, Area};

/// One write is several events, and the first comes while the file is still empty.
const SETTLE_TIME: Duration = Duration::from_millis(100);

/// What must be read again.
#[derive(Default)]
pub struct InboxChanges {
    /// Whether the worktrees were searched anew, so that some may be gone.
    pub has_searched: bool,
    /// Those that are new, or in which something has changed that bears on every workspace.
    pub roots: BTreeSet<PathBuf>,
    pub workspaces: BTreeSet<PathBuf>,
}

/// What has happened since the last look.
#[derive(Default)]
struct Events {
    changes: InboxChanges,
    /// The folders that may have come, gone or been replaced, and so have lost their watches. The
    /// empty path stands for all.
    replaced: BTreeSet<PathBuf>,
}

impl Events {
    fn is_empty(&self) -> bool {
        self.replaced.is_empty()
            && self.changes.roots.is_empty()
            && self.changes.workspaces.is_empty()
    }
}

pub struct InboxWatcher {
    start: PathBuf,
    worktrees: Worktrees,
    watcher: Watcher,
    /// Each folder that is watched, and whether all below it is too.
    watched: BTreeMap<PathBuf, bool>,
    changes: Receiver<Change>,
    /// Keeps the channel open, so that receiving ends only with a change or a timeout.
    _sender: Sender<Change>,
}

impl InboxWatcher {
    /// Watches the worktrees that `start` covers. All that they hold is a change to begin with.
    pub fn new(start: &Path) -> (Self, InboxChanges) {
        let (sender, changes) = mpsc::channel();
        let listener = sender.clone();
        let mut watcher = Self {
            start: start.into(),
            worktrees: Worktrees::default(),
            watcher: Watcher::new(move |change| drop(listener.send(change))),
            watched: BTreeMap::new(),
            changes,
            _sender: sender,
        };
        let mut events = Events::default();
        watcher.watch_worktrees(&mut events);
        (watcher, events.changes)
    }

    pub const fn worktrees(&self) -> &Worktrees {
        &self.worktrees
    }

    /// Returns when the inbox may have changed, or with no changes at the time `until`.
    pub fn wait_for_change(&mut self, until: Option<Instant>) -> InboxChanges {
        let mut events = Events::default();
        while events.is_empty() {
            let change = match until {
                Some(until) => match until.checked_duration_since(Instant::now()) {
                    Some(left) => self.changes.recv_timeout(left).ok(),
                    None => None,
                },
                None => self.changes.recv().ok(),
            };
            let Some(change) = change else {
                return events.changes;
            };
            self.take_in(change, &mut events);
        }
        std::thread::sleep(SETTLE_TIME);
        for change in Vec::from_iter(self.changes.try_iter()) {
            self.take_in(change, &mut events);
        }
        if !events.replaced.is_empty() {
            self.watch_worktrees(&mut events);
        }
        self.watcher.catch_up();
        events.changes
    }

    fn take_in(&mut self, change: Change, events: &mut Events) {
        match change {
            Change::At(path) if self.watcher.was_asked_for(&path) => self.take_path(path, events),
            Change::At(_) | Change::Staged(_) => {}
            Change::Turn(folder) => drop(events.changes.workspaces.insert(folder)),
            Change::Unknown => drop(events.replaced.insert(PathBuf::new())),
            Change::Failed(_) => {
                if !self.watcher.is_polling() {
                    self.watcher.fall_back_to_polling();
                }
                events.replaced.insert(PathBuf::new());
            }
        }
    }

    fn take_path(&self, path: PathBuf, events: &mut Events) {
        let Some(root) = layout::root_of(&path).map(PathBuf::from) else {
            if self.worktrees.depend_on(&path) {
                events.replaced.insert(path);
            }
            return;
        };
        match layout::area_of(&path) {
            Area::Top => events.replaced.insert(root),
            // When a folder far above is renamed, the events go on under the old name.
            _ if !root.is_dir() => events.replaced.insert(root),
            Area::Shared => events.changes.roots.insert(root),
            // It may name any workspace as its parent, and its slug tells on the copies.
            Area::Workspace(folder) if layout::is_archived(&folder) => {
                events.changes.roots.insert(root)
            }
            // A folder that could not be read could not be watched either.
            Area::Workspace(folder) if folder == path => events.replaced.insert(root),
            Area::Workspace(folder) => events.changes.workspaces.insert(folder),
            Area::Other => false,
        };
    }

    /// A root that is made before its folder is watched sends no event, so the search is repeated
    /// until it finds nothing new.
    fn watch_worktrees(&mut self, events: &mut Events) {
        events.changes.has_searched = true;
        let mut replaced = std::mem::take(&mut events.replaced);
        let mut found = self.find_worktrees();
        self.watcher.watch_turns();
        loop {
            let wanted = wanted_watches(&found);
            // The system knows a folder that has moved as the same one, so the old name goes first.
            for folder in self.watched.keys() {
                if !wanted.contains_key(folder) {
                    self.watcher.unwatch(folder);
                }
            }
            for (folder, &is_deep) in &wanted {
                let is_replaced = replaced.contains(Path::new(""))
                    || folder.ancestors().any(|it| replaced.contains(it));
                if is_replaced || !self.watched.contains_key(folder) {
                    self.watcher.watch(folder, is_deep);
                    if is_deep {
                        events.changes.roots.insert(folder.clone());
                    }
                }
            }
            self.watcher.commit();
            replaced.clear();
            self.watched = wanted;
            self.worktrees = found;
            found = self.find_worktrees();
            if found == self.worktrees {
                return;
            }
        }
    }

    /// The worktree in which the wait began may be removed meanwhile, and another leads to the rest.
    /// If the repository is renamed, the working directory goes with it.
    fn find_worktrees(&self) -> Worktrees {
        let here = working_directory().ok();
        let mut starts = std::iter::once(&self.start)
            .chain(&self.worktrees.roots)
            .chain(&here);
        let existing = starts.find(|start| start.is_dir());
        Worktrees::find_here_or_beneath(existing.unwrap_or(&self.start))
    }
}

fn wanted_watches(worktrees: &Worktrees) -> BTreeMap<PathBuf, bool> {
    let mut wanted = BTreeMap::new();
    for folder in &worktrees.folders_to_watch {
        wanted.insert(folder.clone(), false);
    }
    // A root that cannot be read may be mended.
    let unreadable = worktrees.unreadable.iter().map(|it| &it.root);
    for root in worktrees
        .roots
        .iter()
        .chain(unreadable.filter(|it| it.is_dir()))
    {
        wanted.insert(layout::project_of(root).into(), false);
        wanted.insert(root.clone(), true);
    }
    wanted
}
