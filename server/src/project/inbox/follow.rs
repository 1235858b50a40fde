//! Keeping the inbox up to date, and saying what is new in it. This is the loop of `wait` and `watch`.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::gather::{Gathering, Inbox};
use crate::disk::{InboxChanges, InboxWatcher, clock};
use crate::views::{Grace, InboxItem, ItemKey, ItemTracker, STUCK_GRACE};
use crate::workspace::layout;

pub struct Follower {
    watcher: InboxWatcher,
    gathering: Gathering,
    tracker: ItemTracker,
    /// Each with its end, the earliest first.
    graces: VecDeque<(Instant, Grace)>,
    /// When the items of a workspace will change though nothing is written.
    alarms: HashMap<PathBuf, Instant>,
    new_items: Vec<InboxItem>,
}

impl Follower {
    /// With `only_new`, the items that are there at the start do not count for as long as they stay.
    pub fn new(start: &Path, only_new: bool) -> Self {
        let (watcher, everything) = InboxWatcher::new(start);
        let mut follower = Self {
            watcher,
            gathering: Gathering::default(),
            tracker: ItemTracker::default(),
            graces: VecDeque::new(),
            alarms: HashMap::new(),
            new_items: Vec::new(),
        };
        for folder in follower.read(&everything) {
            follower.track(&folder, only_new);
        }
        follower
    }

    pub fn inbox(&self) -> Inbox {
        self.gathering.inbox()
    }

    /// Sleeps until some items are new, and gives them in their order. None at the `deadline`.
    pub fn next_items(&mut self, deadline: Option<Instant>) -> Option<Vec<InboxItem>> {
        while self.new_items.is_empty() {
            if deadline.is_some_and(|deadline| deadline <= Instant::now()) {
                return None;
            }
            let grace_end = self.graces.front().map(|(end, _)| *end);
            let times = self.alarms.values().copied().chain(grace_end);
            let mut changes = self.watcher.wait_for_change(times.chain(deadline).min());

            let now = Instant::now();
            for (folder, _) in self.alarms.extract_if(|_, time| *time <= now) {
                changes.workspaces.insert(folder);
            }
            for folder in self.read(&changes) {
                self.track(&folder, false);
            }
            while let Some((_, grace)) = self.graces.pop_front_if(|(end, _)| *end <= now) {
                let keys = self.tracker.end_grace(&grace);
                self.add_new(&grace.folder, &keys);
            }
        }
        self.gathering.sort(&mut self.new_items);
        Some(std::mem::take(&mut self.new_items))
    }

    /// Gives the folders whose items may differ now.
    fn read(&mut self, changes: &InboxChanges) -> BTreeSet<PathBuf> {
        let mut folders = BTreeSet::new();
        if changes.has_searched {
            folders.extend(self.gathering.set_worktrees(self.watcher.worktrees()));
        }
        for root in &changes.roots {
            folders.extend(self.gathering.read_root(root));
        }
        for folder in &changes.workspaces {
            if !layout::root_of(folder).is_some_and(|root| changes.roots.contains(root)) {
                folders.extend(self.gathering.read_workspace(folder));
            }
        }
        self.gathering.copies.compare();
        folders
    }

    /// `is_old` says that what `folder` has now is no news.
    fn track(&mut self, folder: &Path, is_old: bool) {
        self.set_alarm(folder);
        let copies = &self.gathering.copies;
        match self.gathering.items_of(folder) {
            None => self.tracker.remove(folder),
            Some(items) if is_old => self.tracker.start_with(folder, items, copies),
            Some(items) => {
                let changes = self.tracker.update(folder, items, copies);
                if let Some(grace) = changes.grace {
                    self.graces.push_back((Instant::now() + STUCK_GRACE, grace));
                }
                self.add_new(folder, &changes.new);
            }
        }
    }

    fn set_alarm(&mut self, folder: &Path) {
        self.alarms.remove(folder);
        if let Some(time) = self.gathering.changes_at(folder) {
            let delay = time.duration_since(clock::current_time()).try_into();
            if let Some(alarm) = Instant::now().checked_add(delay.unwrap_or_default()) {
                self.alarms.insert(folder.into(), alarm);
            }
        }
    }

    fn add_new(&mut self, folder: &Path, keys: &HashSet<ItemKey>) {
        for item in self.gathering.items_of(folder).unwrap_or_default() {
            if keys.contains(&item.key()) && self.gathering.copies.shows(item) {
                self.new_items.push(item.clone());
            }
        }
    }
}
