//! Which files and workspaces an event is about.

use std::path::{Component, Path, PathBuf};

use crate::disk;
use crate::model::artifact::is_slug;
use crate::text::strip_bom;
use crate::workspace::layout::{self, ACTIVE, Area, WORK};

/// The one name of the file that a call writes as `path`, if it is a file that we check.
pub fn checked_path(cwd: &Path, path: &Path) -> Option<PathBuf> {
    let path = without_parent_steps(&cwd.join(path));
    if !matches!(layout::area_of(&path), Area::Shared | Area::Workspace(_)) {
        return None;
    }
    let root = layout::root_of(&path)?;
    Some(layout::moved(&path, root, &disk::real_root(root)))
}

/// The file need not exist yet, so the system cannot be asked.
fn without_parent_steps(path: &Path) -> PathBuf {
    let mut cleaned = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            cleaned.pop();
        } else {
            cleaned.push(component);
        }
    }
    cleaned
}

/// The root of the project in which the agent stands.
pub fn root(cwd: &Path) -> Option<PathBuf> {
    Some(disk::real_root(&disk::default_root(cwd).ok()?))
}

/// The folder of the workspace that the engine would use: that of `DEVRITES_WORKSPACE`, else that
/// of `ACTIVE`. It may not exist.
pub fn active_workspace(root: &Path) -> Option<PathBuf> {
    if let Some(variable) = std::env::var_os("DEVRITES_WORKSPACE")
        && let Some(folder) = checked_path(layout::project_of(root), Path::new(&variable))
        && folder.parent() == Some(&root.join(WORK))
    {
        return Some(folder);
    }
    let text = disk::read_text(&root.join(ACTIVE))?.ok()?;
    let slug = strip_bom(&text).trim();
    is_slug(slug).then(|| root.join(WORK).join(slug))
}
