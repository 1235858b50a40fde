//! Which roots are served: those of the client's folders and open files, and of their worktrees.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::invalidate::Invalidation;
use super::owner::State;
use super::queue::{Priority, Task};
use super::roots::Root;
use super::watches::WatchOwner;
use crate::lsp::jobs::FoundRoots;
use crate::lsp::scope::{Address, CheckScope};
use crate::workspace::layout;

impl State {
    pub(super) fn change_folders(&mut self, added: Vec<PathBuf>, removed: &[PathBuf]) {
        self.folders.retain(|folder| !removed.contains(folder));
        self.folders.extend(added);
        self.root_search.drops_unneeded |= !removed.is_empty();
        self.search_anew();
    }

    pub(super) fn set_worktrees(&mut self, wanted: bool) {
        if wanted != self.wants_worktrees {
            self.wants_worktrees = wanted;
            self.search_anew();
        }
    }

    /// Looks for roots because the client wants others. Their pauses were there before, and so are
    /// no news.
    pub(super) fn search_anew(&mut self) {
        self.root_search.knows_worktrees = false;
        self.refresh(Invalidation::FindRoots);
    }

    pub(super) fn open_roots(&self) -> BTreeSet<PathBuf> {
        let documents = self.documents.iter();
        documents.map(|open| open.address.root.clone()).collect()
    }

    /// Starts to serve the root of `address`, unless it is served already.
    pub(super) fn add_root(&mut self, address: &Address) {
        if self.roots.contains_key(&address.root) {
            return;
        }
        let is_new = self.root_search.appeared.remove(&address.root);
        self.roots
            .insert(address.root.clone(), Root::new(address, is_new));
        self.update_converter();
        self.first_reading = Some(self.cause);
        self.load(CheckScope::Shared(address.root.clone()), Priority::Urgent);
        let project = layout::project_of(&address.root).to_owned();
        self.watches.set(
            &WatchOwner::Root(address.root.clone()),
            BTreeSet::from([project]),
        );
        self.watches.watch_root(&address.root);
    }

    pub(super) fn take_roots(&mut self, found: FoundRoots) {
        self.watches.set(&WatchOwner::Folders, found.projects);
        self.status.set_unreadable_roots(found.unreadable);
        let mut needed = self.open_roots();
        for address in &found.roots {
            self.add_root(address);
            self.set_in_other_worktree(&address.root, false);
            needed.insert(address.root.clone());
        }
        for address in &found.in_other_worktrees {
            if self.root_search.knows_worktrees && !self.roots.contains_key(&address.root) {
                self.root_search.appeared.insert(address.root.clone());
            }
            self.add_root(address);
            self.set_in_other_worktree(&address.root, true);
            needed.insert(address.root.clone());
        }

        // A search that is still to come has seen the latest folders.
        let is_search = |task: &Task| *task == Task::FindRoots;
        if self.queue.has_work_up_to(self.last_cause, is_search) {
            return;
        }
        self.root_search.knows_worktrees = true;
        let drops_unneeded = std::mem::take(&mut self.root_search.drops_unneeded);
        let mut unneeded = Vec::new();
        for (path, root) in &self.roots {
            if (drops_unneeded || root.in_other_worktree) && !needed.contains(path) {
                unneeded.push(path.clone());
            }
        }
        for root in unneeded {
            self.remove_root(&root);
        }
    }

    fn set_in_other_worktree(&mut self, path: &Path, in_other_worktree: bool) {
        let Some(root) = self.roots.get_mut(path) else {
            return;
        };
        if root.in_other_worktree == in_other_worktree {
            return;
        }
        root.in_other_worktree = in_other_worktree;
        // Its diagnostics must now be shown, or taken away.
        for scope in root.scopes(path) {
            self.status.mark_changed_if_known(scope.folder());
            self.load(scope, Priority::Background);
        }
    }

    fn remove_root(&mut self, path: &Path) {
        let Some(root) = self.roots.remove(path) else {
            return;
        };
        for scope in root.scopes(path) {
            self.forget(&scope);
        }
        self.watches.stop_root(path);
        self.status.start_over();
        self.update_converter();
    }
}
