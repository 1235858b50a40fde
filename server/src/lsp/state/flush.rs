//! Working out what follows from the events so far.

use std::time::Duration;

use super::event::{Effect, Need, Timer};
use super::overlay::file_name;
use super::owner::{State, WaitingRequest};
use super::queue::{Priority, Task};
use super::status::UnsavedEdits;
use crate::lsp::scope::CheckScope;

/// Keeps the building of a small notification away from the keystroke that caused it.
const STATUS_DELAY: Duration = Duration::from_millis(40);

impl State {
    /// Checks what has changed, and gives all that is to be done, in order.
    pub fn flush(&mut self) -> Vec<Effect> {
        self.reload_relatives();
        self.check_unchecked();
        self.answer_requests();
        self.close_workspaces();
        self.plan_status();
        self.start_jobs();
        std::mem::take(&mut self.effects)
    }

    fn check_unchecked(&mut self) {
        let mut not_ready = Vec::new();
        // The shared files come first, and their check may add workspaces.
        while let Some(scope) = self.unchecked.pop_first() {
            let is_checked = self.check(&scope);
            if !is_checked && self.roots.contains_key(scope.root()) {
                not_ready.push(scope);
            }
        }
        self.unchecked.extend(not_ready);
    }

    fn answer_requests(&mut self) {
        for request in std::mem::take(&mut self.waiting) {
            if !self.is_ready(&request) {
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

    fn is_ready(&self, request: &WaitingRequest) -> bool {
        match &request.need {
            Need::Snapshot(address) => {
                let scope = address.scope();
                if !self.unchecked.contains(&scope) {
                    return true;
                }
                // With no load left to wait for, as after one that failed, there is no snapshot to
                // come.
                let load = Task::Load(scope);
                !self
                    .queue
                    .has_work_up_to(self.last_cause, |task| *task == load)
            }
            Need::Reread(address) => {
                let load = Task::Load(address.scope());
                self.is_done_for(request, |task| *task == load)
            }
            // The reply lists every workspace, so each must have been read once.
            Need::Status(Some(address)) if !self.is_in_first_reading() => {
                let load = Task::Load(address.scope());
                self.is_done_for(request, |task| *task == load || is_about_a_root(task))
            }
            Need::Roots => self.is_done_for(request, |task| match task {
                Task::Load(scope @ CheckScope::Workspace(_)) => self.unchecked.contains(scope),
                _ => true,
            }),
            Need::Status(_) | Need::QueuedWork => self.is_done_for(request, |_| true),
        }
    }

    /// Whether every task that `matters`, and was caused no later than `request`, has finished.
    fn is_done_for(&self, request: &WaitingRequest, matters: impl Fn(&Task) -> bool) -> bool {
        !self.queue.has_work_up_to(request.cause, matters)
    }

    /// Lets go of the files of the workspaces that nobody has open or asks about.
    fn close_workspaces(&mut self) {
        let mut closed = Vec::new();
        for scope in self.snapshots.keys().chain(&self.unchecked) {
            if matches!(scope, CheckScope::Workspace(_)) && !self.is_open(scope) {
                closed.push(scope.clone());
            }
        }
        for scope in closed {
            self.release_files(scope.folder());
            // From now on its diagnostics come with its summary.
            self.load(scope, Priority::Background);
        }
    }

    fn plan_status(&mut self) {
        if !self.is_in_first_reading() {
            self.first_reading = None;
        }
        let client = self.converter.client;
        if self.status.has_announcements() {
            return self.send_status();
        }
        let has_news =
            self.status.has_changes() || !self.newly_edited.is_empty() || self.has_stale_lenses;
        let has_listener = self.wants_status() || client.lens_refresh;
        if !has_listener {
            self.status.clear_changes(false);
        }
        // A status in the middle of the first reading would lack workspaces.
        if has_news && has_listener && self.first_reading.is_none() {
            let is_whole = self.wants_status() && !client.status_deltas;
            let delay = if is_whole {
                self.delay_for_all_workspaces()
            } else {
                STATUS_DELAY
            };
            self.start_timer(Timer::Status, delay);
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
    }

    fn update_unsaved_edits(&mut self) {
        for folder in std::mem::take(&mut self.newly_edited) {
            let scope = CheckScope::Workspace(folder);
            let mut files = Vec::new();
            for open in self.documents.in_scope(&scope) {
                if open.sync.is_read() && open.sync.state().has_unsaved_edits() {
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

fn is_about_a_root(task: &Task) -> bool {
    !matches!(task, Task::Load(CheckScope::Workspace(_)))
}
