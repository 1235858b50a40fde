//! Taking in what the workers have read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::MessageType;

use super::diagnostics::ScopeDiagnostics;
use super::event::Effect;
use super::invalidate::{Change, Invalidation};
use super::overlay::file_name;
use super::owner::State;
use super::queue::{Priority, Task};
use super::roots::SharedFiles;
use super::status::UnsavedEdits;
use super::watches::{WatchOwner, folders_on_the_way};
use crate::disk::Relatives;
use crate::lsp::jobs::{JobNumber, JobResult, ModificationTimes, SharedResult, WorkspaceResult};
use crate::lsp::scope::CheckScope;
use crate::lsp::summary::{Dependencies, Summary};
use crate::workspace::{File, layout};

/// From how many workspaces on a reading shows its progress.
const MIN_WORKSPACES_FOR_PROGRESS: usize = 100;

impl State {
    pub(super) fn finish_job(&mut self, number: JobNumber, result: JobResult) {
        let Some(finished) = self.queue.finish(number) else {
            return;
        };
        self.cause = finished.cause;
        match result {
            JobResult::Roots(found) => self.take_roots(found),
            JobResult::Watching => self.reread_newly_watched(),
            // Its list of workspaces is no older than the scan that asked for it.
            JobResult::Shared(result) if finished.is_overtaken => {
                self.scan(&result.shared.root, result.workspaces)
            }
            JobResult::Shared(result) => self.take_shared(number, result),
            JobResult::Workspace(_) if finished.is_overtaken => {}
            JobResult::Skipped => {}
            JobResult::Workspace(result) => self.take_workspace(number, *result),
            JobResult::Failed => self.report_failure(),
        }
    }

    pub(super) fn report_failure(&mut self) {
        self.show_message(
            MessageType::ERROR,
            "a check failed, so some findings are not shown; see the log".into(),
        );
    }

    /// Lets go of all that is kept of `scope`, and takes its diagnostics off the screen.
    pub(super) fn forget(&mut self, scope: &CheckScope) {
        self.publish(scope, ScopeDiagnostics::new());
        self.snapshots.remove(scope);
        self.unchecked.remove(scope);
        if let CheckScope::Workspace(folder) = scope {
            self.status.set(folder, None);
            self.status.set_unsaved(folder, UnsavedEdits::default());
            self.watches
                .set(&WatchOwner::Sources(folder.clone()), BTreeSet::new());
            if let Some(root) = self.roots.get_mut(scope.root()) {
                root.workspaces.remove(folder);
                root.with_sources_in_root.remove(folder);
            }
        }
    }

    fn reread_newly_watched(&mut self) {
        for owner in self.watches.confirm_sent() {
            match owner {
                WatchOwner::Folders => self.refresh(Invalidation::FindRoots),
                WatchOwner::Sources(folder) => self.refresh(Invalidation::Sources(folder)),
                WatchOwner::Root(path) => {
                    if let Some(root) = self.roots.get_mut(&path) {
                        root.wants_scan = true;
                        self.load(CheckScope::Shared(path), Priority::Urgent);
                    }
                }
            }
        }
    }

    fn take_shared(&mut self, number: JobNumber, result: SharedResult) {
        let path = result.shared.root.clone();
        let Some(root) = self.roots.get_mut(&path) else {
            return;
        };
        let after = Arc::new(result.shared);
        root.pauses.note_slugs(&after.slugs);
        let before = root.shared.as_ref().map(|shared| shared.on_disk.clone());
        let is_same = before.as_ref().is_some_and(|before| {
            before.files == after.files
                && before.entries == after.entries
                && before.slugs == after.slugs
        });
        match &mut root.shared {
            Some(_) if is_same => {}
            Some(shared) => shared.on_disk = after.clone(),
            None => {
                root.shared = Some(SharedFiles {
                    on_disk: after.clone(),
                    shown: after.clone(),
                    settled: after.clone(),
                })
            }
        }
        let mut watched = folders_on_the_way(&path, &result.link_target);
        watched.insert(layout::project_of(&path).into());
        root.link_target = result.link_target;
        self.watches.set(&WatchOwner::Root(path.clone()), watched);

        let scope = CheckScope::Shared(path.clone());
        self.note_read(&scope, &after.files, number, &result.modified);
        self.unchecked.insert(scope);
        let active_before = before.as_ref().and_then(|before| before.active());
        if active_before != after.active()
            || before.as_ref().map(|before| before.is_afk()) != Some(after.is_afk())
        {
            self.status.mark_root_changed();
            for slug in [active_before, after.active()].into_iter().flatten() {
                self.status.mark_changed(&after.workspace_folder(slug));
            }
        }
        if !is_same && let Some(before) = before {
            self.follow(Change::Shared {
                before: &before,
                after: &after,
            });
            self.update_shown_shared(&path);
            self.settle_shared_edits(&path);
        }
        if result.has_failed {
            self.report_failure();
        }
        self.scan(&path, result.workspaces);
    }

    /// Reads every workspace of a root again: those in `listed`, and those that were known.
    fn scan(&mut self, path: &Path, listed: Option<Vec<PathBuf>>) {
        let (Some(listed), Some(root)) = (listed, self.roots.get_mut(path)) else {
            return;
        };
        root.was_scanned = true;
        root.relatives = Arc::new(Relatives::new(path));
        if listed.len() >= MIN_WORKSPACES_FOR_PROGRESS && self.converter.client.progress {
            self.effects.push(Effect::ReportProgress(listed.len()));
        }
        for folder in listed {
            root.workspaces.entry(folder).or_default();
        }
        for (folder, slot) in &mut root.workspaces {
            slot.forget_sources(self.queue.next_number());
            let load = Task::Load(CheckScope::Workspace(folder.clone()));
            self.queue.push(load, Priority::Background, self.cause);
        }
    }

    fn take_workspace(&mut self, number: JobNumber, result: WorkspaceResult) {
        let WorkspaceResult {
            folder,
            dependencies,
            summary,
            files,
            modified,
            has_failed,
        } = result;
        let scope = CheckScope::Workspace(folder.clone());
        let is_open = self.is_open(&scope);
        let is_live = dependencies.exists && !layout::is_archived(&folder);
        if has_failed {
            self.report_failure();
        }
        let Some(slot) = self.add_slot(&folder) else {
            return;
        };
        if number >= slot.first_job_after_source_change {
            slot.sources.clone_from(&dependencies.sources);
        }
        self.take_dependencies(&folder, dependencies);
        if is_open && let Some(files) = files {
            self.note_read(&scope, &files.workspace.files, number, &modified);
            self.unchecked.insert(scope.clone());
            if let Some(slot) = self.slot_mut(&folder) {
                slot.files = Some(files);
            }
        }
        match summary {
            Some(summary) => self.take_summary(&folder, summary, is_open),
            None if is_live => {}
            None => self.take_absence(&scope, is_open),
        }
    }

    fn take_dependencies(&mut self, folder: &Path, after: Dependencies) {
        let root = layout::root_of(folder).unwrap_or(folder);
        let mut watched = BTreeSet::new();
        if let Some(sources) = &after.sources {
            watched = folders_on_the_way(root, &sources.paths);
            let listed = sources.folders.iter();
            watched.extend(listed.filter(|it| !it.starts_with(root)).cloned());
            let mut places = sources.paths.iter().chain(&sources.folders);
            if places.any(|place| place.starts_with(root))
                && let Some(root) = self.roots.get_mut(root)
            {
                root.with_sources_in_root.insert(folder.into());
            }
        }
        self.watches
            .set(&WatchOwner::Sources(folder.into()), watched);

        let Some(slot) = self.slot_mut(folder) else {
            return;
        };
        // An empty stand-in keeps this workspace from counting as one of which nothing is known.
        let before = slot.dependencies.replace(Dependencies::default());
        let was_touched = std::mem::take(&mut slot.was_touched);
        // Hashing can take long, so a save first shows its findings with the earlier hashes.
        if slot.doubts_sources {
            self.refresh(Invalidation::Sources(folder.into()));
        }
        if before.is_some() || was_touched || !self.is_in_first_reading() {
            self.follow(Change::Workspace {
                folder,
                before: before.as_ref(),
                after: &after,
                was_touched,
            });
        }
        let Some(slot) = self.slot_mut(folder) else {
            return;
        };
        if let Some(before) = before
            && before.files != after.files
        {
            slot.earlier_files = before.files;
        }
        slot.dependencies = Some(after);
    }

    fn take_summary(&mut self, folder: &Path, summary: Summary, is_open: bool) {
        let scope = CheckScope::Workspace(folder.into());
        if !self.roots.contains_key(scope.root()) {
            return;
        }
        self.announce_changes(folder, &summary);
        if !is_open {
            self.release_files(folder);
            let diagnostics = self.for_closed_files(summary.diagnostics);
            self.publish(&scope, diagnostics);
        }
        self.status.set(folder, Some(summary.status));
    }

    /// There is no live workspace in the folder of `scope`, or no longer.
    fn take_absence(&mut self, scope: &CheckScope, is_open: bool) {
        let folder = scope.folder();
        if !layout::is_archived(folder)
            && let Some(root) = self.roots.get_mut(scope.root())
        {
            root.pauses.forget(&layout::name_of(folder));
        }
        self.status.set(folder, None);
        if !is_open {
            self.forget(scope);
        }
    }

    /// Tells the buffers of `scope` what the disk holds.
    fn note_read(
        &mut self,
        scope: &CheckScope,
        files: &BTreeMap<String, File>,
        number: JobNumber,
        modified: &ModificationTimes,
    ) {
        for open in self.documents.in_scope_mut(scope) {
            let on_disk = file_name(open).and_then(|name| files.get(&name)?.saved().cloned());
            let time = modified
                .iter()
                .find(|(path, _)| *path == open.address.path)
                .map(|&(_, time)| time);
            open.sync.note_read(on_disk, number, time);
        }
    }
}
