//! Where the commands that cover every worktree start, what they call each one, and the
//! `worktrees` command, which tells an editor's plugin the same.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::output::{self, CliError, Exit};
use super::words::Words;
use crate::disk::{self, DiscoveryError, Worktrees};
use crate::views::Spelling;
use crate::workspace::layout;

/// `docs/protocol.md` describes the keys.
#[derive(Serialize)]
struct Survey {
    version: u32,
    project: Option<String>,
    family: Option<String>,
    watch: Vec<String>,
}

pub fn run() -> Result<Exit, CliError> {
    let here = disk::working_directory()?;
    let worktrees = Worktrees::find(&here);
    let mut watch = worktrees.folders_to_watch;
    let top = disk::git_top_level(&here).unwrap_or(&here);
    for folder in here
        .ancestors()
        .take_while(|folder| folder.starts_with(top))
    {
        watch.insert(folder.into());
    }
    let text = |path: &Path| path.display().to_string();
    let project = worktrees.project.as_deref();
    output::print(&output::json(&Survey {
        version: 1,
        project: project.map(text),
        family: project.map(|project| text(&Worktrees::family_of(project))),
        watch: watch.iter().map(|folder| text(folder)).collect(),
    }))?;
    Ok(Exit::Success)
}

/// Spells the commands for the workspace in `folder` so that they are right from any folder.
pub fn from_anywhere(folder: &Path) -> Spelling<'_> {
    Spelling {
        folder,
        is_default: false,
        is_elsewhere: true,
        way_to_project: None,
        has_root_variable: disk::has_root_variable(),
    }
}

/// Our own root. Where there is none, the working directory.
pub fn starting_point() -> Result<PathBuf, CliError> {
    match disk::default_root(&disk::working_directory()?) {
        Ok(root) => Ok(root),
        Err(DiscoveryError::NoRoot(here)) => Ok(here),
        Err(error) => Err(error.into()),
    }
}

/// Fails if no worktree has a root.
pub fn find_worktrees() -> Result<Worktrees, CliError> {
    let start = starting_point()?;
    let worktrees = Worktrees::find_here_or_beneath(&start);
    if worktrees.is_empty() {
        return Err(DiscoveryError::NoRoot(start).into());
    }
    Ok(worktrees)
}

/// The same for a shell prompt, which is drawn in every folder. So to be outside a project is no
/// error, and the folders beneath are searched only if `-C` asks for that.
pub fn find_worktrees_for_prompt() -> Worktrees {
    match starting_point() {
        Ok(start) if Words::of_process().has_directory() => Worktrees::find_here_or_beneath(&start),
        Ok(start) => Worktrees::find(&start),
        Err(_) => Worktrees::default(),
    }
}

/// A short name for the project that holds `folder`, which no other has: the way there from `here`,
/// or its own name if we are in it.
pub fn project_label(folder: &Path, here: &Path) -> String {
    let project = layout::project_holding(folder);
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
