//! What was last read from the disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::pauses::Pauses;
use crate::disk::Relatives;
use crate::workspace::{ExternalInputs, RequiredInputs, Shared, Workspace, layout};

/// What is loaded and checked as one. The shared files sort first, since every workspace needs them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Unit {
    /// All of this root that lies in no workspace.
    Shared(PathBuf),
    Workspace(PathBuf),
}

impl Unit {
    /// The unit of `path`, which lies in `root`.
    pub fn of(path: &Path, root: &Path) -> Self {
        layout::workspace_of(path).map_or_else(|| Self::Shared(root.into()), Self::Workspace)
    }

    pub fn root(&self) -> &Path {
        match self {
            Self::Shared(root) => root,
            Self::Workspace(folder) => folder.ancestors().nth(2).unwrap_or(folder),
        }
    }
}

/// A workspace as it is on disk, with what its rules need from outside it.
#[derive(Debug)]
pub struct Loaded {
    pub workspace: Workspace,
    pub needs: RequiredInputs,
    pub external: ExternalInputs,
}

pub struct Root {
    /// The root as the client spells it, for the URIs of closed files.
    pub spelling: PathBuf,
    /// None until it is first loaded.
    pub shared: Option<Arc<Shared>>,
    pub workspaces: BTreeMap<PathBuf, Arc<Loaded>>,
    pub relatives: Arc<Relatives>,
    pub pauses: Pauses,
}

impl Root {
    pub fn new(root: &Path, spelling: PathBuf, pauses: Pauses) -> Self {
        Self {
            spelling,
            shared: None,
            workspaces: BTreeMap::new(),
            relatives: Relatives::new(root).into(),
            pauses,
        }
    }

    pub fn workspace_units(&self) -> impl Iterator<Item = Unit> {
        self.workspaces.keys().cloned().map(Unit::Workspace)
    }
}

#[derive(Default)]
pub struct Store {
    pub roots: BTreeMap<PathBuf, Root>,
    /// The client's workspace folders, as it spells them.
    pub folders: BTreeSet<PathBuf>,
}

impl Store {
    /// The shared files and, for a workspace, that workspace. None until both are loaded.
    pub fn get(&self, unit: &Unit) -> Option<(Arc<Shared>, Option<Arc<Loaded>>)> {
        let root = self.roots.get(unit.root())?;
        let loaded = match unit {
            Unit::Shared(_) => None,
            Unit::Workspace(folder) => Some(root.workspaces.get(folder)?.clone()),
        };
        Some((root.shared.clone()?, loaded))
    }
}
