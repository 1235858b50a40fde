//! Putting the inbox together from the workspaces of all the roots, with their copies as one.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rayon::prelude::*;

use super::workspace::{InboxReader, WorkspaceInbox};
use crate::disk::{self, Worktrees};
use crate::project::copies::{compare, read_checkout, read_contents};
use crate::views::copies::{Contents, Copies};
use crate::views::inbox::Counts;
use crate::views::{AgentState, InboxItem, Running};
use crate::workspace::layout::{self, WORK};

#[derive(Default)]
pub struct Inbox {
    /// In their order.
    pub items: Vec<InboxItem>,
    pub running: Vec<Running>,
    /// How many things the agents have decided alone that no person has looked at.
    pub unreviewed: usize,
}

pub fn read(worktrees: &Worktrees) -> Inbox {
    let mut gathering = Gathering::default();
    gathering.set_worktrees(worktrees);
    for root in &worktrees.roots {
        gathering.read_root(root);
    }
    gathering.copies.compare();
    gathering.inbox()
}

/// How many agents are held up in the `wanted` roots. A shell prompt asks for this, so it must be
/// quick: only a workspace that would be counted is compared with its copies.
pub fn counts(worktrees: &Worktrees, wanted: impl Fn(&Path) -> bool) -> Counts {
    let mut folders = Vec::new();
    let mut held_up = Vec::new();
    for root in &worktrees.roots {
        let in_root = disk::workspace_folders(&root.join(WORK));
        if wanted(root) {
            let reader = InboxReader::new(root);
            let read = |folder: &PathBuf| reader.states(&disk::load_for_inbox(folder));
            let states: Vec<_> = in_root.par_iter().map(read).collect();
            for (folder, states) in in_root.iter().zip(states) {
                for (state, id) in states {
                    held_up.push((folder.clone(), state, id));
                }
            }
        }
        folders.extend(in_root);
    }
    let mut copies = Copies::default();
    if worktrees.roots.len() > 1 && !held_up.is_empty() {
        let slugs: HashSet<_> = held_up.iter().map(|(it, ..)| it.file_name()).collect();
        folders.retain(|folder| slugs.contains(&folder.file_name()));
        copies = compare(worktrees, &folders);
    }

    let unreadable = worktrees.unreadable.iter().filter(|it| wanted(&it.root));
    let mut states = vec![AgentState::Stuck; unreadable.count()];
    for (folder, state, id) in held_up {
        let is_prompt = state == AgentState::Waiting && id.is_none();
        if is_prompt || copies.shows_question(&folder, id.as_deref()) {
            states.push(state);
        }
    }
    Counts::new(states)
}

/// What each workspace had when it was last read. A part can be read again without the rest. Each
/// such change gives the folders whose items may differ, and must be followed by `copies.compare`.
#[derive(Default)]
pub(super) struct Gathering {
    own_root: Option<PathBuf>,
    /// For each root, its workspaces by their folders.
    roots: BTreeMap<PathBuf, BTreeMap<PathBuf, Entry>>,
    /// The item of each root that cannot be read.
    unreadable: BTreeMap<PathBuf, InboxItem>,
    pub copies: Copies,
}

struct Entry {
    inbox: WorkspaceInbox,
    /// The slug of the workspace that it continues.
    parent: Option<String>,
}

impl Gathering {
    /// Lets go of the roots that are gone. The new ones are empty until they are read.
    pub fn set_worktrees(&mut self, worktrees: &Worktrees) -> Vec<PathBuf> {
        self.own_root.clone_from(&worktrees.own_root);
        let mut changed = Vec::from_iter(std::mem::take(&mut self.unreadable).into_keys());
        for unreadable in &worktrees.unreadable {
            let item = InboxItem::unreadable(&unreadable.root, &unreadable.reason);
            changed.push(item.folder.clone());
            self.unreadable.insert(item.folder.clone(), item);
        }
        let mut gone = std::mem::take(&mut self.roots);
        for root in &worktrees.roots {
            let workspaces = gone.remove(root).unwrap_or_default();
            self.roots.insert(root.clone(), workspaces);
        }
        for (root, workspaces) in gone {
            self.copies.set_checkout(&root, None);
            for folder in workspaces.into_keys() {
                self.copies.set_workspace(&folder, None);
                changed.push(folder);
            }
        }
        changed
    }

    pub fn read_root(&mut self, root: &Path) -> Vec<PathBuf> {
        let Some(workspaces) = self.roots.get_mut(root) else {
            return Vec::new();
        };
        let mut changed = Vec::from_iter(std::mem::take(workspaces).into_keys());
        for folder in &changed {
            self.copies.set_workspace(folder, None);
        }
        let reader = InboxReader::new(root);
        let is_own = self.own_root.as_deref() == Some(root);
        let checkout = read_checkout(&reader.project.shared, is_own);
        self.copies.set_checkout(root, Some(checkout));
        let folders = disk::workspace_folders(&root.join(WORK));
        let read = |folder: &PathBuf| read_entry(&reader, folder);
        for (entry, contents) in folders.par_iter().map(read).collect::<Vec<_>>() {
            let folder = entry.inbox.folder.clone();
            self.copies.set_workspace(&folder, Some(contents));
            workspaces.insert(folder, entry);
        }
        changed.extend(folders);
        changed
    }

    /// Reads a workspace that its root has had before.
    pub fn read_workspace(&mut self, folder: &Path) -> Vec<PathBuf> {
        let root = layout::root_of(folder).unwrap_or(folder);
        let workspaces = self.roots.get_mut(root);
        let Some(known) = workspaces.and_then(|it| it.get_mut(folder)) else {
            return Vec::new();
        };
        let (entry, contents) = read_entry(&InboxReader::new(root), folder);
        // To be named as a parent finishes a workspace.
        if entry.parent != known.parent {
            return self.read_root(root);
        }
        *known = entry;
        self.copies.set_workspace(folder, Some(contents));
        vec![folder.into()]
    }

    /// The items of the workspace or the unreadable root in `folder`, even if they are a copy's.
    /// None if there is neither.
    pub fn items_of(&self, folder: &Path) -> Option<&[InboxItem]> {
        match self.entry(folder) {
            Some(entry) => Some(&entry.inbox.items),
            None => self.unreadable.get(folder).map(std::slice::from_ref),
        }
    }

    pub fn changes_at(&self, folder: &Path) -> Option<Timestamp> {
        self.entry(folder)?.inbox.changes_at
    }

    pub fn inbox(&self) -> Inbox {
        let mut inbox = Inbox::default();
        inbox.items.extend(self.unreadable.values().cloned());
        let mut roots = Vec::from_iter(&self.roots);
        roots.sort_by_key(|(root, _)| Some(*root) != self.own_root.as_ref());
        for (folder, entry) in roots.into_iter().flat_map(|(_, workspaces)| workspaces) {
            let items = entry.inbox.items.iter();
            inbox
                .items
                .extend(items.filter(|it| self.copies.shows(it)).cloned());
            if self.copies.shows_workspace(folder) {
                inbox.running.extend(entry.inbox.running.clone());
            }
        }
        self.sort(&mut inbox.items);
        inbox.unreviewed = self.copies.unreviewed_count();
        inbox
    }

    pub fn sort(&self, items: &mut [InboxItem]) {
        items.sort_by_cached_key(|item| {
            let in_other_worktree = layout::root_of(&item.folder) != self.own_root.as_deref();
            item.order(in_other_worktree)
        });
    }

    fn entry(&self, folder: &Path) -> Option<&Entry> {
        self.roots.get(layout::root_of(folder)?)?.get(folder)
    }
}

fn read_entry(reader: &InboxReader, folder: &Path) -> (Entry, Contents) {
    let mut workspace = disk::load_for_inbox(folder);
    disk::add_records(&mut workspace);
    let parent = workspace.state().and_then(|it| it.model.sequence_parent());
    let entry = Entry {
        inbox: reader.read(&workspace),
        parent: parent.map(String::from),
    };
    let contents = read_contents(&workspace, &entry.inbox.items);
    (entry, contents)
}
