//! Where the commands that cover every worktree start, and what they call each one.

use std::path::{Path, PathBuf};

use super::output::CliError;
use crate::disk::{self, DiscoveryError, Worktrees};
use crate::workspace::layout;

/// Our own root. In a worktree that has none, the working directory.
pub fn starting_point() -> Result<PathBuf, CliError> {
    let here = disk::working_directory()?;
    match disk::default_root(&here) {
        Ok(root) => Ok(root),
        Err(DiscoveryError::NoRoot(_)) if disk::git_top_level(&here).is_some() => Ok(here),
        Err(error) => Err(error.into()),
    }
}

/// Fails if no worktree has a root.
pub fn find_worktrees() -> Result<Worktrees, CliError> {
    let start = starting_point()?;
    let worktrees = Worktrees::find(&start);
    if worktrees.roots.is_empty() && worktrees.unreadable.is_empty() {
        return Err(DiscoveryError::NoRoot(start).into());
    }
    Ok(worktrees)
}

/// A short name for the folder `project` that no other has: the way there from `here`, or its own
/// name if we are in it.
pub fn project_label(project: &str, here: &Path) -> String {
    let project = Path::new(project);
    let path = layout::relative(project, here);
    if path.split('/').all(|part| part == "." || part == "..") {
        return layout::name_of(project);
    }
    let absolute = project.display().to_string();
    if absolute.len() < path.len() {
        absolute
    } else {
        path
    }
}
