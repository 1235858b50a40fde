//! Telling a new item of the inbox from one that the user has heard of. `wait`, `watch` and the
//! server's notices all ask here.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::copies::{Copies, Identity};
use super::inbox::{InboxItem, ItemKey};
use super::kind::AgentState;

/// How long a workspace must stay stuck before a person is called. An agent writes a pause and its
/// question one after the other, and looks stuck in between.
pub const STUCK_GRACE: Duration = Duration::from_secs(5);

/// An item is *due* once it calls for a person, and *new* at the moment when it becomes so.
#[derive(Default)]
pub struct ItemTracker {
    workspaces: HashMap<PathBuf, KnownItems>,
    /// The items that are due, and those that went with their whole workspace. A worktree that is
    /// added or moved brings them up in another folder.
    heard_of: HashSet<Identity>,
    /// The items that went while their workspace stayed, each with its `checked_out_at`. If Git has
    /// been at work when one comes back, it was in a stash or on another branch.
    vanished: HashMap<Identity, Option<SystemTime>>,
    grace_count: u64,
}

#[derive(Default)]
struct KnownItems {
    due: HashMap<ItemKey, KnownItem>,
    /// The stuck items that are not due yet, each with the number of its [`Grace`].
    in_grace: HashMap<ItemKey, (u64, KnownItem)>,
}

struct KnownItem {
    identity: Option<Identity>,
    question_id: Option<String>,
    checked_out_at: Option<SystemTime>,
}

impl KnownItem {
    fn new(item: &InboxItem, copies: &Copies) -> Self {
        Self {
            identity: copies.identity(item),
            question_id: item.question.as_ref().map(|question| question.id.clone()),
            checked_out_at: copies.checked_out_at(&item.folder),
        }
    }

    /// Whether its question was dealt with, given that it is not among the `items` of `folder` any more.
    fn is_dealt_with(&self, folder: &Path, items: &[InboxItem], copies: &Copies) -> bool {
        let Some(id) = &self.question_id else {
            return false;
        };
        let is_merely_open = |item: &InboxItem| {
            item.state == AgentState::Open && item.question.as_ref().is_some_and(|it| it.id == *id)
        };
        copies.is_closed(folder, id) || items.iter().any(is_merely_open)
    }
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
    pub fn start_with(&mut self, folder: &Path, items: &[InboxItem], copies: &Copies) {
        let mut known = KnownItems::default();
        for item in calling_items(items) {
            let known_item = KnownItem::new(item, copies);
            self.heard_of.extend(known_item.identity);
            known.due.insert(item.key(), known_item);
        }
        self.workspaces.insert(folder.into(), known);
    }

    /// Takes in all the `items` that the workspace in `folder` has now. Those that `copies` hides
    /// are never new, not even when the copy that stands for them has moved on.
    pub fn update(&mut self, folder: &Path, items: &[InboxItem], copies: &Copies) -> Changes {
        let mut changes = Changes::default();
        let mut before = self.workspaces.remove(folder).unwrap_or_default();
        let mut after = KnownItems::default();
        let number = self.grace_count;
        self.grace_count += 1;
        for item in calling_items(items) {
            let (key, known) = (item.key(), KnownItem::new(item, copies));
            if let Some(earlier) = before.due.remove(&key) {
                if earlier.identity != known.identity {
                    self.forget_item(&earlier);
                    self.heard_of.extend(known.identity);
                }
                after.due.insert(key, known);
            } else if !copies.shows(item) {
                after.due.insert(key, known);
            } else if self.is_heard_of(&known) {
                self.heard_of.extend(known.identity);
                after.due.insert(key, known);
            } else if item.state != AgentState::Stuck || item.lost_answer().is_some() {
                changes.new.insert(key.clone());
                self.heard_of.extend(known.identity);
                after.due.insert(key, known);
            } else if let Some(&(running, _)) = before.in_grace.get(&key) {
                after.in_grace.insert(key, (running, known));
            } else {
                after.in_grace.insert(key, (number, known));
                let folder = folder.into();
                changes.grace = Some(Grace { folder, number });
            }
        }
        // A file that is caught half-written hides an old pause, which is not new when it is back.
        let is_damaged = items.iter().any(InboxItem::is_damage);
        for (key, earlier) in before.due {
            if is_damaged {
                after.due.insert(key, earlier);
                continue;
            }
            self.forget_item(&earlier);
            if let Some(identity) = earlier.identity
                && !earlier.is_dealt_with(folder, items, copies)
            {
                self.vanished.insert(identity, earlier.checked_out_at);
            }
        }
        if !items.is_empty() {
            self.workspaces.insert(folder.into(), after);
        }
        changes
    }

    /// There is no workspace in `folder` any more. It may turn up in another, with the same items.
    pub fn remove(&mut self, folder: &Path) {
        self.workspaces.remove(folder);
    }

    /// Gives the items that have been stuck for all of this `grace`, and so are new.
    pub fn end_grace(&mut self, grace: &Grace) -> HashSet<ItemKey> {
        let mut new = HashSet::new();
        if let Some(known) = self.workspaces.get_mut(&grace.folder) {
            let has_ended =
                |_: &ItemKey, (number, _): &mut (u64, KnownItem)| *number == grace.number;
            for (key, (_, item)) in known.in_grace.extract_if(has_ended) {
                new.insert(key.clone());
                self.heard_of.extend(item.identity);
                known.due.insert(key, item);
            }
        }
        new
    }

    pub fn is_due(&self, folder: &Path, key: &ItemKey) -> bool {
        let known = self.workspaces.get(folder);
        known.is_some_and(|known| known.due.contains_key(key))
    }

    fn is_heard_of(&mut self, item: &KnownItem) -> bool {
        let Some(identity) = &item.identity else {
            return false;
        };
        let vanished = self.vanished.remove(identity);
        self.heard_of.contains(identity) || vanished.is_some_and(|it| it != item.checked_out_at)
    }

    fn forget_item(&mut self, item: &KnownItem) {
        if let Some(identity) = &item.identity {
            self.heard_of.remove(identity);
        }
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
        tracker.update(Path::new(FOLDER), &items, &Copies::default())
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
