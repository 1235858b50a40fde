//! Where each workspace stands, and what the client has been told of that.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lsp_types::Location;

use super::roots::Roots;
use crate::disk;
use crate::lsp::converter::Converter;
use crate::lsp::ext::{Delta, News, Status, StatusEntry, UnreadableRoot};
use crate::lsp::snapshot::Snapshot;
use crate::lsp::to_proto;
use crate::model::artifact::QUESTIONS;
use crate::project::status::{STATUS_VERSION, WorkspaceStatus};
use crate::workspace::layout;

/// What the editor adds to the status of a workspace, which is otherwise about the disk alone.
#[derive(Debug, Default, PartialEq)]
pub struct UnsavedEdits {
    files: Vec<String>,
    /// Where each open question stands in the buffer of `questions.md`, and what is typed into it.
    questions: BTreeMap<String, (Location, Option<String>)>,
}

impl UnsavedEdits {
    /// `files` are the names of those in `snapshot` that have unsaved edits.
    pub fn new(snapshot: &Snapshot, files: Vec<String>) -> Self {
        let mut questions = BTreeMap::new();
        if let Some(workspace) = &snapshot.workspace
            && let Some(file) = workspace.questions()
            && files.iter().any(|name| name == QUESTIONS)
        {
            for question in workspace.question_list().open() {
                let anchor = file.at(question.anchor());
                if let Some(location) = to_proto::location(&snapshot.converter, &anchor) {
                    questions.insert(question.id.into(), (location, question.typed_answer()));
                }
            }
        }
        Self { files, questions }
    }

    fn apply<'a>(
        &self,
        status: &'a WorkspaceStatus<Location>,
    ) -> Cow<'a, WorkspaceStatus<Location>> {
        if self.questions.is_empty() {
            return Cow::Borrowed(status);
        }
        let mut status = status.clone();
        for question in &mut status.open_questions {
            if let Some((location, typed)) = self.questions.get(&question.id)
                && let Some(details) = &mut question.for_editors
            {
                details.location = location.clone();
                details.typed_answer.clone_from(typed);
            }
        }
        Cow::Owned(status)
    }
}

#[derive(Default)]
pub struct StatusTracker {
    on_disk: BTreeMap<PathBuf, WorkspaceStatus<Location>>,
    unsaved: BTreeMap<PathBuf, UnsavedEdits>,
    /// The workspaces that have changed or gone since the last notification.
    changed: BTreeSet<PathBuf>,
    /// Whether something has changed that is no part of a workspace, such as `AFK`.
    has_root_changed: bool,
    unreadable_roots: BTreeSet<disk::UnreadableRoot>,
    pub news: News,
    has_notified: bool,
}

impl StatusTracker {
    /// None says that the workspace is gone.
    pub fn set(&mut self, folder: &Path, status: Option<WorkspaceStatus<Location>>) {
        if self.on_disk.get(folder) != status.as_ref() {
            self.mark_changed(folder);
        }
        match status {
            Some(status) => self.on_disk.insert(folder.into(), status),
            None => self.on_disk.remove(folder),
        };
    }

    pub fn set_unsaved(&mut self, folder: &Path, edits: UnsavedEdits) {
        let before = self.unsaved.remove(folder).unwrap_or_default();
        if before != edits {
            self.mark_changed_if_known(folder);
        }
        if !edits.files.is_empty() {
            self.unsaved.insert(folder.into(), edits);
        }
    }

    pub fn mark_changed(&mut self, folder: &Path) {
        self.changed.insert(folder.into());
    }

    pub fn mark_changed_if_known(&mut self, folder: &Path) {
        if self.on_disk.contains_key(folder) {
            self.mark_changed(folder);
        }
    }

    pub fn mark_root_changed(&mut self) {
        self.has_root_changed = true;
    }

    pub fn set_unreadable_roots(&mut self, roots: BTreeSet<disk::UnreadableRoot>) {
        self.has_root_changed |= roots != self.unreadable_roots;
        self.unreadable_roots = roots;
    }

    pub fn state_reason(&self, folder: &Path) -> Option<String> {
        self.on_disk.get(folder)?.state_reason.clone()
    }

    pub fn has_changes(&self) -> bool {
        self.has_root_changed || !self.changed.is_empty()
    }

    pub fn has_announcements(&self) -> bool {
        let news = &self.news;
        !(news.new_pauses.is_empty()
            && news.new_lost_answers.is_empty()
            && news.new_states.is_empty())
    }

    pub fn workspace_count(&self) -> usize {
        self.on_disk.len()
    }

    /// The reply to `devrites/status`, as JSON.
    pub fn reply(&self, roots: &Roots, converter: &Converter) -> String {
        self.to_json(roots, converter, self.on_disk.keys(), None, None)
    }

    /// The parameters of `devrites/statusChanged`, as JSON.
    pub fn notification(&self, roots: &Roots, converter: &Converter) -> String {
        let news = Some(self.news.clone());
        if !converter.client.status_deltas || !self.has_notified {
            return self.to_json(roots, converter, self.on_disk.keys(), news, None);
        }
        let mut removed = Vec::new();
        for folder in &self.changed {
            if !self.on_disk.contains_key(folder)
                && let Some(uri) = converter.uri(folder)
            {
                removed.push(uri);
            }
        }
        let delta = Delta {
            partial: true,
            removed,
        };
        let changed = self.changed.iter();
        self.to_json(roots, converter, changed, news, Some(delta))
    }

    /// Forgets the changes so far. `has_notified` says that the client was told of them.
    pub fn clear_changes(&mut self, has_notified: bool) {
        self.changed.clear();
        self.news = News::default();
        self.has_root_changed = false;
        self.has_notified = has_notified;
    }

    /// Makes the next notification a whole one. When a root is gone, so is the client's spelling of
    /// it, and a delta could not give the URIs of the workspaces to remove.
    pub fn start_over(&mut self) {
        self.has_notified = false;
        self.has_root_changed = true;
    }

    fn to_json<'a>(
        &self,
        roots: &Roots,
        converter: &Converter,
        folders: impl Iterator<Item = &'a PathBuf>,
        news: Option<News>,
        delta: Option<Delta>,
    ) -> String {
        let no_edits = UnsavedEdits::default();
        let mut statuses = Vec::new();
        for folder in folders {
            if let Some(status) = self.on_disk.get(folder) {
                let edits = self.unsaved.get(folder).unwrap_or(&no_edits);
                statuses.push((folder, edits.apply(status), &edits.files));
            }
        }
        let mut workspaces = Vec::new();
        for (folder, status, unsaved) in &statuses {
            let path = layout::root_of(folder).unwrap_or(folder);
            let root = roots.get(path);
            workspaces.push(StatusEntry {
                status,
                root: converter.uri(path),
                uri: converter.uri(folder),
                active: root.and_then(|root| root.active()) == Some(&status.slug),
                in_other_worktree: root.is_some_and(|root| root.in_other_worktree),
                unsaved,
            });
        }
        workspaces.sort_by_key(|entry| (entry.in_other_worktree, !entry.active));
        let mut unreadable_roots = Vec::new();
        for unreadable in &self.unreadable_roots {
            unreadable_roots.push(UnreadableRoot {
                root: converter.uri(&unreadable.root),
                reason: &unreadable.reason,
            });
        }
        let own_roots = || roots.values().filter(|root| !root.in_other_worktree);
        let afk = own_roots().any(|root| root.shared.on_disk.is_afk());
        let status = Status {
            version: STATUS_VERSION,
            active: own_roots().find_map(|root| root.active()),
            afk,
            workspaces,
            unreadable_roots,
            news,
            delta,
        };
        serde_json::to_string(&status).unwrap_or_else(|_| "null".into())
    }
}
