//! What is loaded and checked as one, and where a file lies.

use std::path::{Path, PathBuf};

use crate::disk;
use crate::workspace::layout;

/// The shared files sort first, since every workspace needs them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CheckScope {
    /// All of this root that lies in no workspace.
    Shared(PathBuf),
    Workspace(PathBuf),
}

impl CheckScope {
    pub fn root(&self) -> &Path {
        match self {
            Self::Shared(root) => root,
            // Two levels up from `.devrites/work/<slug>`.
            Self::Workspace(folder) => folder.ancestors().nth(2).unwrap_or(folder),
        }
    }

    /// The folder from which the scope's files are named.
    pub fn folder(&self) -> &Path {
        match self {
            Self::Shared(folder) | Self::Workspace(folder) => folder,
        }
    }
}

/// A path under some `.devrites` folder. A file has one path, however a client spells its URI.
#[derive(Clone, Debug)]
pub struct Address {
    /// The file's path, with the links on the way to the root resolved.
    pub path: PathBuf,
    pub root: PathBuf,
    /// The root as the client spells it.
    pub spelt_root: PathBuf,
}

impl Address {
    /// Asks the disk where the links in `spelt` lead, and how it writes the names below the root.
    /// None if it lies under no `.devrites`.
    pub fn resolve(spelt: &Path) -> Option<Self> {
        let spelt = &disk::respelt(spelt);
        let spelt_root = layout::root_of(spelt)?;
        let root = disk::real_root(spelt_root);
        Some(Self {
            path: layout::moved(spelt, spelt_root, &root),
            root,
            spelt_root: spelt_root.into(),
        })
    }

    pub fn scope(&self) -> CheckScope {
        match layout::workspace_of(&self.path) {
            Some(folder) => CheckScope::Workspace(folder),
            None => CheckScope::Shared(self.root.clone()),
        }
    }
}
