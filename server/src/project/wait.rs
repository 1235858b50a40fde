//! Waiting until an agent needs a person.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::attention::{AgentState, STUCK_GRACE};
use super::inbox::{self, InboxItem};
use crate::disk::InboxWatcher;

/// What makes an item the same one from one look to the next.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ItemKey {
    folder: PathBuf,
    state: &'static str,
    question_id: Option<String>,
}

impl ItemKey {
    fn new(item: &InboxItem) -> Self {
        Self {
            folder: item.folder.clone(),
            state: item.state.as_str(),
            question_id: item.question.as_ref().map(|question| question.id.clone()),
        }
    }
}

/// The inbox, as soon as an agent needs a person. None if the `deadline` passes first.
///
/// With `only_new`, the items that are there at the start do not count for as long as they stay.
pub fn wait_for_inbox(
    start: &Path,
    only_new: bool,
    deadline: Option<Instant>,
) -> Option<Vec<InboxItem>> {
    let mut watcher = InboxWatcher::new(start);
    let mut items = inbox::list(watcher.worktrees());
    let mut tracker = ItemTracker::default();
    if only_new {
        tracker.ignored = items.iter().map(ItemKey::new).collect();
    }
    loop {
        let now = Instant::now();
        let due = tracker.update(&items, now);
        if due.is_some_and(|due| due <= now) {
            return Some(items);
        }
        if deadline.is_some_and(|deadline| deadline <= now) {
            return None;
        }
        watcher.wait_for_change(due.into_iter().chain(deadline).min());
        items = inbox::list(watcher.worktrees());
    }
}

#[derive(Default)]
struct ItemTracker {
    ignored: HashSet<ItemKey>,
    stuck_since: HashMap<ItemKey, Instant>,
}

impl ItemTracker {
    /// Takes in the inbox as it is `now`. Returns the first time at which an item calls for a
    /// person, if nothing changes.
    fn update(&mut self, items: &[InboxItem], now: Instant) -> Option<Instant> {
        let present: HashSet<ItemKey> = items.iter().map(ItemKey::new).collect();
        let mut stuck_folders = HashSet::new();
        for item in items {
            if item.state == AgentState::Stuck && item.question.is_none() {
                stuck_folders.insert(&item.folder);
            }
        }
        // A file that is caught half-written hides an old pause, which is not new when it is back.
        self.ignored
            .retain(|key| present.contains(key) || stuck_folders.contains(&key.folder));
        self.stuck_since.retain(|key, _| present.contains(key));

        let mut due_times = Vec::new();
        for item in items {
            let key = ItemKey::new(item);
            if self.ignored.contains(&key) {
                continue;
            }
            match item.state {
                AgentState::Waiting | AgentState::Stopped => due_times.push(now),
                AgentState::Stuck => {
                    let since = *self.stuck_since.entry(key).or_insert(now);
                    due_times.push(since + STUCK_GRACE);
                }
                AgentState::Open => {}
            }
        }
        due_times.into_iter().min()
    }
}
