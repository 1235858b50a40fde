//! Finding the roots to serve.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::disk::{self, Worktrees};
use crate::lsp::jobs::{FoundRoots, RootsJob};
use crate::lsp::scope::Address;
use crate::workspace::layout::{self, ROOT};

pub(super) fn find_roots(job: &RootsJob) -> FoundRoots {
    let mut found = FoundRoots::default();
    for folder in &job.folders {
        let top = disk::git_top_level(folder).unwrap_or(folder);
        for project in folder.ancestors() {
            if !project.starts_with(top) {
                break;
            }
            if layout::root_of(project).is_none() {
                let root = disk::real_root(&project.join(ROOT));
                found.projects.insert(layout::project_of(&root).into());
            }
        }
        if let Some(root) = disk::root_at_or_above(folder) {
            found.roots.extend(Address::resolve(&root));
        }
    }
    if !job.wants_worktrees {
        return found;
    }

    let mut known: BTreeSet<PathBuf> = found.roots.iter().map(|it| it.root.clone()).collect();
    for folder in &job.folders {
        add_worktrees(folder, &mut known, &mut found);
    }
    // To open a file of another worktree does not make that the client's own.
    for root in &job.open_roots {
        if known.insert(root.clone()) {
            add_worktrees(root, &mut known, &mut found);
        }
    }
    found
}

fn add_worktrees(start: &Path, known: &mut BTreeSet<PathBuf>, found: &mut FoundRoots) {
    let mut worktrees = Worktrees::find(start);
    for root in worktrees.roots {
        if known.insert(root.clone()) {
            found.in_other_worktrees.extend(Address::resolve(&root));
        }
    }
    found.unreadable.extend(worktrees.unreadable);
    found.projects.append(&mut worktrees.folders_to_watch);
}
