//! Reading the shared files and the open workspaces. It is done on the spot, since each takes under
//! a millisecond, and so no request has to wait for a thread.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use super::event::Effect;
use super::overlay::file_name;
use super::owner::State;
use super::roots::OpenWorkspace;
use super::watches::{WatchOwner, folders_on_the_way};
use crate::disk::{self, Relatives};
use crate::lsp::scope::CheckScope;
use crate::project::copies::read_checkout;
use crate::project::{failed_shared, failed_workspace};
use crate::rules::Report;
use crate::workspace::layout::{self, WORK};
use crate::workspace::{File, Shared};

/// From how many workspaces on a scan shows its progress.
const MIN_WORKSPACES_FOR_PROGRESS: usize = 100;

impl State {
    pub(super) fn read(&mut self, scope: &CheckScope) {
        match scope {
            CheckScope::Shared(root) => self.read_shared(root),
            CheckScope::Workspace(folder) => self.read_open_workspace(folder),
        }
    }

    /// What `read` gives. If it panics, the files count as unreadable: with no result at all, they
    /// would look clean.
    pub(super) fn read_or<T>(&mut self, read: impl FnOnce() -> T, failed: impl FnOnce() -> T) -> T {
        catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_panic| {
            self.report_failure();
            failed()
        })
    }

    pub(super) fn load_shared(&mut self, root: &Path) -> Arc<Shared> {
        Arc::new(self.read_or(|| disk::load_shared(root), || failed_shared(root)))
    }

    fn read_shared(&mut self, path: &Path) {
        let after = self.load_shared(path);
        let Some(root) = self.roots.get_mut(path) else {
            return;
        };
        let before = root.shared.on_disk.clone();
        let is_same = before.files == after.files
            && before.entries == after.entries
            && before.slugs == after.slugs
            && before.release == after.release;
        if !is_same {
            root.shared.on_disk = after.clone();
        }
        self.take_shared(&after);
        if is_same {
            return;
        }
        if before.active() != after.active() || before.is_afk() != after.is_afk() {
            self.status.mark_root_changed();
            for slug in [before.active(), after.active()].into_iter().flatten() {
                self.status.mark_changed(&after.workspace_folder(slug));
            }
        }
        self.update_shared_report(path);
        self.follow_shared(&before, &after);
        self.update_shown_shared(path);
        self.settle_shared_edits(path);
    }

    /// Checks the shared files of a root as they are on disk. While anything in them blocks, the
    /// gate of every workspace changes with them.
    pub(super) fn update_shared_report(&mut self, path: &Path) {
        let Some(root) = self.roots.get(path) else {
            return;
        };
        let project = root.project(&root.shared.on_disk, self.gate);
        let after = Arc::new(self.read_or(|| project.check_shared(), Report::default));
        let Some(root) = self.roots.get_mut(path) else {
            return;
        };
        let before = std::mem::replace(&mut root.shared.report, after.clone());
        if before.blocker_count > 0 || after.blocker_count > 0 {
            let folders = Vec::from_iter(root.workspaces.keys().cloned());
            self.mark_workspaces(folders);
        }
    }

    /// Follows up on the `shared` files of a root, which were read just now.
    pub(super) fn take_shared(&mut self, shared: &Shared) {
        let path = &shared.root;
        let link_target = disk::link_target(path);
        let manifest = layout::install_manifest(path);
        let watched = folders_on_the_way(path, link_target.iter().chain([&manifest]));
        self.watches.set(&WatchOwner::Root(path.clone()), watched);
        if let Some(root) = self.roots.get_mut(path) {
            root.link_target = link_target;
        }
        self.note_read(CheckScope::Shared(path.clone()), &shared.files);
        self.update_checkout(path);
    }

    /// Reads what decides whether the workspaces of the root at `path` stand for their copies.
    pub(super) fn update_checkout(&mut self, path: &Path) {
        let root = self.roots.get(path);
        let checkout = root.map(|it| read_checkout(&it.shared.on_disk, !it.in_other_worktree));
        self.status.copies.set_checkout(path, checkout);
    }

    /// Marks every workspace of a root as dirty: those on disk, and those that were known.
    pub(super) fn scan(&mut self, path: &Path) {
        let Some(root) = self.roots.get_mut(path) else {
            return;
        };
        let listed = disk::workspace_folders(&path.join(WORK));
        if listed.len() >= MIN_WORKSPACES_FOR_PROGRESS && self.converter.client.progress {
            self.effects.push(Effect::ReportProgress(listed.len()));
        }
        for folder in listed {
            if !root.was_scanned {
                root.never_read.insert(folder.clone());
            }
            root.workspaces.entry(folder).or_default();
        }
        root.was_scanned = true;
        root.awaits_scan = false;
        root.is_absent = disk::modification_time(path).is_none();
        root.relatives = Arc::new(Relatives::new(path));
        for folder in root.workspaces.keys() {
            self.dirty.mark_sources(folder);
            if self.open_workspaces.contains_key(folder) {
                self.unread.insert(CheckScope::Workspace(folder.clone()));
            }
        }
        self.unread.insert(CheckScope::Shared(path.into()));
    }

    fn read_open_workspace(&mut self, folder: &Path) {
        let scope = CheckScope::Workspace(folder.into());
        if !self.is_open(&scope) {
            return;
        }
        let Some(root) = self.roots.get(scope.root()) else {
            return;
        };
        // Hashing can take long, so the earlier hashes serve until the background has new ones.
        let sources = match self.open_workspaces.get(folder) {
            Some(open) => open.sources.clone(),
            None => root.dependencies(folder).and_then(|it| it.sources.clone()),
        };
        let read = || {
            let mut workspace = disk::load_workspace(folder);
            workspace.retired_ids = disk::retired_ids(folder, &workspace.journal).into();
            workspace
        };
        let on_disk = self.read_or(read, || failed_workspace(folder));
        self.note_read(scope, &on_disk.files);
        let open = OpenWorkspace {
            on_disk,
            external: None,
            sources,
        };
        self.open_workspaces.insert(folder.into(), open);
    }

    /// Tells the buffers of `scope` what the disk holds, and has it checked.
    fn note_read(&mut self, scope: CheckScope, files: &BTreeMap<String, File>) {
        for open in self.documents.in_scope_mut(&scope) {
            let on_disk = file_name(open).and_then(|name| files.get(&name)?.saved().cloned());
            open.note_read(on_disk);
        }
        self.unchecked.insert(scope);
    }
}
