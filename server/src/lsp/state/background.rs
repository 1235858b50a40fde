//! Handing dirty workspaces to the background thread, and taking in their summaries.
//!
//! Only one batch is under way at a time, so an older result never replaces a newer.

use std::path::{Path, PathBuf};

use super::diagnostics::for_closed_files;
use super::dirty::Priority;
use super::event::{Effect, Timer};
use super::owner::State;
use crate::disk;
use crate::lsp::scope::CheckScope;
use crate::lsp::summary::{Dependencies, SummaryJob, SummaryResult};
use crate::views::HOST_CHECK;
use crate::workspace::layout;

impl State {
    pub(super) fn start_batch(&mut self) {
        if !self.batch.is_empty() {
            return;
        }
        let batch = self.dirty.take_batch();
        if batch.is_empty() {
            return;
        }
        let mut jobs = Vec::new();
        for (folder, has_stale_sources) in batch {
            for request in &mut self.waiting {
                request.note_started(&folder);
            }
            self.batch.insert(folder.clone());
            // Its root may have been let go since it was marked.
            let Some(root) = layout::root_of(&folder).and_then(|root| self.roots.get(root)) else {
                continue;
            };
            let known_sources = match root.dependencies(&folder) {
                Some(known) if !has_stale_sources => known.sources.clone(),
                _ => None,
            };
            jobs.push(SummaryJob {
                on_disk: root.project(&root.shared.on_disk, self.gate),
                shown: root.project(&root.shared.settled, self.gate),
                converter: self.converter(),
                known_sources,
                has_stale_sources,
                folder,
            });
        }
        self.effects.push(Effect::Summarize(jobs));
    }

    pub(super) fn finish_batch(&mut self, results: Vec<SummaryResult>) {
        self.batch.clear();
        for request in &mut self.waiting {
            request.note_batch_finished();
        }
        let mut summarized = Vec::new();
        for result in results {
            summarized.extend(self.take_result(result));
        }
        // What is a copy shows only once all have been taken in.
        self.status.compare_copies();
        for (folder, is_first_look) in summarized {
            self.announce_changes(&folder, is_first_look);
        }
    }

    /// Gives the folder if it has a workspace, and whether this was the first look at that.
    fn take_result(&mut self, result: SummaryResult) -> Option<(PathBuf, bool)> {
        let folder = result.folder;
        let scope = CheckScope::Workspace(folder.clone());
        let root = self.roots.get_mut(scope.root())?;
        root.never_read.remove(&folder);
        let is_first_look =
            !layout::is_archived(&folder) && root.original_slugs.remove(&layout::name_of(&folder));
        if result.has_failed {
            self.report_failure();
        }
        if result.has_new_sources
            && let Some(open) = self.open_workspaces.get_mut(&folder)
            && (open.sources.is_some() || result.dependencies.sources.is_some())
        {
            open.sources.clone_from(&result.dependencies.sources);
            open.external = None;
            self.unchecked.insert(scope.clone());
        }
        self.take_dependencies(&folder, result.dependencies);

        let is_open = self.is_open(&scope);
        let Some(summary) = result.summary else {
            self.status.set(&folder, None);
            if !is_open {
                self.forget(&scope);
                // Its parent may have seen it, even if it was gone before we could read it.
                if disk::modification_time(&folder).is_none() {
                    self.stale_relatives.entry(scope.root().into()).or_default();
                }
            }
            return None;
        };
        // A timer that runs already ends too early at worst, and is then started anew.
        if let Some(delay) = summary.changes_in {
            let timer = if delay <= HOST_CHECK.unsigned_abs() {
                Timer::HostCheck(folder.clone())
            } else {
                Timer::Reread(folder.clone())
            };
            self.start_timer(timer, delay);
        }
        // The diagnostics of an open workspace come from its buffers.
        if !is_open {
            let diagnostics = for_closed_files(&self.converter, summary.diagnostics);
            self.publish(&scope, diagnostics);
        }
        self.status
            .set(&folder, Some((summary.status, summary.contents)));
        Some((folder, is_first_look))
    }

    fn take_dependencies(&mut self, folder: &Path, after: Dependencies) {
        let Some(root) = layout::root_of(folder).and_then(|root| self.roots.get_mut(root)) else {
            return;
        };
        let is_active = root.active().is_some_and(|slug| folder.ends_with(slug));
        let slot = root.workspaces.entry(folder.into()).or_default();
        let (parent, exists) = (after.parent.clone(), after.exists);
        let has_new_text = slot
            .dependencies
            .as_ref()
            .is_some_and(|it| it.files != after.files);
        let before = slot.dependencies.replace(after);
        // What a scan finds is no change: the others are being read against the same disk.
        if let Some(before) = before {
            if has_new_text {
                slot.earlier_files = before.files;
                self.follow_text_of(folder);
            }
            if before.parent != parent {
                self.follow_parents_of(folder, [before.parent, parent]);
            }
            // `ACTIVE` names no workspace if that folder has no Markdown.
            if is_active && before.exists != exists {
                let scope = CheckScope::Workspace(folder.into());
                self.mark(CheckScope::Shared(scope.root().into()), Priority::Urgent);
            }
        }
        self.watch_sources(folder);
    }
}
