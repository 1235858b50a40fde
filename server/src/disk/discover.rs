//! Finding roots. The project tree is never walked.

use std::io;
use std::path::{Component, Path, PathBuf};

use crate::workspace::layout::{self, ROOT};

/// Why there is nothing to work on.
#[derive(Debug, thiserror::Error)]
pub enum DiscoveryError {
    #[error("there is no .devrites folder at or above {}; run this inside a DevRites project", .0.display())]
    NoRoot(PathBuf),
    #[error("DEVRITES_ROOT is {}, which is neither a .devrites folder nor a folder that holds one", .0.display())]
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
        let failed = |error| DiscoveryError::Io(path.into(), error);
        path.symlink_metadata().map_err(failed)?;
        // Links below the root stay as they are, to be reported.
        let mut absolute = std::path::absolute(path)
            .map_err(failed)?
            .components()
            .collect::<PathBuf>();
        if layout::root_of(&absolute).is_none()
            || absolute
                .components()
                .any(|part| part == Component::ParentDir)
        {
            absolute = dunce::canonicalize(path).map_err(failed)?;
        }
        match layout::root_of(&absolute) {
            Some(spelt) => {
                let root = real_root(spelt);
                Ok(Self {
                    scope: layout::moved(&absolute, spelt, &root),
                    root,
                })
            }
            None if absolute.is_dir() => root_at_or_above(&absolute)
                .map(Self::whole)
                .ok_or(DiscoveryError::NoRoot(absolute)),
            None => Err(DiscoveryError::OutsideRoot(path.into())),
        }
    }
}

/// The working directory, without links.
pub fn working_directory() -> Result<PathBuf, DiscoveryError> {
    dunce::canonicalize(".")
        .map_err(|error| DiscoveryError::Io("the working directory".into(), error))
}

/// The root that `DEVRITES_ROOT` names, else the nearest at or above `here`.
pub fn default_root(here: &Path) -> Result<PathBuf, DiscoveryError> {
    let Some(named) = std::env::var_os("DEVRITES_ROOT")
        .filter(|value| !value.to_string_lossy().trim().is_empty())
    else {
        return root_at_or_above(here).ok_or_else(|| DiscoveryError::NoRoot(here.into()));
    };
    let path = here.join(&named);
    let root = if path.ends_with(ROOT) {
        path
    } else {
        path.join(ROOT)
    };
    root.is_dir()
        .then(|| real_root(&root))
        .ok_or_else(|| DiscoveryError::BadRootVariable(named.into()))
}

/// The nearest `.devrites` at or above `folder`, up to the top of its Git repository.
pub fn root_at_or_above(folder: &Path) -> Option<PathBuf> {
    let top = git_top_level(folder);
    let within_repository = folder
        .ancestors()
        .take_while(|above| top.is_none_or(|top| above.starts_with(top)));
    within_repository
        .map(|above| above.join(ROOT))
        .find(|root| root.is_dir())
}

pub fn git_top_level(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| above.join(".git").exists())
}

/// The one name of a root, however its project was reached.
pub fn real_root(root: &Path) -> PathBuf {
    dunce::canonicalize(layout::project_of(root))
        .map_or_else(|_| root.into(), |project| project.join(ROOT))
}

/// Whether `root` is a link that leads out of its project, which the engine refuses.
pub(super) fn leaves_project(root: &Path) -> bool {
    root.is_symlink()
        && !dunce::canonicalize(root).is_ok_and(|real| real.starts_with(layout::project_of(root)))
}
