//! Working out what follows from the events so far.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use super::dirty::Priority;
use super::event::{Effect, Need, Timer};
use super::overlay::file_name;
use super::owner::State;
use super::unsaved_edits::UnsavedEdits;
use crate::ide::hints::has_hints;
use crate::lsp::scope::CheckScope;

/// Keeps the building of a small notification away from the keystroke that caused it.
const STATUS_DELAY: Duration = Duration::from_millis(40);

impl State {
    /// Checks what has changed, and gives all that is to be done, in order.
    pub fn flush(&mut self) -> Vec<Effect> {
        if let Some(cause) = self.root_search.take() {
            self.update_roots(cause);
        }
        self.renew_relatives();
        // The shared files sort first, and to read or check them may mark workspaces.
        loop {
            if let Some(scope) = self.unread.pop_first() {
                self.read(&scope);
            } else if let Some(scope) = self.unchecked.pop_first() {
                self.check(&scope);
            } else {
                break;
            }
        }
        self.status.compare_copies();
        self.answer_requests();
        self.close_workspaces();
        self.plan_status();
        self.start_batch();
        self.effects
            .extend(self.watches.take_pending().map(Effect::Watch));
        std::mem::take(&mut self.effects)
    }

    fn answer_requests(&mut self) {
        for mut request in std::mem::take(&mut self.waiting) {
            if request.unstarted.is_none() {
                request.unstarted = self.workspaces_to_wait_for(&request.need);
                let needs_summaries = !matches!(request.need, Need::Snapshot(_) | Need::Flush);
                request.waits_for_batch = needs_summaries && !self.batch.is_empty();
            }
            if !request.is_ready() {
                self.waiting.push(request);
                continue;
            }
            let mut snapshot = None;
            match &request.need {
                Need::Snapshot(address) => snapshot = self.snapshots.get(&address.scope()).cloned(),
                Need::Status(_) => self.update_unsaved_edits(),
                _ => {}
            }
            self.effects.push(Effect::Answer(request.ticket, snapshot));
        }
    }

    /// The dirty workspaces that a request with this `need` waits for. None while a scan that would
    /// add to them is still to come.
    fn workspaces_to_wait_for(&self, need: &Need) -> Option<HashSet<PathBuf>> {
        let mut folders = HashSet::new();
        match need {
            Need::Snapshot(_) | Need::Flush => {}
            Need::Reread(address) => {
                folders.insert(address.scope().folder().into());
            }
            _ if self.roots.values().any(|root| root.awaits_scan) => return None,
            Need::Status(Some(address)) => {
                folders.insert(address.scope().folder().into());
                // The reply lists every workspace, so each must have been read once.
                for root in self.roots.values() {
                    folders.extend(root.never_read.iter().cloned());
                }
            }
            Need::Status(None) | Need::DirtyWorkspaces => {
                folders.extend(self.dirty.folders().cloned())
            }
        }
        folders.retain(|folder: &PathBuf| self.dirty.contains(folder));
        Some(folders)
    }

    /// Lets go of the files of the workspaces that nobody has open or asks about.
    fn close_workspaces(&mut self) {
        let folders: Vec<PathBuf> = self.open_workspaces.keys().cloned().collect();
        for folder in folders {
            let scope = CheckScope::Workspace(folder.clone());
            if self.is_open(&scope) {
                continue;
            }
            self.open_workspaces.remove(&folder);
            self.snapshots.remove(&scope);
            self.newly_edited.insert(folder);
            // From now on its diagnostics come with its summary.
            self.mark(scope, Priority::Normal);
        }
    }

    fn plan_status(&mut self) {
        let client = self.converter.client;
        if self.status.has_announcements() {
            return self.send_status();
        }
        let has_news =
            self.status.has_changes() || !self.newly_edited.is_empty() || self.has_stale_lenses;
        let has_listener = self.wants_status() || client.lens_refresh || client.hint_refresh;
        if !has_listener {
            self.status.clear_changes(false);
        }
        // A status in the middle of the first reading would lack workspaces.
        if has_news && has_listener && !self.is_in_first_reading() {
            self.start_timer(Timer::Status, STATUS_DELAY);
        }
    }

    fn wants_status(&self) -> bool {
        self.converter.client.manages_buffers || self.status_was_asked
    }

    /// Tells the client what has changed, if anything has.
    pub(super) fn send_status(&mut self) {
        self.update_unsaved_edits();
        let has_changed = self.status.has_changes() || self.status.has_announcements();
        if has_changed {
            if self.wants_status() {
                let json = self.status.notification(&self.roots, &self.converter);
                self.effects.push(Effect::StatusChanged(json));
            }
            self.status.clear_changes(self.wants_status());
        }
        let has_stale_lenses = self.has_stale_lenses || has_changed;
        self.has_stale_lenses = false;
        let has_open_file = self.documents.iter().next().is_some();
        if has_stale_lenses && has_open_file && self.converter.client.lens_refresh {
            self.effects.push(Effect::RefreshLenses);
        }
        // A status also changes with what the hints take from beyond the workspace's own files.
        let has_stale_hints = std::mem::take(&mut self.has_stale_hints) || has_changed;
        let shows_hints = self.documents.iter().any(|it| has_hints(&it.address.path));
        if has_stale_hints && shows_hints && self.converter.client.hint_refresh {
            self.effects.push(Effect::RefreshHints);
        }
    }

    fn update_unsaved_edits(&mut self) {
        for folder in std::mem::take(&mut self.newly_edited) {
            let scope = CheckScope::Workspace(folder);
            let mut files = Vec::new();
            for open in self.documents.in_scope(&scope) {
                if open.sync.state().has_unsaved_edits() {
                    files.extend(file_name(open));
                }
            }
            files.sort();
            files.dedup();
            let edits = match self.snapshots.get(&scope) {
                Some(snapshot) => UnsavedEdits::new(snapshot, files),
                None => UnsavedEdits::default(),
            };
            self.status.set_unsaved(scope.folder(), edits);
        }
    }
}
