//! Reading the inbox of all the worktrees of a repository, and waiting until it has something new.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::disk::{self, InboxWatcher, Parents, Worktrees};
use crate::views::inbox::Counts;
use crate::views::{AgentState, Attention, Grace, InboxItem, ItemTracker, STUCK_GRACE, has_plan};
use crate::workspace::{Workspace, layout};

/// All the items, in their order.
pub fn list(worktrees: &Worktrees) -> Vec<InboxItem> {
    let mut items = Vec::new();
    for unreadable in &worktrees.unreadable {
        items.push(InboxItem::unreadable(&unreadable.root, &unreadable.reason));
    }
    for root in &worktrees.roots {
        visit(root, |workspace, attention| {
            items.extend(workspace_items(workspace, attention));
        });
    }
    items.sort_by_cached_key(|item| {
        let in_other_worktree = layout::root_of(&item.folder) != worktrees.own_root.as_deref();
        item.order(in_other_worktree)
    });
    items
}

/// The number of items, and no more. A shell prompt asks for this, so it must be quick.
pub fn counts(worktrees: &Worktrees) -> Counts {
    let mut states = vec![AgentState::Stuck; worktrees.unreadable.len()];
    for root in &worktrees.roots {
        visit(root, |_, attention| {
            states.extend(attention.iter().map(|item| item.state));
        });
    }
    Counts::new(states)
}

/// The item about the question `id` of `workspace`, if it has one.
pub fn item_about(workspace: &Workspace, id: &str) -> Option<InboxItem> {
    let root = layout::root_of(&workspace.folder)?;
    let shared = disk::load_root_files(root);
    let is_continued = || Parents::new(root).contains(&workspace.slug);
    let attention = Attention::list(&shared, workspace, is_continued);
    let mut items = workspace_items(workspace, &attention).into_iter();
    items.find(|item| item.question.as_ref().is_some_and(|it| it.id == id))
}

fn visit(root: &Path, mut visitor: impl FnMut(&Workspace, &[Attention])) {
    let shared = disk::load_root_files(root);
    let workspaces = disk::load_all_cursor_files(root);
    let parents = Parents::with_loaded_work(root, &workspaces);
    for workspace in &workspaces {
        let is_continued = || parents.contains(&workspace.slug);
        let attention = Attention::list(&shared, workspace, is_continued);
        visitor(workspace, &attention);
    }
}

fn workspace_items(workspace: &Workspace, attention: &[Attention]) -> Vec<InboxItem> {
    let read_plan = || has_plan(&disk::load_workspace(&workspace.folder));
    InboxItem::list(workspace, attention, read_plan)
}

/// The inbox, as soon as an agent needs a person. None if the `deadline` passes first.
///
/// With `only_new`, the items that are there at the start do not count for as long as they stay.
pub fn wait(start: &Path, only_new: bool, deadline: Option<Instant>) -> Option<Vec<InboxItem>> {
    let mut watcher = InboxWatcher::new(start);
    let mut tracker = ItemTracker::default();
    let mut graces: VecDeque<(Instant, Grace)> = VecDeque::new();
    let mut by_folder: BTreeMap<PathBuf, Vec<InboxItem>> = BTreeMap::new();
    let mut is_start = only_new;
    loop {
        let items = list(watcher.worktrees());
        // A folder that has no item any more keeps its entry, so that the tracker hears of that.
        by_folder.retain(|_, items| !std::mem::take(items).is_empty());
        for item in &items {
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
            return Some(items);
        }
        if deadline.is_some_and(|deadline| deadline <= now) {
            return None;
        }
        let next_end = graces.front().map(|(end, _)| *end);
        watcher.wait_for_change(next_end.into_iter().chain(deadline).min());
    }
}
