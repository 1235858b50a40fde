//! Telling a new item of the inbox from one that the user has heard of. `wait` and the server's
//! notices both ask here.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::inbox::{InboxItem, ItemKey};
use super::kind::AgentState;

/// How long a workspace must stay stuck before a person is called. An agent writes a pause and its
/// question one after the other, and looks stuck in between.
pub const STUCK_GRACE: Duration = Duration::from_secs(5);

/// An item is *due* once it calls for a person, and *new* at the moment when it becomes so.
#[derive(Default)]
pub struct ItemTracker {
    workspaces: HashMap<PathBuf, KnownItems>,
    grace_count: u64,
}

#[derive(Default)]
struct KnownItems {
    due: HashSet<ItemKey>,
    /// The stuck items that are not due yet, each with the number of its [`Grace`].
    in_grace: HashMap<ItemKey, u64>,
}

/// The time that a workspace is given to finish the write that left it stuck. The tracker has no
/// clock, so its owner hands this back after [`STUCK_GRACE`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Grace {
    pub folder: PathBuf,
    /// Tells this time that it got stuck from any later one.
    number: u64,
}

#[derive(Default)]
pub struct Changes {
    pub new: HashSet<ItemKey>,
    pub grace: Option<Grace>,
}

impl ItemTracker {
    /// Takes in the `items` that the workspace in `folder` had from the start. None of them is new.
    pub fn start_with(&mut self, folder: &Path, items: &[InboxItem]) {
        let due = calling_items(items).map(InboxItem::key).collect();
        let known = KnownItems {
            due,
            in_grace: HashMap::new(),
        };
        self.workspaces.insert(folder.into(), known);
    }

    /// Takes in all the `items` that the workspace in `folder` has now.
    pub fn update(&mut self, folder: &Path, items: &[InboxItem]) -> Changes {
        let mut changes = Changes::default();
        let before = self.workspaces.remove(folder).unwrap_or_default();
        if items.is_empty() {
            return changes;
        }
        let mut after = KnownItems::default();
        let number = self.grace_count;
        self.grace_count += 1;
        for item in calling_items(items) {
            let key = item.key();
            if before.due.contains(&key) {
                after.due.insert(key);
            } else if item.state != AgentState::Stuck || item.lost_answer().is_some() {
                changes.new.insert(key.clone());
                after.due.insert(key);
            } else if let Some(&running) = before.in_grace.get(&key) {
                after.in_grace.insert(key, running);
            } else {
                after.in_grace.insert(key, number);
                let folder = folder.into();
                changes.grace = Some(Grace { folder, number });
            }
        }
        // A file that is caught half-written hides an old pause, which is not new when it is back.
        if items.iter().any(InboxItem::is_damage) {
            after.due.extend(before.due);
        }
        self.workspaces.insert(folder.into(), after);
        changes
    }

    /// Gives the items that have been stuck for all of this `grace`, and so are new.
    pub fn end_grace(&mut self, grace: &Grace) -> HashSet<ItemKey> {
        let mut new = HashSet::new();
        if let Some(known) = self.workspaces.get_mut(&grace.folder) {
            for (key, number) in &known.in_grace {
                if *number == grace.number {
                    new.insert(key.clone());
                }
            }
            known.in_grace.retain(|key, _| !new.contains(key));
            known.due.extend(new.iter().cloned());
        }
        new
    }

    pub fn is_due(&self, folder: &Path, key: &ItemKey) -> bool {
        let known = self.workspaces.get(folder);
        known.is_some_and(|known| known.due.contains(key))
    }
}

/// Those of a workspace's `items` that call for a person, at once or after their grace.
fn calling_items(items: &[InboxItem]) -> impl Iterator<Item = &InboxItem> {
    // A stale copy that loses an answer may leave the two files at odds as well. That is one cause,
    // and to record the answer again mends both.
    let has_lost_answer = items.iter().any(|item| item.lost_answer().is_some());
    items.iter().filter(move |item| {
        let is_explained = has_lost_answer && item.is_damage();
        item.lost_answer().is_some() || (item.wakes && !is_explained)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const FOLDER: &str = "/project/.devrites/work/seed-swap";

    fn item(state: AgentState) -> InboxItem {
        let mut item = InboxItem::unreadable(Path::new(FOLDER), "why");
        item.state = state;
        item.wakes = state.is_held_up();
        item
    }

    fn update(tracker: &mut ItemTracker, states: &[AgentState]) -> Changes {
        let items = Vec::from_iter(states.iter().copied().map(item));
        tracker.update(Path::new(FOLDER), &items)
    }

    #[test]
    fn an_item_is_new_once_even_if_damage_hides_it_for_a_while() {
        let mut tracker = ItemTracker::default();
        for (states, new_count) in [
            (&[AgentState::Waiting, AgentState::Open][..], 1),
            (&[AgentState::Stuck], 0),
            (&[AgentState::Waiting], 0),
            (&[], 0),
            (&[AgentState::Waiting], 1),
        ] {
            assert_eq!(update(&mut tracker, states).new.len(), new_count);
        }
    }

    #[test]
    fn being_stuck_is_new_only_after_a_grace_without_a_break() {
        let mut tracker = ItemTracker::default();
        let first = update(&mut tracker, &[AgentState::Stuck]).grace.unwrap();
        update(&mut tracker, &[]);
        let second = update(&mut tracker, &[AgentState::Stuck]).grace.unwrap();
        assert_eq!(update(&mut tracker, &[AgentState::Stuck]).grace, None);
        assert!(tracker.end_grace(&first).is_empty());
        let key = item(AgentState::Stuck).key();
        assert!(!tracker.is_due(Path::new(FOLDER), &key));
        assert_eq!(tracker.end_grace(&second), HashSet::from([key]));
        assert_eq!(update(&mut tracker, &[AgentState::Stuck]).grace, None);
    }
}
