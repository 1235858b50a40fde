//! Checking a scope whose files are in memory. This is the path of a keystroke.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::diagnostics::{FileDiagnostics, ScopeDiagnostics, for_closed_files};
use super::documents::OpenDocument;
use super::event::{Effect, Timer};
use super::overlay::lay_over;
use super::owner::State;
use super::roots::SharedFiles;
use super::sync::DiskSync;
use crate::ide::hints;
use crate::lsp::converter::Converter;
use crate::lsp::scope::CheckScope;
use crate::lsp::snapshot::Snapshot;
use crate::lsp::summary::{DiagnosticsByFile, diagnostics_by_file};
use crate::lsp::to_proto;
use crate::project::{failed_shared, failed_workspace};
use crate::rules::Report;
use crate::text::{Edit, line_ending, strip_bom, with_lf};
use crate::workspace::{Document, ExternalInputs, RequiredInputs, Shared, Workspace, layout};

impl State {
    /// Checks `scope`, if it is in memory, and publishes what has changed.
    pub(super) fn check(&mut self, scope: &CheckScope) {
        self.update_buffers(scope);
        if let CheckScope::Shared(root) = scope {
            self.update_shown_shared(root);
        }
        let buffers = self.primary_buffers(scope);
        let Some(mut snapshot) = self.snapshot(scope, &buffers) else {
            return;
        };
        if let Some(workspace) = &snapshot.workspace {
            snapshot.external = self.external_inputs(workspace).unwrap_or_default();
        }
        // The snapshot keeps its report, so the rules run only here.
        let outcome = catch_unwind(AssertUnwindSafe(|| snapshot.report().blocker_count));
        if outcome.is_err() {
            self.report_failure();
            match scope {
                CheckScope::Shared(root) => snapshot.project.shared = Arc::new(failed_shared(root)),
                CheckScope::Workspace(folder) => {
                    snapshot.workspace = Some(failed_workspace(folder))
                }
            }
            snapshot.conflicted.clear();
        }
        let diagnostics = self.diagnostics(scope, &snapshot);
        self.publish(scope, diagnostics);
        self.send_mirrors(scope);

        let before = self.snapshots.insert(scope.clone(), Arc::new(snapshot));
        if let CheckScope::Workspace(folder) = scope {
            self.newly_edited.insert(folder.clone());
            if let Some(before) = before {
                let after = &self.snapshots[scope];
                self.has_stale_lenses |= !has_same_verdict(before.report(), after.report());
                self.has_stale_hints |= self.outdates_hints(scope, &before, after);
            }
        }
    }

    /// This is on the way of every keystroke, so it only compares a few addresses.
    fn outdates_hints(&self, scope: &CheckScope, before: &Snapshot, after: &Snapshot) -> bool {
        let (Some(before), Some(after)) = (&before.workspace, &after.workspace) else {
            return false;
        };
        let mut open_files = self.documents.in_scope(scope);
        open_files.any(|open| hints::are_outdated(&open.address.path, before, after))
    }

    fn update_buffers(&mut self, scope: &CheckScope) {
        for open in self.documents.in_scope_mut(scope) {
            open.update_sync();
        }
        let is_known = |open: &&OpenDocument| {
            self.converter.open_files.get(&open.address.path) == Some(&open.open_file())
        };
        if !self.primary_buffers(scope).iter().all(is_known) {
            self.update_converter();
        }
    }

    fn primary_buffers<'a>(&'a self, scope: &'a CheckScope) -> Vec<&'a OpenDocument> {
        self.documents
            .in_scope(scope)
            .filter(|open| self.documents.is_primary(open))
            .collect()
    }

    /// Lays the unsaved shared files of a root over the disk's. The open workspaces follow at once,
    /// and the closed ones after a while.
    pub(super) fn update_shown_shared(&mut self, path: &Path) {
        let scope = CheckScope::Shared(path.into());
        self.update_buffers(&scope);
        let Some(shared) = self.roots.get(path).map(|root| &root.shared) else {
            return;
        };
        let mut buffers = self.primary_buffers(&scope);
        buffers.retain(|open| open.sync.is_read() && open.sync.state().has_unsaved_edits());
        let mut shown = shared.on_disk.clone();
        if !buffers.is_empty() {
            lay_over(&mut Arc::<Shared>::make_mut(&mut shown).files, &buffers);
        }
        if Arc::ptr_eq(&shown, &shared.shown) {
            return;
        }
        if let Some(shared) = self.shared_files_mut(path) {
            shared.shown = shown;
        }
        for other in self.snapshots.keys() {
            if other.root() == path && *other != scope {
                self.unchecked.insert(other.clone());
            }
        }
        self.start_timer(Timer::SharedEdits, self.delay_for_all_workspaces());
    }

    /// Lets the closed workspaces of a root follow its shared files as they are shown now.
    pub(super) fn settle_shared_edits(&mut self, path: &Path) {
        let Some(shared) = self.shared_files_mut(path) else {
            return;
        };
        let after = shared.shown.clone();
        let before = std::mem::replace(&mut shared.settled, after.clone());
        if !Arc::ptr_eq(&before, &after) {
            self.follow_shared(&before, &after);
        }
    }

    fn shared_files_mut(&mut self, root: &Path) -> Option<&mut SharedFiles> {
        Some(&mut self.roots.get_mut(root)?.shared)
    }

    /// The scope with `buffers` laid over it, unless it is not loaded.
    fn snapshot(&self, scope: &CheckScope, buffers: &[&OpenDocument]) -> Option<Snapshot> {
        let root = self.roots.get(scope.root())?;
        let shared = &root.shared;
        let mut snapshot = Snapshot {
            project: root.project(&shared.shown, self.gate),
            workspace: None,
            external: Arc::default(),
            outdated: Vec::new(),
            conflicted: Vec::new(),
            converter: self.converter(),
            report: OnceLock::new(),
        };
        let stale = match scope {
            CheckScope::Shared(_) => {
                let mut shown = Shared::clone(&shared.on_disk);
                let stale = lay_over(&mut shown.files, buffers);
                snapshot.project = root.project(&Arc::new(shown), self.gate);
                stale
            }
            CheckScope::Workspace(folder) => {
                let mut workspace = self.open_workspaces.get(folder)?.on_disk.clone();
                let stale = lay_over(&mut workspace.files, buffers);
                snapshot.workspace = Some(workspace);
                stale
            }
        };
        snapshot.outdated = stale.outdated;
        snapshot.conflicted = stale.conflicted;
        Some(snapshot)
    }

    /// What the rules need from outside `workspace`. It is read only if an edit has made them need
    /// something else, as by naming a parent.
    fn external_inputs(&mut self, workspace: &Workspace) -> Option<Arc<ExternalInputs>> {
        let folder = &workspace.folder;
        let root = self.roots.get(layout::root_of(folder)?)?;
        let required = RequiredInputs::new(&root.shared.on_disk, workspace, false);
        let open = self.open_workspaces.get(folder)?;
        if let Some((known, external)) = &open.external
            && *known == required
        {
            return Some(external.clone());
        }
        let project = root.project(&root.shared.on_disk, self.gate);
        let (on_disk, sources) = (open.on_disk.clone(), open.sources.clone());
        let read = || project.read_external(&on_disk, &required, sources.as_ref());
        let external = self.read_or(read, Arc::default);

        let open = self.open_workspaces.get_mut(folder)?;
        open.sources = Some(external.sources.clone()).filter(|it| !it.is_empty());
        open.external = Some((required, external.clone()));
        self.watch_sources(folder);
        Some(external)
    }

    fn diagnostics(&self, scope: &CheckScope, snapshot: &Snapshot) -> ScopeDiagnostics {
        let mut by_file = all_diagnostics(snapshot);
        let mut of_buffers = Vec::new();
        for open in self.documents.in_scope(scope) {
            let diagnostics = if self.documents.is_primary(open) {
                by_file.remove(&open.address.path)
            } else {
                self.diagnostics_of_twin(open, snapshot)
            };
            let of_buffer = FileDiagnostics {
                buffer: Some((open.revision, open.version)),
                diagnostics: diagnostics.unwrap_or_default(),
            };
            of_buffers.push((open.uri.clone(), of_buffer));
        }
        let mut all = for_closed_files(&self.converter, by_file);
        all.extend(of_buffers);
        all
    }

    /// The diagnostics for a second buffer of some file, which has a text and a state of its own.
    fn diagnostics_of_twin(
        &self,
        twin: &OpenDocument,
        primary: &Snapshot,
    ) -> Option<Vec<lsp_types::Diagnostic>> {
        let mut buffers = self.primary_buffers(&twin.scope);
        buffers.retain(|open| open.address.path != twin.address.path);
        buffers.push(twin);
        let mut snapshot = self.snapshot(&twin.scope, &buffers)?;
        snapshot.external = primary.external.clone();
        Arc::<Converter>::make_mut(&mut snapshot.converter)
            .open_files
            .insert(twin.address.path.clone(), twin.open_file());
        all_diagnostics(&snapshot).remove(&twin.address.path)
    }

    /// Brings each buffer that a command has left behind up to the disk.
    fn send_mirrors(&mut self, scope: &CheckScope) {
        for open in self.documents.in_scope_mut(scope) {
            if !open.mirror.is_wanted || open.mirror.is_sent {
                continue;
            }
            open.mirror.is_wanted = false;
            if open.sync.state() != DiskSync::Outdated {
                continue;
            }
            let (Some(buffer), Some(disk)) = (open.document(), open.sync.disk()) else {
                continue;
            };
            let edit = mirroring_edit(buffer, disk);
            let edit = to_proto::workspace_edit(
                &self.converter,
                buffer,
                open.uri.clone(),
                Some(open.version),
                &[edit],
            );
            self.effects.push(Effect::Mirror(open.uri.clone(), edit));
            open.mirror.is_sent = true;
        }
    }
}

/// The edit that gives `buffer` the text of `disk`, but keeps the buffer's BOM and line endings.
fn mirroring_edit(buffer: &Document, disk: &Document) -> Edit {
    let bom = &buffer.text()[..buffer.text().len() - buffer.body().len()];
    let body = with_lf(disk.body()).replace('\n', line_ending(buffer.text()));
    let mut edit = Edit::difference(buffer.text(), &format!("{bom}{body}"));
    // Positions start after the BOM, so an edit of the first line must not write it again.
    edit.text = strip_bom(&edit.text).into();
    edit
}

fn all_diagnostics(snapshot: &Snapshot) -> DiagnosticsByFile {
    let notices = snapshot.stale_buffer_notices();
    diagnostics_by_file(
        &snapshot.converter,
        notices.iter().chain(&snapshot.report().findings),
    )
}

fn has_same_verdict(before: &Report, after: &Report) -> bool {
    let before_rules = before.blockers.iter().map(|finding| finding.rule);
    let after_rules = after.blockers.iter().map(|finding| finding.rule);
    before.blocker_count == after.blocker_count
        && before.is_finished == after.is_finished
        && before_rules.eq(after_rules)
}
