//! Recording what has happened. The work that follows from it waits for the next flush.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use lsp_types::{MessageType, TextDocumentItem, Url};

use super::event::{Event, Need, Timer, WrittenFile};
use super::invalidate::{Change, Invalidation, invalidate};
use super::owner::{State, WaitingRequest};
use super::queue::{Priority, Task};
use super::sync::Opening;
use crate::lsp::scope::{Address, CheckScope};
use crate::lsp::summary::fingerprints;
use crate::workspace::File;
use crate::workspace::layout;

impl State {
    pub fn apply(&mut self, event: Event) {
        self.last_cause += 1;
        self.cause = self.last_cause;
        match event {
            Event::Initialized(client) => Arc::make_mut(&mut self.converter).client = client,
            Event::GateSet(gate) => self.set_gate(gate),
            Event::WorktreesSet(wanted) => self.set_worktrees(wanted),
            Event::FoldersChanged { added, removed } => self.change_folders(added, &removed),
            Event::Opened {
                address,
                item,
                time,
            } => self.open(address, item, time),
            Event::Edited(params) => {
                if let Some(open) = self.documents.edit(params, self.converter.client.encoding) {
                    self.unchecked.insert(open.scope.clone());
                }
            }
            Event::Saved(uri) => self.save(&uri),
            Event::Closed(uri) => {
                if let Some(closed) = self.documents.close(&uri) {
                    self.unchecked.insert(closed.scope);
                    self.update_converter();
                }
            }
            Event::MirrorRefused(uri) => {
                if let Some(open) = self.documents.get_mut(&uri) {
                    open.mirror.is_sent = false;
                    self.unchecked.insert(open.scope.clone());
                }
            }
            Event::Requested(ticket, need) => {
                self.prepare_for(&need);
                self.waiting.push(WaitingRequest {
                    ticket,
                    need,
                    cause: self.cause,
                });
            }
            Event::Written(files) => {
                for file in files {
                    self.note_written(file);
                }
            }
            Event::PathsChanged(paths) => self.follow_paths(&paths),
            Event::ChangesLost => self.reread_everything(),
            Event::WatchingFailed(cause) => {
                let message = format!(
                    "cannot watch the disk ({cause}), so it is polled instead, and changes show a little later"
                );
                self.show_message(MessageType::WARNING, message);
                self.reread_everything();
            }
            Event::JobFinished(number, result) => self.finish_job(number, result),
            Event::TimerFired(timer) => self.fire(timer),
        }
        if self.watches.has_pending() {
            self.queue.push(Task::Watch, Priority::Urgent, self.cause);
        }
    }

    fn set_gate(&mut self, gate: bool) {
        if gate == self.gate {
            return;
        }
        self.gate = gate;
        self.unchecked.extend(self.snapshots.keys().cloned());
        let mut scopes = Vec::new();
        for (path, root) in &self.roots {
            scopes.extend(root.scopes(path));
        }
        for scope in scopes {
            self.load(scope, Priority::Background);
        }
    }

    fn open(&mut self, address: Address, item: TextDocumentItem, time: SystemTime) {
        if !self.roots.contains_key(&address.root) {
            self.add_root(&address);
            if self.wants_worktrees {
                self.search_anew();
            }
        }
        let scope = address.scope();
        let mut opening = Opening {
            document: None,
            time,
            server_start: self.started,
            next_job: self.queue.next_number(),
            last_read: Vec::new(),
            read_before: Vec::new(),
        };
        if let Some(root) = self.roots.get(&address.root) {
            match &scope {
                CheckScope::Shared(_) => {
                    if let Some(shared) = &root.shared {
                        opening.last_read = fingerprints(shared.on_disk.files.values());
                    }
                }
                CheckScope::Workspace(folder) => {
                    if let Some(dependencies) = root.dependencies(folder) {
                        opening.last_read.clone_from(&dependencies.files);
                    }
                    if let Some(slot) = root.workspaces.get(folder) {
                        opening.read_before.clone_from(&slot.earlier_files);
                    }
                }
            }
        }
        self.documents.open(address, item, opening);
        self.update_converter();
        self.unchecked.insert(scope.clone());
        self.reread(scope);
    }

    fn save(&mut self, uri: &Url) {
        let Some(open) = self.documents.get_mut(uri) else {
            return;
        };
        if let Some(text) = open.document().cloned() {
            open.sync.note_save(text, self.queue.next_number());
        }
        let scope = open.scope.clone();
        self.reread(scope);
    }

    /// Reads `scope` again at once, since some mounts send no events.
    fn reread(&mut self, scope: CheckScope) {
        self.load(CheckScope::Shared(scope.root().into()), Priority::Urgent);
        if let CheckScope::Workspace(folder) = &scope
            && let Some(slot) = self.slot_mut(folder)
        {
            slot.doubts_sources = slot.sources.is_some();
        }
        self.load(scope, Priority::Urgent);
    }

    fn reread_everything(&mut self) {
        self.refresh(Invalidation::FindRoots);
        for root in self.roots.keys() {
            self.watches.watch_root(root);
        }
    }

    fn prepare_for(&mut self, need: &Need) {
        self.status_was_asked |= matches!(need, Need::Status(_));
        match need {
            Need::Snapshot(address) => {
                self.add_root(address);
                let scope = address.scope();
                if !self.snapshots.contains_key(&scope)
                    && self.documents.in_scope(&scope).next().is_none()
                {
                    self.unchecked.insert(scope.clone());
                    self.load(scope, Priority::Urgent);
                }
            }
            Need::Reread(address) | Need::Status(Some(address)) => {
                self.add_root(address);
                self.reread(address.scope());
            }
            Need::Status(None) => self.reread_everything(),
            Need::Roots | Need::QueuedWork => {}
        }
    }

    /// Takes the text that a command has written for the disk's, without waiting for a load. Beside
    /// our older copy, a buffer whose typed answer is now recorded would look unsaved.
    fn note_written(&mut self, written: WrittenFile) {
        let Some(folder) = written.path.parent() else {
            return;
        };
        let scope = CheckScope::Workspace(folder.into());
        let number = self.queue.next_number();
        // A request that waits for an overtaken load must now wait for the new one.
        let overtaken_cause = self.queue.overtake(&Task::Load(scope.clone()), number);
        self.cause = self.cause.min(overtaken_cause);
        self.load(scope.clone(), Priority::Urgent);

        let file = File::read(written.path.clone(), Ok(written.text));
        let mirrors = !self.converter.client.manages_buffers;
        for open in self.documents.in_scope_mut(&scope) {
            if open.address.path != written.path {
                continue;
            }
            open.sync.note_read(file.saved().cloned(), number, None);
            if let Some((_, text)) = written.settled.iter().find(|(uri, _)| *uri == open.uri) {
                open.sync.note_recorded(text.clone());
                open.mirror.is_wanted = mirrors;
            }
        }
        if let Some(files) = self.slot_mut(folder).and_then(|slot| slot.files.as_mut()) {
            files
                .workspace
                .files
                .insert(layout::name_of(&written.path), file);
            self.unchecked.insert(scope);
        }
    }

    fn follow_paths(&mut self, paths: &BTreeSet<PathBuf>) {
        // A burst in one folder makes the same thing stale many times over.
        let mut stale = BTreeSet::new();
        for path in paths {
            self.watches.renew_under(path);
            if layout::root_of(path) == Some(path) && !self.roots.contains_key(path) {
                self.root_search.appeared.insert(path.clone());
            }
            stale.extend(invalidate(&self.roots, &self.watches, Change::Path(path)));
        }
        for invalidation in stale {
            self.refresh(invalidation);
        }
        for path in paths {
            if let Some(folder) = layout::workspace_of(path)
                && (*path == folder || layout::is_markdown(&layout::name_of(path)))
                && let Some(slot) = self.slot_mut(&folder)
            {
                slot.was_touched = true;
            }
        }
    }

    fn fire(&mut self, timer: Timer) {
        self.timers.remove(&timer);
        match timer {
            Timer::Status => self.send_status(),
            Timer::SharedEdits => {
                let roots: Vec<PathBuf> = self.roots.keys().cloned().collect();
                for root in roots {
                    self.settle_shared_edits(&root);
                }
            }
            Timer::Stuck(folder, episode) => self.announce_if_still_stuck(&folder, episode),
        }
    }
}
