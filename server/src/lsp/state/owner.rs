//! The state itself, what may be read from it, and the small steps that its other parts share.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use lsp_types::{MessageType, Url};

use super::diagnostics::{PublishedDiagnostics, ScopeDiagnostics};
use super::dirty::DirtyWorkspaces;
use super::documents::{Documents, OpenDocument};
use super::event::{Effect, Need, Ticket, Timer};
use super::roots::{OpenWorkspace, Root, Roots};
use super::status::StatusTracker;
use super::watches::Watches;
use crate::lsp::converter::Converter;
use crate::lsp::scope::CheckScope;
use crate::lsp::snapshot::{RootSnapshot, Snapshot};
use crate::workspace::layout;

pub struct State {
    // What the client has told us.
    pub(super) started: SystemTime,
    pub(super) gate: bool,
    pub(super) wants_worktrees: bool,
    pub(super) converter: Arc<Converter>,
    /// The client's workspace folders, as it spells them.
    pub(super) folders: BTreeSet<PathBuf>,
    pub(super) documents: Documents,

    // What we have read.
    pub(super) roots: Roots,
    pub(super) open_workspaces: BTreeMap<PathBuf, OpenWorkspace>,
    /// The last check of each scope that is in memory.
    pub(super) snapshots: BTreeMap<CheckScope, Arc<Snapshot>>,
    pub(super) watches: Watches,

    // What the next flush has to do, in this order.
    pub(super) root_search: Option<RootSearch>,
    /// The roots in which what the workspaces know of each other is out of date.
    pub(super) stale_relatives: BTreeMap<PathBuf, Readers>,
    pub(super) unread: BTreeSet<CheckScope>,
    pub(super) unchecked: BTreeSet<CheckScope>,
    pub(super) waiting: Vec<WaitingRequest>,

    // What the background thread has yet to read, and what it is reading.
    pub(super) dirty: DirtyWorkspaces,
    pub(super) batch: BTreeSet<PathBuf>,

    // What the client has been told.
    pub(super) published: PublishedDiagnostics,
    pub(super) status: StatusTracker,
    pub(super) status_was_asked: bool,
    /// The workspaces whose unsaved edits have changed since the status last looked at them.
    pub(super) newly_edited: BTreeSet<PathBuf>,
    pub(super) has_stale_lenses: bool,
    pub(super) has_stale_hints: bool,
    pub(super) timers: BTreeSet<Timer>,
    pub(super) effects: Vec<Effect>,
}

/// Why the roots are looked for. If both apply, the later counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum RootSearch {
    /// A root that is found was only just made, so all its pauses are news.
    DiskChanged,
    /// The client wants other roots. Their pauses were there before.
    ClientChanged,
}

/// Which workspaces of a root to read again.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Readers {
    #[default]
    WithRelatives,
    All,
}

/// A request that waits for the next flush, and perhaps for some summaries.
///
/// It waits only for workspaces that were dirty when it came. That ends even while some file never
/// stops changing.
pub(super) struct WaitingRequest {
    pub ticket: Ticket,
    pub need: Need,
    /// The workspaces whose reading has yet to start. None until they are known.
    pub unstarted: Option<HashSet<PathBuf>>,
    pub waits_for_batch: bool,
}

impl WaitingRequest {
    pub fn note_started(&mut self, folder: &Path) {
        if let Some(unstarted) = &mut self.unstarted {
            self.waits_for_batch |= unstarted.remove(folder);
        }
    }

    pub fn note_batch_finished(&mut self) {
        self.waits_for_batch = false;
    }

    pub fn is_ready(&self) -> bool {
        self.unstarted.as_ref().is_some_and(HashSet::is_empty) && !self.waits_for_batch
    }
}

impl State {
    pub fn new(started: SystemTime) -> Self {
        Self {
            started,
            gate: false,
            wants_worktrees: false,
            converter: Arc::default(),
            folders: BTreeSet::new(),
            documents: Documents::default(),
            roots: Roots::new(),
            open_workspaces: BTreeMap::new(),
            snapshots: BTreeMap::new(),
            watches: Watches::default(),
            root_search: None,
            stale_relatives: BTreeMap::new(),
            unread: BTreeSet::new(),
            unchecked: BTreeSet::new(),
            waiting: Vec::new(),
            dirty: DirtyWorkspaces::default(),
            batch: BTreeSet::new(),
            published: PublishedDiagnostics::default(),
            status: StatusTracker::default(),
            status_was_asked: false,
            newly_edited: BTreeSet::new(),
            has_stale_lenses: false,
            has_stale_hints: false,
            timers: BTreeSet::new(),
            effects: Vec::new(),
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

    pub fn dirty_count(&self) -> usize {
        self.dirty.count()
    }

    pub fn root_snapshots(&self) -> Vec<RootSnapshot> {
        let mut snapshots = Vec::new();
        for (path, root) in &self.roots {
            let mut open_workspaces = Vec::new();
            for (scope, snapshot) in &self.snapshots {
                if scope.root() == path
                    && let Some(workspace) = &snapshot.workspace
                {
                    open_workspaces.push(workspace.clone());
                }
            }
            snapshots.push(RootSnapshot {
                project: root.project(&root.shared.shown, self.gate),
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

    pub(super) fn is_in_first_reading(&self) -> bool {
        self.roots.values().any(Root::is_in_first_reading)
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

    pub(super) fn report_failure(&mut self) {
        let message = "a check failed, so some findings are not shown; see the log";
        self.show_message(MessageType::ERROR, message.into());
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
