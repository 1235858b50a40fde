//! Reading what tells the copies of a workspace apart.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::disk::{self, Worktrees};
use crate::views::copies::{Checkout, Contents, Copies};
use crate::views::{Decision, InboxItem};
use crate::workspace::layout::{self, ARCHIVE};
use crate::workspace::{Shared, Workspace};

/// The checkout that has the `shared` files. `is_own` says that the user is in it.
pub fn read_checkout(shared: &Shared, is_own: bool) -> Checkout {
    let project = layout::project_of(&shared.root);
    let archived = disk::workspace_folders(&shared.root.join(ARCHIVE));
    Checkout {
        family: Worktrees::family_of(project),
        is_afk: shared.is_afk(),
        is_own,
        is_main: Worktrees::is_in_main_worktree(project),
        archived: archived.iter().map(|it| layout::name_of(it)).collect(),
    }
}

/// Each root with its checkout, in the order in which their copies are preferred.
pub fn read_checkouts(worktrees: &Worktrees) -> Vec<(&Path, Checkout)> {
    let mut checkouts = Vec::new();
    for root in &worktrees.roots {
        let checkout = read_checkout(&disk::load_root_files(root), worktrees.is_own(root));
        checkouts.push((root.as_path(), checkout));
    }
    checkouts.sort_by_key(|(_, checkout)| checkout.rank());
    checkouts
}

/// The contents of `workspace`, for one who follows its `items` over time.
pub fn read_contents(workspace: &Workspace, items: &[InboxItem]) -> Contents {
    let mut checked_out_at = None;
    if items.iter().any(|item| item.wakes) {
        checked_out_at = disk::checkout_time(&workspace.folder);
    }
    Contents::new(workspace, checked_out_at).with_decisions(workspace, &Decision::list(workspace))
}

/// Compares the workspaces in `folders` with each other.
pub fn compare(worktrees: &Worktrees, folders: &[PathBuf]) -> Copies {
    let mut copies = Copies::default();
    for (root, checkout) in read_checkouts(worktrees) {
        copies.set_checkout(root, Some(checkout));
    }
    let read = |folder: &PathBuf| Contents::new(&disk::load_for_inbox(folder), None);
    let contents: Vec<Contents> = folders.par_iter().map(read).collect();
    for (folder, contents) in folders.iter().zip(contents) {
        copies.set_workspace(folder, Some(contents));
    }
    copies.compare();
    copies
}
