//! The state itself, what may be read from it, and the small steps that its other parts share.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use lsp_types::{MessageType, Url};

use super::diagnostics::{PublishedDiagnostics, ScopeDiagnostics};
use super::documents::{Documents, OpenDocument};
use super::event::{Effect, Need, Ticket, Timer};
use super::invalidate::{Change, Invalidation, invalidate, may_have};
use super::queue::{Cause, Priority, Task, TaskQueue};
use super::roots::{Root, Roots, WorkspaceSlot};
use super::status::StatusTracker;
use super::watches::Watches;
use crate::disk::Relatives;
use crate::lsp::converter::Converter;
use crate::lsp::scope::CheckScope;
use crate::lsp::snapshot::{RootSnapshot, Snapshot};
use crate::workspace::layout;

pub struct State {
    pub(super) started: SystemTime,
    pub(super) gate: bool,
    pub(super) wants_worktrees: bool,
    pub(super) converter: Arc<Converter>,
    /// The client's workspace folders, as it spells them.
    pub(super) folders: BTreeSet<PathBuf>,
    pub(super) root_search: RootSearch,
    pub(super) roots: Roots,
    pub(super) documents: Documents,
    pub(super) queue: TaskQueue,
    pub(super) watches: Watches,
    /// The scopes whose files are in memory and must be checked again.
    pub(super) unchecked: BTreeSet<CheckScope>,
    /// The last check of each scope whose files are in memory.
    pub(super) snapshots: BTreeMap<CheckScope, Arc<Snapshot>>,
    pub(super) published: PublishedDiagnostics,
    pub(super) status: StatusTracker,
    pub(super) status_was_asked: bool,
    /// The workspaces whose unsaved edits have changed since the status last looked at them.
    pub(super) newly_edited: BTreeSet<PathBuf>,
    pub(super) has_stale_lenses: bool,
    pub(super) waiting: Vec<WaitingRequest>,
    pub(super) timers: BTreeSet<Timer>,
    pub(super) effects: Vec<Effect>,
    /// The cause of the event that is being applied, and the latest that was given out.
    pub(super) cause: Cause,
    pub(super) last_cause: Cause,
    /// The cause of the latest root's first reading, until that is done.
    pub(super) first_reading: Option<Cause>,
}

/// Why the roots are being looked for.
#[derive(Default)]
pub(super) struct RootSearch {
    /// A `.devrites` has appeared in one of these places, so all its pauses are news.
    pub appeared: BTreeSet<PathBuf>,
    /// A folder was removed, so the roots that nothing needs any more are let go.
    pub drops_unneeded: bool,
    /// The worktrees have been listed, so the pauses in one that is found from now on are news.
    pub knows_worktrees: bool,
}

pub(super) struct WaitingRequest {
    pub ticket: Ticket,
    pub need: Need,
    pub cause: Cause,
}

impl State {
    pub fn new(started: SystemTime) -> Self {
        Self {
            started,
            gate: false,
            wants_worktrees: false,
            converter: Arc::default(),
            folders: BTreeSet::new(),
            root_search: RootSearch::default(),
            roots: Roots::new(),
            documents: Documents::default(),
            queue: TaskQueue::default(),
            watches: Watches::default(),
            unchecked: BTreeSet::new(),
            snapshots: BTreeMap::new(),
            published: PublishedDiagnostics::default(),
            status: StatusTracker::default(),
            status_was_asked: false,
            newly_edited: BTreeSet::new(),
            has_stale_lenses: false,
            waiting: Vec::new(),
            timers: BTreeSet::new(),
            effects: Vec::new(),
            cause: 0,
            last_cause: 0,
            first_reading: None,
        }
    }

    pub fn converter(&self) -> Arc<Converter> {
        self.converter.clone()
    }

    pub fn document(&self, uri: &Url) -> Option<&OpenDocument> {
        self.documents.get(uri)
    }

    /// Copies of the buffers of the file at `path`.
    pub fn buffers_at(&self, path: &Path) -> Vec<OpenDocument> {
        self.documents.at_path(path).cloned().collect()
    }

    pub fn is_active(&self, folder: &Path) -> bool {
        if let Some(path) = layout::root_of(folder)
            && let Some(root) = self.roots.get(path)
            && let Some(slug) = root.active()
        {
            return folder.ends_with(slug);
        }
        false
    }

    pub fn status_json(&self) -> String {
        self.status.reply(&self.roots, &self.converter)
    }

    pub fn waiting_tasks(&self) -> usize {
        self.queue.waiting_count()
    }

    pub fn root_snapshots(&self) -> Vec<RootSnapshot> {
        let mut snapshots = Vec::new();
        for (path, root) in &self.roots {
            let Some(shared) = &root.shared else { continue };
            let mut open_workspaces = Vec::new();
            for (scope, snapshot) in &self.snapshots {
                if scope.root() == path
                    && let Some(workspace) = &snapshot.workspace
                {
                    open_workspaces.push(workspace.clone());
                }
            }
            snapshots.push(RootSnapshot {
                project: root.project(&shared.shown, self.gate),
                in_other_worktree: root.in_other_worktree,
                open_workspaces,
                converter: self.converter(),
            });
        }
        snapshots
    }

    /// Whether the files of `scope` are to be kept in memory.
    pub(super) fn is_open(&self, scope: &CheckScope) -> bool {
        if self.documents.in_scope(scope).next().is_some() {
            return true;
        }
        // A request may ask about a file that is not open in the editor.
        for request in &self.waiting {
            if let Need::Snapshot(address) = &request.need
                && address.scope() == *scope
            {
                return true;
            }
        }
        false
    }

    pub(super) fn slot_mut(&mut self, folder: &Path) -> Option<&mut WorkspaceSlot> {
        let root = self.roots.get_mut(layout::root_of(folder)?)?;
        root.workspaces.get_mut(folder)
    }

    /// The slot of the workspace in `folder`, made if need be. None if its root is served no more.
    pub(super) fn add_slot(&mut self, folder: &Path) -> Option<&mut WorkspaceSlot> {
        let root = self.roots.get_mut(layout::root_of(folder)?)?;
        Some(root.workspaces.entry(folder.into()).or_default())
    }

    pub(super) fn is_in_first_reading(&self) -> bool {
        match self.first_reading {
            Some(cause) => self.queue.has_work_up_to(cause, |_| true),
            None => false,
        }
    }

    pub(super) fn load(&mut self, scope: CheckScope, priority: Priority) {
        let Some(root) = self.roots.get_mut(scope.root()) else {
            return;
        };
        if let CheckScope::Workspace(folder) = &scope {
            root.workspaces.entry(folder.clone()).or_default();
        }
        self.queue.push(Task::Load(scope), priority, self.cause);
    }

    /// Reads again whatever `change` makes stale.
    pub(super) fn follow(&mut self, change: Change) {
        for stale in invalidate(&self.roots, &self.watches, change) {
            self.refresh(stale);
        }
    }

    pub(super) fn refresh(&mut self, stale: Invalidation) {
        match stale {
            Invalidation::FindRoots => {
                self.queue
                    .push(Task::FindRoots, Priority::Urgent, self.cause)
            }
            Invalidation::Root(root) => self.watches.watch_root(&root),
            Invalidation::Scope(scope, priority) => self.load(scope, priority),
            Invalidation::Sources(folder) => {
                let next_job = self.queue.next_number();
                if let Some(slot) = self.slot_mut(&folder) {
                    slot.forget_sources(next_job);
                    self.load(CheckScope::Workspace(folder), Priority::Background);
                }
            }
            Invalidation::Relatives(path) => {
                if let Some(root) = self.roots.get_mut(&path) {
                    let earlier = root.relatives_changed_by.unwrap_or(self.cause);
                    root.relatives_changed_by = Some(earlier.min(self.cause));
                }
            }
            Invalidation::Parents(path) => {
                if let Some(root) = self.roots.get_mut(&path) {
                    root.have_parents_changed = true;
                }
                self.refresh(Invalidation::Relatives(path));
            }
        }
    }

    /// Forgets what the workspaces have read of each other, in each root where that has changed,
    /// and loads again those that depend on it.
    pub(super) fn reload_relatives(&mut self) {
        for (path, root) in &mut self.roots {
            // A checkout that brings 500 workspaces must not go through all of them 500 times.
            if let Some(cause) = root.relatives_changed_by
                && !self.queue.has_waiting_urgent_up_to(cause)
            {
                root.relatives_changed_by = None;
                root.relatives = Arc::new(Relatives::new(path));
                queue_readers_of_relatives(root, &mut self.queue, cause);
                root.have_parents_changed = false;
            }
        }
    }

    pub(super) fn publish(&mut self, scope: &CheckScope, mut diagnostics: ScopeDiagnostics) {
        // The faults of other checkouts would bury those of the one that the user works in.
        let root = self.roots.get(scope.root());
        if root.is_some_and(|root| root.in_other_worktree)
            && self.documents.in_scope(scope).next().is_none()
        {
            diagnostics.clear();
        }
        for message in self.published.replace(scope, diagnostics) {
            self.effects.push(Effect::Publish(message));
        }
    }

    pub(super) fn show_message(&mut self, kind: MessageType, message: String) {
        self.effects.push(Effect::ShowMessage(kind, message));
    }

    /// A timer that is running is left alone. To start it anew would let steady typing put it off
    /// for good.
    pub(super) fn start_timer(&mut self, timer: Timer, delay: Duration) {
        let is_new = self.timers.insert(timer.clone());
        if is_new {
            self.effects.push(Effect::StartTimer(timer, delay));
        }
    }

    /// How long work that grows with the number of workspaces is put off. It is unnoticeable in a
    /// small project, and keeps that work to a small share of the time in a huge one.
    pub(super) fn delay_for_all_workspaces(&self) -> Duration {
        let milliseconds = self.status.workspace_count().clamp(40, 1000);
        Duration::from_millis(milliseconds as u64)
    }

    pub(super) fn update_converter(&mut self) {
        let mut converter = Converter {
            client: self.converter.client,
            ..Converter::default()
        };
        for (path, root) in &self.roots {
            converter.roots.push((path.clone(), root.spelling.clone()));
        }
        for open in self.documents.iter() {
            if self.documents.is_primary(open) {
                let path = open.address.path.clone();
                converter.open_files.insert(path, open.open_file());
            }
        }
        self.converter = Arc::new(converter);
    }
}

fn queue_readers_of_relatives(root: &Root, queue: &mut TaskQueue, cause: Cause) {
    for (folder, slot) in &root.workspaces {
        let reads_relatives = may_have(slot, |known| {
            known.has_relatives() || known.asks_if_continued
        });
        let task = Task::Load(CheckScope::Workspace(folder.clone()));
        // The slot knows only the last load. An unsaved edit, or a load that is under way, may
        // have given the workspace a parent since then.
        let may_have_changed = slot.required_by_edits.is_some() || queue.is_running(&task);
        if root.have_parents_changed || reads_relatives || may_have_changed {
            queue.push(task, Priority::Background, cause);
        }
    }
}
