//! Which workspaces of a root are continued by another.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::load::workspace_folders;
use crate::disk::file::read_document;
use crate::model::State;
use crate::model::artifact::STATE;
use crate::workspace::layout::{ARCHIVE, WORK};
use crate::workspace::{Document, Parsed};

/// The slugs that some workspace names as its `sequence_parent`. Each of the two folders is read
/// when it is first needed.
#[derive(Debug)]
pub struct Parents {
    root: PathBuf,
    named_in_work: OnceLock<HashSet<String>>,
    named_in_archive: OnceLock<HashSet<String>>,
}

impl Parents {
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.into(),
            named_in_work: OnceLock::new(),
            named_in_archive: OnceLock::new(),
        }
    }

    pub fn contains(&self, slug: &str) -> bool {
        for (area, slugs) in [
            (WORK, &self.named_in_work),
            (ARCHIVE, &self.named_in_archive),
        ] {
            let slugs = slugs.get_or_init(|| read_parents(&self.root.join(area)));
            if slugs.contains(slug) {
                return true;
            }
        }
        false
    }
}

fn read_parents(area: &Path) -> HashSet<String> {
    let mut parents = HashSet::new();
    for folder in workspace_folders(area) {
        if let Some(state) = read_document(folder.join(STATE)) {
            parents.extend(parent_named_in(&state));
        }
    }
    parents
}

fn parent_named_in(state: &Arc<Document>) -> Option<String> {
    let folder = state.path().parent()?;
    let parent = Parsed::<State>::new(state)?.model.sequence_parent()?;
    // A workspace that names itself is not continued, and the engine follows no links.
    if folder.ends_with(parent) || folder.is_symlink() {
        return None;
    }
    Some(parent.to_owned())
}
