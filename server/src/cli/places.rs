//! How a workspace is named to a person, and the shortest command that reaches it from their shell.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::words::Words;
use super::worktrees::{find_worktrees, from_anywhere, project_label};
use crate::disk;
use crate::text::escape_controls;
use crate::views::{NextStep, Spelling};
use crate::workspace::layout::{self, WORK};

/// What the workspaces are called, seen from the working directory.
pub struct Places {
    here: PathBuf,
    own_root: Option<PathBuf>,
    /// The way from the user's shell to here, if `-C` has moved us.
    detour: Option<PathBuf>,
    /// The roots of all worktrees.
    roots: LazyLock<Vec<PathBuf>>,
}

impl Places {
    pub fn new() -> Self {
        // A long wait may outlast the folder in which it began. Paths are then given in full.
        let here = disk::working_directory().unwrap_or_default();
        let own_root = disk::default_root(&here).ok();
        let detour = Words::of_process().directory();
        let roots = || find_worktrees().map(|it| it.roots).unwrap_or_default();
        Self {
            here,
            own_root,
            detour,
            roots: LazyLock::new(roots),
        }
    }

    /// The slug, and its worktree unless that is our own. For a root, only the worktree.
    pub fn name(&self, folder: &Path) -> String {
        self.place(folder, layout::name_of(folder))
    }

    /// The same with `SLUG/ID` in the place of the slug.
    pub fn name_with_id(&self, folder: &Path, id: &str) -> String {
        self.place(folder, format!("{}/{id}", layout::name_of(folder)))
    }

    fn place(&self, folder: &Path, name: String) -> String {
        let root = layout::root_of(folder);
        let project = || project_label(folder, &self.here);
        let name = if root == Some(folder) {
            format!("the worktree {}", project())
        } else if root == self.own_root.as_deref() {
            name
        } else {
            format!("{name} in {}", project())
        };
        // Even a line break may stand in the name of a folder.
        escape_controls(&name).into()
    }

    /// Whether no other worktree has a workspace with the slug of the one in `folder`.
    pub fn has_unique_slug(&self, folder: &Path) -> bool {
        let slug = layout::name_of(folder);
        let mut others = self.roots.iter().filter(|it| !folder.starts_with(it));
        !others.any(|root| disk::modification_time(&root.join(WORK).join(&slug)).is_some())
    }

    /// `is_unique` says that no other worktree has a question with this slug and id, so that those
    /// two are enough to find it.
    pub fn command(&self, folder: &Path, step: &NextStep, is_unique: bool) -> String {
        let is_found_from_here = match step {
            NextStep::CheckRoot | NextStep::CheckWorkspace => {
                layout::root_of(folder) == self.own_root.as_deref()
                    && layout::project_holding(folder) == self.here
            }
            _ => is_unique,
        };
        if is_found_from_here && self.detour.is_none() {
            return Spelling::in_project(folder, false).short_command(step);
        }
        let project = layout::project_holding(folder);
        let mut way = self.detour.clone().unwrap_or_default();
        if project != self.here || self.detour.is_none() {
            way.push(layout::relative(project, &self.here));
        }
        let is_shorter = way.as_os_str().len() < project.as_os_str().len();
        let spelling = Spelling {
            way_to_project: is_shorter.then_some(&way),
            ..from_anywhere(folder)
        };
        spelling.short_command(step)
    }
}
