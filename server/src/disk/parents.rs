//! Which workspaces of a root are continued by another.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::load::workspace_folders;
use super::read::read_document;
use crate::model::State;
use crate::model::artifact::STATE;
use crate::workspace::Parsed;
use crate::workspace::layout::{ARCHIVE, WORK};

/// The slugs that some workspace names as its `sequence_parent`.
#[derive(Debug)]
pub struct Parents {
    root: PathBuf,
    slugs: OnceLock<HashSet<String>>,
}

impl Parents {
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.into(),
            slugs: OnceLock::new(),
        }
    }

    /// The first call reads the `state.md` of every workspace.
    pub fn contains(&self, slug: &str) -> bool {
        let slugs = self.slugs.get_or_init(|| read_parents(&self.root));
        slugs.contains(slug)
    }
}

fn read_parents(root: &Path) -> HashSet<String> {
    let mut parents = HashSet::new();
    for area in [WORK, ARCHIVE] {
        for folder in workspace_folders(&root.join(area)) {
            if let Some(parent) = read_parent(&folder) {
                parents.insert(parent);
            }
        }
    }
    parents
}

fn read_parent(folder: &Path) -> Option<String> {
    let state = read_document(folder.join(STATE))?;
    let parent = Parsed::<State>::new(&state)?.model.sequence_parent()?;
    // A workspace that names itself is not continued, and the engine follows no links.
    if folder.ends_with(parent) || folder.is_symlink() {
        return None;
    }
    Some(parent.to_owned())
}
