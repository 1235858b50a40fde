//! Finding `.devrites` folders. The search only goes upwards: the project tree is never walked.

use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::spelling::respelt;
use crate::disk::process;
use crate::workspace::layout::{self, ROOT};

/// Why there is nothing to work on.
#[derive(Debug, thiserror::Error)]
pub enum DiscoveryError {
    #[error(
        "there is no .devrites folder at or above {}; run this inside a DevRites project",
        .0.display()
    )]
    NoRoot(PathBuf),
    #[error(
        "DEVRITES_ROOT is {}, which is neither a .devrites folder nor a folder that holds one",
        .0.display()
    )]
    BadRootVariable(PathBuf),
    #[error("{} is not under a .devrites folder, so there is nothing to check in it", .0.display())]
    OutsideRoot(PathBuf),
    #[error("cannot find {}: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
}

/// A root, and the part of it that was asked for.
#[derive(Clone, Debug)]
pub struct Target {
    pub root: PathBuf,
    pub scope: PathBuf,
}

impl Target {
    pub fn whole(root: PathBuf) -> Self {
        Self {
            scope: root.clone(),
            root,
        }
    }

    /// The target of a project, a `.devrites` folder, a workspace or a file.
    pub fn new(path: &Path) -> Result<Self, DiscoveryError> {
        let absolute =
            absolute_path(path).map_err(|error| DiscoveryError::Io(path.into(), error))?;
        if let Some(written_root) = layout::root_of(&absolute) {
            let root = real_root(written_root);
            let scope = layout::moved(&absolute, written_root, &root);
            return Ok(Self { root, scope });
        }
        if !absolute.is_dir() {
            return Err(DiscoveryError::OutsideRoot(path.into()));
        }
        match root_at_or_above(&absolute) {
            Some(root) => Ok(Self::whole(root)),
            None => Err(DiscoveryError::NoRoot(absolute)),
        }
    }
}

/// The absolute form of `path`, which must exist.
///
/// A link below a root is not resolved, so that a `state.md` that is a link gets reported. That is
/// not possible with `..` in the path, whose meaning depends on the links before it.
fn absolute_path(path: &Path) -> io::Result<PathBuf> {
    let path = &process::locate(path);
    path.symlink_metadata()?;
    let absolute: PathBuf = std::path::absolute(path)?.components().collect();
    let absolute = respelt(&absolute);
    let has_parent_step = absolute
        .components()
        .any(|component| component == Component::ParentDir);
    if has_parent_step || layout::root_of(&absolute).is_none() {
        return Ok(respelt(&dunce::canonicalize(path)?));
    }
    Ok(absolute)
}

/// The working directory, without links.
pub fn working_directory() -> Result<PathBuf, DiscoveryError> {
    match dunce::canonicalize(process::locate(Path::new("."))) {
        Ok(folder) => Ok(respelt(&folder)),
        Err(error) => Err(DiscoveryError::Io("the working directory".into(), error)),
    }
}

/// Makes `folder` the working directory.
pub fn change_directory(folder: &Path) -> Result<(), DiscoveryError> {
    process::change_directory(folder).map_err(|error| DiscoveryError::Io(folder.into(), error))
}

/// The root that `DEVRITES_ROOT` names, else the nearest at or above `here`.
pub fn default_root(here: &Path) -> Result<PathBuf, DiscoveryError> {
    let Some(variable) = root_variable() else {
        return root_at_or_above(here).ok_or_else(|| DiscoveryError::NoRoot(here.into()));
    };
    let mut root = respelt(&here.join(&variable));
    if !root.ends_with(ROOT) {
        root.push(ROOT);
    }
    if !root.is_dir() {
        return Err(DiscoveryError::BadRootVariable(variable.into()));
    }
    Ok(real_root(&root))
}

pub fn has_root_variable() -> bool {
    root_variable().is_some()
}

fn root_variable() -> Option<OsString> {
    process::variable("DEVRITES_ROOT")
}

/// The nearest `.devrites` at or above `folder`, up to the top of its Git repository.
pub fn root_at_or_above(folder: &Path) -> Option<PathBuf> {
    let repository = git_top_level(folder);
    for ancestor in folder.ancestors() {
        let root = ancestor.join(ROOT);
        if root.is_dir() {
            return Some(root);
        }
        if repository == Some(ancestor) {
            break;
        }
    }
    None
}

pub fn git_top_level(folder: &Path) -> Option<&Path> {
    folder
        .ancestors()
        .find(|ancestor| ancestor.join(".git").exists())
}

/// `root` with the links in its project's path resolved, so that one root has one name.
pub fn real_root(root: &Path) -> PathBuf {
    match dunce::canonicalize(layout::project_of(root)) {
        Ok(project) => project.join(ROOT),
        Err(_) => root.into(),
    }
}

/// Whether `root` is a link that leads out of its project, which the engine refuses.
pub fn leaves_project(root: &Path) -> bool {
    if !root.is_symlink() {
        return false;
    }
    match dunce::canonicalize(root) {
        Ok(destination) => !destination.starts_with(layout::project_of(root)),
        Err(_) => true,
    }
}
