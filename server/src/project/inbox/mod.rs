//! Reading the inbox of all the worktrees of a repository, and waiting until it has something new.

mod workspace;

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::time::Instant;

use rayon::prelude::*;

use crate::disk::{self, InboxWatcher, Worktrees};
use crate::views::inbox::Counts;
use crate::views::{AgentState, Grace, InboxItem, ItemTracker, Running, STUCK_GRACE};
use crate::workspace::layout::{self, WORK};
pub use workspace::InboxReader;

#[derive(Default)]
pub struct Inbox {
    /// In their order.
    pub items: Vec<InboxItem>,
    pub running: Vec<Running>,
}

pub fn read(worktrees: &Worktrees) -> Inbox {
    let mut inbox = Inbox::default();
    for unreadable in &worktrees.unreadable {
        let item = InboxItem::unreadable(&unreadable.root, &unreadable.reason);
        inbox.items.push(item);
    }
    for root in &worktrees.roots {
        let reader = InboxReader::new(root);
        let folders = disk::workspace_folders(&root.join(WORK));
        let read = |folder: &PathBuf| reader.read(&disk::load_for_inbox(folder));
        for workspace in folders.par_iter().map(read).collect::<Vec<_>>() {
            inbox.items.extend(workspace.items);
            inbox.running.extend(workspace.running);
        }
    }
    inbox.items.sort_by_cached_key(|item| {
        let in_other_worktree = layout::root_of(&item.folder) != worktrees.own_root.as_deref();
        item.order(in_other_worktree)
    });
    inbox
}

/// The number of items, and no more. A shell prompt asks for this, so it must be quick.
pub fn counts(worktrees: &Worktrees) -> Counts {
    let mut states = vec![AgentState::Stuck; worktrees.unreadable.len()];
    for root in &worktrees.roots {
        let reader = InboxReader::new(root);
        for folder in disk::workspace_folders(&root.join(WORK)) {
            states.extend(reader.states(&disk::load_for_inbox(&folder)));
        }
    }
    Counts::new(states)
}

/// The item about the question `id` of the workspace in `folder`, if it has one.
pub fn item_about(folder: &Path, id: &str) -> Option<InboxItem> {
    let reader = InboxReader::new(layout::root_of(folder)?);
    let mut items = reader.read(&disk::load_for_inbox(folder)).items.into_iter();
    items.find(|item| item.question.as_ref().is_some_and(|it| it.id == id))
}

/// The inbox, as soon as an agent needs a person. None if the `deadline` passes first.
///
/// With `only_new`, the items that are there at the start do not count for as long as they stay.
pub fn wait(start: &Path, only_new: bool, deadline: Option<Instant>) -> Option<Inbox> {
    let mut watcher = InboxWatcher::new(start);
    let mut tracker = ItemTracker::default();
    let mut graces: VecDeque<(Instant, Grace)> = VecDeque::new();
    let mut by_folder: BTreeMap<PathBuf, Vec<InboxItem>> = BTreeMap::new();
    let mut is_start = only_new;
    loop {
        let inbox = read(watcher.worktrees());
        // A folder that has no item any more keeps its entry, so that the tracker hears of that.
        by_folder.retain(|_, items| !std::mem::take(items).is_empty());
        for item in &inbox.items {
            let of_folder = by_folder.entry(item.folder.clone()).or_default();
            of_folder.push(item.clone());
        }

        let now = Instant::now();
        let mut has_news = false;
        for (folder, items) in &by_folder {
            if is_start {
                tracker.start_with(folder, items);
                continue;
            }
            let changes = tracker.update(folder, items);
            has_news |= !changes.new.is_empty();
            if let Some(grace) = changes.grace {
                graces.push_back((now + STUCK_GRACE, grace));
            }
        }
        is_start = false;
        while let Some((end, grace)) = graces.front()
            && *end <= now
        {
            has_news |= !tracker.end_grace(grace).is_empty();
            graces.pop_front();
        }

        if has_news {
            return Some(inbox);
        }
        if deadline.is_some_and(|deadline| deadline <= now) {
            return None;
        }
        let next_end = graces.front().map(|(end, _)| *end);
        watcher.wait_for_change(next_end.into_iter().chain(deadline).min());
    }
}
