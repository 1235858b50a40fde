//! Sleeping until a file that the inbox reads has changed, in any worktree.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use super::{Change, Watcher};
use crate::disk::read::worktrees::Worktrees;
use crate::model::artifact::{QUESTIONS, STATE};
use crate::workspace::layout::{self, AFK, Area};

/// One write is several events, and the first comes while the file is still empty.
const SETTLE_TIME: Duration = Duration::from_millis(100);

/// How much of the inbox a change may touch, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Nothing,
    Files,
    Worktrees,
}

pub struct InboxWatcher {
    start: PathBuf,
    worktrees: Worktrees,
    watcher: Watcher,
    changes: Receiver<Change>,
    /// Keeps the channel open, so that receiving ends only with a change or a timeout.
    _sender: Sender<Change>,
}

impl InboxWatcher {
    /// Watches the worktrees of the repository around `start`.
    pub fn new(start: &Path) -> Self {
        let (sender, changes) = mpsc::channel();
        let listener = sender.clone();
        let mut watcher = Self {
            start: start.into(),
            worktrees: Worktrees::default(),
            watcher: Watcher::new(move |change| drop(listener.send(change))),
            changes,
            _sender: sender,
        };
        watcher.watch_worktrees();
        watcher
    }

    pub fn worktrees(&self) -> &Worktrees {
        &self.worktrees
    }

    /// Returns when the inbox may have changed, or at the time `until`.
    pub fn wait_for_change(&mut self, until: Option<Instant>) {
        let mut reach = Reach::Nothing;
        while reach == Reach::Nothing {
            let change = match until {
                Some(until) => match until.checked_duration_since(Instant::now()) {
                    Some(left) => self.changes.recv_timeout(left).ok(),
                    None => None,
                },
                None => self.changes.recv().ok(),
            };
            let Some(change) = change else {
                return;
            };
            reach = self.take_in(change);
        }
        std::thread::sleep(SETTLE_TIME);
        let later: Vec<Change> = self.changes.try_iter().collect();
        for change in later {
            reach = reach.max(self.take_in(change));
        }
        if reach == Reach::Worktrees {
            self.watch_worktrees();
        }
        self.watcher.catch_up();
    }

    fn take_in(&mut self, change: Change) -> Reach {
        match change {
            Change::At(path) if self.watcher.was_asked_for(&path) => self.reach_of(&path),
            Change::At(_) | Change::Staged(_) => Reach::Nothing,
            Change::Unknown => Reach::Worktrees,
            Change::Failed(_) => {
                if !self.watcher.is_polling() {
                    self.watcher.fall_back_to_polling();
                }
                Reach::Worktrees
            }
        }
    }

    fn reach_of(&self, path: &Path) -> Reach {
        if layout::root_of(path).is_none() {
            if self.worktrees.depend_on(path) {
                return Reach::Worktrees;
            }
            return Reach::Nothing;
        }
        match layout::area_of(path) {
            Area::Top => Reach::Worktrees,
            Area::Workspace(folder) if folder == path => Reach::Files,
            _ if [STATE, QUESTIONS, AFK].iter().any(|it| path.ends_with(it)) => Reach::Files,
            _ => Reach::Nothing,
        }
    }

    /// A root that is made before its folder is watched sends no event, so the search is repeated
    /// until it finds nothing new.
    fn watch_worktrees(&mut self) {
        let mut found = self.find_worktrees();
        loop {
            for folder in &found.folders_to_watch {
                self.watcher.watch(folder, false);
            }
            // A root that cannot be read may be mended.
            let unreadable = found.unreadable.iter().map(|it| &it.root);
            for root in found
                .roots
                .iter()
                .chain(unreadable.filter(|it| it.is_dir()))
            {
                self.watcher.watch(layout::project_of(root), false);
                self.watcher.watch(root, true);
            }
            self.watcher.commit();
            self.worktrees = found;
            found = self.find_worktrees();
            if found.roots == self.worktrees.roots
                && found.folders_to_watch == self.worktrees.folders_to_watch
            {
                return;
            }
        }
    }

    /// The worktree in which the wait began may be removed meanwhile. Another leads to the rest.
    fn find_worktrees(&self) -> Worktrees {
        let mut starts = std::iter::once(&self.start).chain(&self.worktrees.roots);
        let existing = starts.find(|start| start.is_dir());
        Worktrees::find_here_or_beneath(existing.unwrap_or(&self.start))
    }
}
