//! From a change to what must be read again. Nothing else decides that.

use std::path::{Path, PathBuf};

use super::queue::Priority;
use super::roots::{Root, Roots, WorkspaceSlot};
use super::watches::{WatchOwner, Watches};
use crate::disk::Worktrees;
use crate::lsp::scope::CheckScope;
use crate::lsp::summary::Dependencies;
use crate::workspace::Shared;
use crate::workspace::layout::{self, Area};

pub enum Change<'a> {
    /// The watcher has seen something happen at or under this path.
    Path(&'a Path),
    /// The shared files of a root differ, on disk or by an edit.
    Shared {
        before: &'a Shared,
        after: &'a Shared,
    },
    /// A workspace was read again. `before` is none if it is new.
    Workspace {
        folder: &'a Path,
        before: Option<&'a Dependencies>,
        after: &'a Dependencies,
        was_touched: bool,
    },
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Invalidation {
    FindRoots,
    /// Watch this root anew, and read all of it.
    Root(PathBuf),
    Scope(CheckScope, Priority),
    /// The project files that the seal of this workspace names.
    Sources(PathBuf),
    /// What the workspaces of this root know of each other.
    Relatives(PathBuf),
    /// The same, and also which of them are continued. That shows in the status of any.
    Parents(PathBuf),
}

pub fn invalidate(roots: &Roots, watches: &Watches, change: Change) -> Vec<Invalidation> {
    match change {
        Change::Path(path) => {
            let mut stale = in_root(roots, path);
            stale.extend(outside_root(roots, watches, path));
            stale
        }
        Change::Shared { before, after } => match roots.get(&after.root) {
            Some(root) => readers_of_shared(root, before, after),
            None => Vec::new(),
        },
        Change::Workspace {
            folder,
            before,
            after,
            was_touched,
        } => {
            let path = layout::root_of(folder).unwrap_or(folder);
            match roots.get(path) {
                Some(root) => readers_of_workspace(path, root, folder, before, after, was_touched),
                None => Vec::new(),
            }
        }
    }
}

fn in_root(roots: &Roots, path: &Path) -> Vec<Invalidation> {
    let Some(root_path) = layout::root_of(path) else {
        return Vec::new();
    };
    let Some(root) = roots.get(root_path) else {
        if path == root_path {
            return vec![Invalidation::FindRoots];
        }
        return Vec::new();
    };
    let shared = Invalidation::Scope(CheckScope::Shared(root_path.into()), Priority::Urgent);
    let mut stale = Vec::new();
    match layout::area_of(path) {
        Area::Top => stale.push(Invalidation::Root(root_path.into())),
        Area::Shared => stale.push(shared),
        // A folder that could not be read could not be watched either.
        Area::Workspace(folder) if path == folder && was_unreadable(root, &folder) => {
            stale.push(Invalidation::Root(root_path.into()));
        }
        Area::Workspace(folder) => {
            if path == folder {
                stale.push(shared);
            }
            let is_archived = layout::is_archived(&folder);
            if is_archived {
                stale.push(Invalidation::Parents(root_path.into()));
            }
            if !is_archived || root.workspaces.contains_key(&folder) {
                stale.push(Invalidation::Scope(
                    CheckScope::Workspace(folder),
                    Priority::Urgent,
                ));
            }
        }
        Area::Other => {}
    }
    for folder in &root.with_sources_in_root {
        if names_source_under(root, folder, path) {
            stale.push(Invalidation::Sources(folder.clone()));
        }
    }
    stale
}

fn was_unreadable(root: &Root, folder: &Path) -> bool {
    root.dependencies(folder)
        .is_some_and(|known| known.is_unreadable)
}

fn outside_root(roots: &Roots, watches: &Watches, path: &Path) -> Vec<Invalidation> {
    let mut stale = Vec::new();
    for owner in watches.owners_around(path) {
        match owner {
            WatchOwner::Folders => {
                if Worktrees::is_record(path) {
                    stale.push(Invalidation::FindRoots);
                }
            }
            WatchOwner::Root(root) => {
                let target = roots.get(root).and_then(|root| root.link_target.as_ref());
                if target.is_some_and(|target| target.starts_with(path)) {
                    stale.push(Invalidation::Root(root.clone()));
                }
            }
            WatchOwner::Sources(folder) => {
                let root = layout::root_of(folder).and_then(|root| roots.get(root));
                if root.is_some_and(|root| names_source_under(root, folder, path)) {
                    stale.push(Invalidation::Sources(folder.clone()));
                }
            }
        }
    }
    stale
}

/// Whether the workspace in `folder` names `path`, a file under it, or the folder that holds it.
fn names_source_under(root: &Root, folder: &Path, path: &Path) -> bool {
    let Some(Dependencies {
        sources: Some(sources),
        ..
    }) = root.dependencies(folder)
    else {
        return false;
    };
    sources.depends_on(path)
}

fn readers_of_shared(root: &Root, before: &Shared, after: &Shared) -> Vec<Invalidation> {
    let mut has_spec_changed = before.entries != after.entries;
    let mut has_setting_changed = false;
    for name in before.files.keys().chain(after.files.keys()) {
        if before.files.get(name) != after.files.get(name) && name != layout::ACTIVE {
            has_spec_changed |= name.starts_with(layout::SPECS);
            has_setting_changed |= !name.starts_with(layout::SPECS);
        }
    }
    let mut old_and_new_active = Vec::new();
    if before.active() != after.active() {
        old_and_new_active.extend(before.active());
        old_and_new_active.extend(after.active());
    }
    let has_slug_changed = before.slugs != after.slugs;

    let mut stale = Vec::new();
    for (folder, slot) in &root.workspaces {
        let is_affected = has_setting_changed
            || old_and_new_active.iter().any(|slug| folder.ends_with(slug))
            || (has_spec_changed && may_have(slot, |known| known.has_requirements))
            || (has_slug_changed && may_have(slot, Dependencies::has_relatives));
        if is_affected {
            stale.push(Invalidation::Scope(
                CheckScope::Workspace(folder.clone()),
                Priority::Background,
            ));
        }
    }
    stale
}

/// Of a workspace whose first load is still under way, anything may be true.
pub fn may_have(slot: &WorkspaceSlot, holds: impl Fn(&Dependencies) -> bool) -> bool {
    slot.dependencies.as_ref().is_none_or(holds)
}

fn readers_of_workspace(
    root_path: &Path,
    root: &Root,
    folder: &Path,
    before: Option<&Dependencies>,
    after: &Dependencies,
    was_touched: bool,
) -> Vec<Invalidation> {
    let mut stale = Vec::new();
    // `ACTIVE` names no workspace if that folder has no Markdown.
    if before.is_some_and(|before| before.exists) != after.exists
        && root.active().is_some_and(|slug| folder.ends_with(slug))
    {
        stale.push(Invalidation::Scope(
            CheckScope::Shared(root_path.into()),
            Priority::Urgent,
        ));
    }
    let has_new_parent = before.and_then(|before| before.parent.as_ref()) != after.parent.as_ref();
    let has_new_text = was_touched || before.is_none_or(|before| before.files != after.files);
    if has_new_parent {
        stale.push(Invalidation::Parents(root_path.into()));
    } else if has_new_text && may_be_relative(root_path, root, folder) {
        stale.push(Invalidation::Relatives(root_path.into()));
    }
    stale
}

/// Whether a predecessor or a chain of parents may lead to `folder`. A chain that goes through the
/// archive may lead anywhere.
fn may_be_relative(root_path: &Path, root: &Root, folder: &Path) -> bool {
    let work = root_path.join(layout::WORK);
    let may_lead_there = |parent: &String| {
        folder.ends_with(parent) || !root.workspaces.contains_key(&work.join(parent))
    };
    for slot in root.workspaces.values() {
        if let Some(required) = &slot.required_by_edits
            && required
                .parent
                .iter()
                .chain(&required.predecessors)
                .any(may_lead_there)
        {
            return true;
        }
        if may_have(slot, |known| {
            known
                .parent
                .iter()
                .chain(&known.predecessors)
                .any(may_lead_there)
        }) {
            return true;
        }
    }
    false
}
