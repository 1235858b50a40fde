//! Recording what has happened. The work that follows from it waits for the next flush.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use lsp_types::{MessageType, TextDocumentItem, Url};

use super::dirty::Priority;
use super::event::{Event, Need, Timer, WrittenFile};
use super::owner::{RootSearch, State, WaitingRequest};
use super::sync::Opening;
use super::watches::WatchOwner;
use crate::lsp::scope::{Address, CheckScope};
use crate::lsp::summary::fingerprints;

impl State {
    pub fn apply(&mut self, event: Event) {
        match event {
            Event::Initialized(client) => Arc::make_mut(&mut self.converter).client = client,
            Event::GateSet(gate) => self.set_gate(gate),
            Event::WorktreesSet(wanted) => {
                self.wants_worktrees = wanted;
                self.search_roots(RootSearch::ClientChanged);
            }
            Event::FoldersChanged { added, removed } => {
                self.folders.retain(|folder| !removed.contains(folder));
                self.folders.extend(added);
                self.search_roots(RootSearch::ClientChanged);
            }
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
            Event::Closed(uri) => self.close(&uri),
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
                    unstarted: None,
                    waits_for_batch: false,
                });
            }
            Event::Written(files) => {
                for file in files {
                    self.note_written(file);
                }
            }
            Event::PathsChanged(paths) => self.follow_paths(&paths),
            Event::TurnChanged(folder) => self.mark_workspaces(vec![folder]),
            Event::ChangesLost => self.reread_everything(),
            Event::WatchingFailed(cause) => {
                let message = format!(
                    "cannot watch the disk ({cause}), so it is polled instead, and changes show a little later"
                );
                self.show_message(MessageType::WARNING, message);
                self.reread_everything();
            }
            Event::Watching(request) => {
                for owner in request.owners {
                    self.reread_newly_watched(owner);
                }
            }
            Event::Summarized(results) => self.finish_batch(results),
            Event::TimerFired(timer) => self.fire(timer),
        }
    }

    fn set_gate(&mut self, gate: bool) {
        if gate == self.gate {
            return;
        }
        self.gate = gate;
        let mut scopes = Vec::new();
        for (path, root) in &self.roots {
            scopes.extend(root.scopes(path));
        }
        for scope in scopes {
            self.mark(scope, Priority::Normal);
        }
    }

    fn open(&mut self, address: Address, item: TextDocumentItem, time: SystemTime) {
        if !self.roots.contains_key(&address.root) {
            self.add_root(&address, false);
            self.search_roots(RootSearch::ClientChanged);
        }
        let scope = address.scope();
        let mut opening = Opening {
            document: None,
            time,
            server_start: self.started,
            last_read: Vec::new(),
            read_before: Vec::new(),
        };
        if let Some(root) = self.roots.get(&address.root) {
            match &scope {
                CheckScope::Shared(_) => {
                    opening.last_read = fingerprints(root.shared.on_disk.files.values());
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
        self.reread(scope);
    }

    fn close(&mut self, uri: &Url) {
        let Some(closed) = self.documents.close(uri) else {
            return;
        };
        self.update_converter();
        // The root may have been served only for this file.
        let root = &closed.address.root;
        if !self.documents.iter().any(|open| open.address.root == *root) {
            self.search_roots(RootSearch::ClientChanged);
        }
        self.unchecked.insert(closed.scope);
    }

    fn save(&mut self, uri: &Url) {
        let Some(open) = self.documents.get_mut(uri) else {
            return;
        };
        if let Some(text) = open.document().cloned() {
            open.sync.note_save(text);
        }
        let scope = open.scope.clone();
        self.reread(scope);
    }

    /// Reads all that `scope` depends on again, since some mounts send no events.
    fn reread(&mut self, scope: CheckScope) {
        self.mark(CheckScope::Shared(scope.root().into()), Priority::Urgent);
        self.mark(scope.clone(), Priority::Urgent);
        if let CheckScope::Workspace(folder) = &scope {
            self.dirty.mark_sources(folder);
        }
    }

    fn reread_everything(&mut self) {
        self.search_roots(RootSearch::DiskChanged);
        let roots: Vec<PathBuf> = self.roots.keys().cloned().collect();
        for root in roots {
            self.mark_root(&root);
        }
    }

    /// A change before its watch was in place has sent no event.
    fn reread_newly_watched(&mut self, owner: WatchOwner) {
        match owner {
            WatchOwner::Folders => self.search_roots(RootSearch::DiskChanged),
            WatchOwner::Root(path) => self.scan(&path),
            WatchOwner::Sources(folder) => self.dirty.mark_sources(&folder),
        }
    }

    fn prepare_for(&mut self, need: &Need) {
        self.status_was_asked |= matches!(need, Need::Status(_));
        if let Some(address) = need.address() {
            self.add_root(address, false);
        }
        match need {
            Need::Snapshot(address) => {
                let scope = address.scope();
                if !self.snapshots.contains_key(&scope) {
                    self.unread.insert(scope);
                }
            }
            Need::Reread(address) | Need::Status(Some(address)) => self.reread(address.scope()),
            Need::Status(None) => self.reread_everything(),
            Need::Flush | Need::DirtyWorkspaces => {}
        }
    }

    /// A buffer whose edits a command has written is from now on only behind the disk.
    fn note_written(&mut self, written: WrittenFile) {
        let mirrors = !self.converter.client.manages_buffers;
        for (uri, text) in written.settled {
            if let Some(open) = self.documents.get_mut(&uri) {
                // The edit that mirrors an earlier command may have brought it up to the disk since.
                let is_as_it_was = open.document().is_some_and(|now| now.text() == text.text());
                if is_as_it_was || open.sync.state().has_unsaved_edits() {
                    open.sync.note_recorded(text);
                }
                open.mirror.is_wanted = mirrors;
            }
        }
        if let Some(folder) = written.path.parent() {
            self.mark(CheckScope::Workspace(folder.into()), Priority::Urgent);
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
            Timer::Reread(folder) | Timer::HostCheck(folder) => self.mark_workspaces(vec![folder]),
            Timer::Stuck(grace) => self.announce_if_still_stuck(&grace),
        }
    }
}
