//! Where each workspace stands, and what the client has been told of that.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use lsp_types::{Location, Url};

use super::roots::Roots;
use super::unsaved_edits::UnsavedEdits;
use crate::disk;
use crate::lsp::converter::Converter;
use crate::lsp::ext::{Delta, Inbox, Item, Status, StatusEntry, Step, UnreadableRoot};
use crate::views::copies::{Contents, Copies};
use crate::views::inbox::{Counts, project_name};
use crate::views::status::{STATUS_VERSION, WorkspaceStatus};
use crate::views::{Changes, InboxItem, ItemKey, ItemTracker, NextStep, Spelling};
use crate::workspace::layout;

#[derive(Default)]
pub struct StatusTracker {
    /// Boxed, since a status is large and the map's nodes are half empty.
    on_disk: BTreeMap<PathBuf, Box<WorkspaceStatus<Location>>>,
    unsaved: BTreeMap<PathBuf, UnsavedEdits>,
    /// The workspaces that have changed or gone since the last notification.
    changed: BTreeSet<PathBuf>,
    /// Whether something has changed that is no part of a workspace, such as `AFK`.
    has_root_changed: bool,
    /// The item of each root that cannot be read.
    unreadable_roots: BTreeMap<PathBuf, InboxItem>,
    pub tracker: ItemTracker,
    pub copies: Copies,
    /// The items that have become due since the last notification.
    new: HashSet<ItemKey>,
    has_notified: bool,
}

impl StatusTracker {
    /// None says that the workspace is gone.
    pub fn set(&mut self, folder: &Path, read: Option<(WorkspaceStatus<Location>, Contents)>) {
        let (status, contents) = read.unzip();
        if self.on_disk.get(folder).map(Box::as_ref) != status.as_ref() {
            self.mark_changed(folder);
        }
        self.copies.set_workspace(folder, contents);
        if let Some(status) = status {
            self.on_disk.insert(folder.into(), Box::new(status));
        } else {
            self.on_disk.remove(folder);
            self.tracker.remove(folder);
        }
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

    fn mark_changed_if_known(&mut self, folder: &Path) {
        if self.on_disk.contains_key(folder) {
            self.mark_changed(folder);
        }
    }

    pub fn mark_root_changed(&mut self) {
        self.has_root_changed = true;
    }

    pub fn mark_new(&mut self, folder: &Path, key: ItemKey) {
        self.new.insert(key);
        if self.unreadable_roots.contains_key(folder) {
            self.start_over();
        } else {
            self.mark_changed(folder);
        }
    }

    /// Gives the items of those `roots` that could be read until now.
    pub fn set_unreadable_roots(
        &mut self,
        roots: &BTreeSet<disk::UnreadableRoot>,
    ) -> Vec<InboxItem> {
        let before = std::mem::take(&mut self.unreadable_roots);
        let mut added = Vec::new();
        for unreadable in roots {
            let item = InboxItem::unreadable(&unreadable.root, &unreadable.reason);
            if !before.contains_key(&item.folder) {
                added.push(item.clone());
            }
            self.unreadable_roots.insert(item.folder.clone(), item);
        }
        for root in before.keys() {
            if !self.unreadable_roots.contains_key(root) {
                self.tracker.remove(root);
            }
        }
        if before != self.unreadable_roots {
            self.start_over();
        }
        added
    }

    /// The items of the workspace or the unreadable root in `folder`.
    fn items_of(&self, folder: &Path) -> &[InboxItem] {
        match (self.on_disk.get(folder), self.unreadable_roots.get(folder)) {
            (Some(status), _) => &status.items,
            (None, Some(item)) => std::slice::from_ref(item),
            (None, None) => &[],
        }
    }

    /// The same, less those that are only a copy's.
    pub fn shown_items(&self, folder: &Path) -> impl Iterator<Item = &InboxItem> {
        let items = self.items_of(folder).iter();
        items.filter(|item| self.copies.shows(item))
    }

    pub fn compare_copies(&mut self) {
        self.changed.extend(self.copies.compare());
    }

    /// Tells the tracker of the items that `folder` has now.
    pub fn track(&mut self, folder: &Path, is_first_look: bool) -> Changes {
        let items = self.items_of(folder).to_vec();
        if is_first_look {
            self.tracker.start_with(folder, &items, &self.copies);
            return Changes::default();
        }
        self.tracker.update(folder, &items, &self.copies)
    }

    /// The status of the workspace in `folder`, unless it is only a copy in another worktree. The
    /// client's own is always listed, since that is where it shows its buffers and its status bar.
    fn listed(&self, folder: &Path, roots: &Roots) -> Option<&WorkspaceStatus<Location>> {
        let root = roots.get(layout::root_of(folder)?);
        let is_own = root.is_some_and(|root| !root.in_other_worktree);
        let status = self.on_disk.get(folder)?;
        (is_own || self.copies.shows_workspace(folder)).then_some(status)
    }

    /// Takes out of `status` what another worktree has dealt with.
    fn drop_outdated(&self, status: &mut Cow<WorkspaceStatus<Location>>) {
        let is_outdated = |item: &InboxItem| self.copies.is_outdated(item);
        if status.items.iter().any(is_outdated) {
            status.to_mut().retain_items(|item| !is_outdated(item));
        }
    }

    pub fn has_changes(&self) -> bool {
        self.has_root_changed || !self.changed.is_empty()
    }

    pub fn has_announcements(&self) -> bool {
        !self.new.is_empty()
    }

    pub fn workspace_count(&self) -> usize {
        self.on_disk.len()
    }

    /// The reply to `devrites/status`, as JSON.
    pub fn reply(&self, roots: &Roots, converter: &Converter) -> String {
        self.to_json(roots, converter, &self.all_folders(), &HashSet::new(), None)
    }

    /// The parameters of `devrites/statusChanged`, as JSON.
    pub fn notification(&self, roots: &Roots, converter: &Converter) -> String {
        if !self.has_notified {
            return self.to_json(roots, converter, &self.all_folders(), &self.new, None);
        }
        let mut removed = Vec::new();
        for folder in &self.changed {
            if self.listed(folder, roots).is_none()
                && let Some(uri) = converter.uri(folder)
            {
                removed.push(uri);
            }
        }
        let delta = Delta {
            partial: true,
            removed,
        };
        let changed = Vec::from_iter(self.changed.iter().map(PathBuf::as_path));
        self.to_json(roots, converter, &changed, &self.new, Some(delta))
    }

    /// Forgets the changes so far. `has_notified` says that the client was told of them.
    pub fn clear_changes(&mut self, has_notified: bool) {
        self.changed.clear();
        self.new.clear();
        self.has_root_changed = false;
        self.has_notified = has_notified;
    }

    /// Makes the next notification a whole one. The names of all workspaces depend on which roots
    /// there are. And when a root is gone, so is the client's spelling of it, and a delta could not
    /// give the URIs of the workspaces to remove.
    pub fn start_over(&mut self) {
        self.has_notified = false;
        self.has_root_changed = true;
    }

    fn all_folders(&self) -> Vec<&Path> {
        let folders = self.on_disk.keys().chain(self.unreadable_roots.keys());
        folders.map(PathBuf::as_path).collect()
    }

    fn to_json(
        &self,
        roots: &Roots,
        converter: &Converter,
        folders: &[&Path],
        new: &HashSet<ItemKey>,
        delta: Option<Delta>,
    ) -> String {
        let project_names = self.project_names(roots);
        let no_edits = UnsavedEdits::default();
        let mut listed = Vec::new();
        let mut items = Vec::new();
        for &folder in folders {
            let place = Place::new(folder, roots, converter, &project_names);
            for item in self.shown_items(folder) {
                items.push(place.item(item, &self.tracker));
            }
            if let Some(status) = self.listed(folder, roots) {
                listed.push((place, status));
            }
        }
        listed.sort_by_key(|(place, _)| (place.in_other_worktree, !place.is_active));
        let workspaces = listed.iter().map(|(place, status)| {
            let edits = self.unsaved.get(place.folder).unwrap_or(&no_edits);
            let mut status = edits.apply(status);
            self.drop_outdated(&mut status);
            place.entry(status, &edits.files)
        });
        let mut unreadable_roots = Vec::new();
        for item in self.unreadable_roots.values() {
            unreadable_roots.push(UnreadableRoot {
                root: converter.uri(&item.folder),
                reason: &item.reason,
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
            inbox: self.inbox(items, new),
            delta,
        };
        serde_json::to_string(&status).unwrap_or_else(|_| "null".into())
    }

    /// The inbox of a message that lists these `items`.
    fn inbox(&self, mut items: Vec<Item>, new: &HashSet<ItemKey>) -> Inbox {
        items.sort_by(|a, b| a.order.cmp(&b.order));
        let keys = items.iter().map(|item| &item.key);
        let new = keys.filter(|key| new.contains(key)).cloned().collect();
        let of_workspaces = self.on_disk.values().flat_map(|status| &status.items);
        let shown = of_workspaces.filter(|item| self.copies.shows(item));
        let all_items = shown.chain(self.unreadable_roots.values());
        let counts = Counts::new(all_items.map(|item| item.state));
        Inbox {
            items,
            count: counts.total(),
            summary: counts.summary(),
            short: counts.short(),
            counts,
            new,
            unreviewed: self.copies.unreviewed_count(),
        }
    }

    /// The name of each root's project. Empty if there is only the client's own, which needs none.
    fn project_names<'a>(&'a self, roots: &'a Roots) -> HashMap<&'a Path, String> {
        let paths: BTreeSet<&PathBuf> = roots.keys().chain(self.unreadable_roots.keys()).collect();
        let mut names = HashMap::new();
        if paths.len() > 1 || roots.values().any(|root| root.in_other_worktree) {
            let projects = Vec::from_iter(paths.iter().map(|root| layout::project_of(root)));
            for root in paths {
                let name = project_name(layout::project_of(root), &projects);
                names.insert(root.as_path(), name);
            }
        }
        names
    }
}

/// Where a workspace, or a root that cannot be read, stands among all that the client is shown.
struct Place<'a> {
    folder: &'a Path,
    uri: Option<Url>,
    root_uri: Option<Url>,
    name: String,
    is_active: bool,
    in_other_worktree: bool,
}

impl<'a> Place<'a> {
    fn new(
        folder: &'a Path,
        roots: &Roots,
        converter: &Converter,
        project_names: &HashMap<&Path, String>,
    ) -> Self {
        let path = layout::root_of(folder).unwrap_or(folder);
        let root = roots.get(path);
        let slug = layout::name_of(folder);
        let is_active = root.and_then(|root| root.active()) == Some(&slug);
        let name = match project_names.get(path) {
            Some(project) if folder == path => project.clone(),
            Some(project) => format!("{project}/{slug}"),
            None if folder == path => layout::name_of(layout::project_of(path)),
            None => slug,
        };
        Self {
            folder,
            uri: converter.uri(folder),
            root_uri: converter.uri(path),
            name,
            is_active,
            in_other_worktree: root.is_none_or(|root| root.in_other_worktree),
        }
    }

    fn entry<'s>(
        &self,
        status: Cow<'s, WorkspaceStatus<Location>>,
        unsaved: &'s [String],
    ) -> StatusEntry<'s> {
        StatusEntry {
            project: layout::project_holding(self.folder).display().to_string(),
            order: status.order(self.folder, self.in_other_worktree, self.is_active),
            next: status.next.as_ref().map(|step| self.step(step)),
            running: status.is_running,
            status,
            name: self.name.clone(),
            root: self.root_uri.clone(),
            uri: self.uri.clone(),
            active: self.is_active,
            in_other_worktree: self.in_other_worktree,
            unsaved,
        }
    }

    fn item(&self, item: &InboxItem, tracker: &ItemTracker) -> Item {
        let key = item.key();
        let question = item.question.as_ref();
        let next = question
            .and_then(NextStep::restoring)
            .or_else(|| item.next.clone());
        Item {
            due: tracker.is_due(self.folder, &key),
            key,
            order: item.order(self.in_other_worktree),
            uri: self.uri.clone(),
            name: self.name.clone(),
            state: item.state,
            kind: item.kind,
            label: item.kind.label(),
            held_up: item.state.is_held_up(),
            headline: item.headline(&self.name),
            detail: item.detail(),
            question: question.map(|question| question.brief()),
            since: item.since.map(|time| time.to_string()),
            next_reason: item.next_reason.clone(),
            next: next.map(|step| self.step(&step)),
        }
    }

    fn step(&self, step: &NextStep) -> Step {
        Step::new(step, Spelling::in_project(self.folder, self.is_active))
    }
}
