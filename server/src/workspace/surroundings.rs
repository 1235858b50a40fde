//! What the rules need to know from outside a workspace.
//!
//! A workspace states its [`Needs`], the disk layer meets them, and the rules stay pure.

use std::sync::Arc;

use super::{Document, Workspace};

/// The most predecessors that are followed.
pub const LONGEST_CHAIN: usize = 1000;

/// What must be fetched for one workspace. While it stays the same, typing reads nothing from the disk.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    pub slug: String,
    pub parent: Option<String>,
}

impl Needs {
    pub fn looks_at_relatives(&self) -> bool {
        self.parent.is_some()
    }

    pub fn of(_: &super::Shared, workspace: &Workspace) -> Self {
        let parent = workspace.state().and_then(|state| state.sequence_parent().map(String::from));
        Self { slug: workspace.slug.clone(), parent }
    }
}

/// The answer to a workspace's [`Needs`].
#[derive(Clone, Debug, Default)]
pub struct Surroundings {
    pub lineage: Lineage,
    pub sources: std::collections::BTreeSet<std::path::PathBuf>,
}

/// The predecessors of a workspace, its parent first.
#[derive(Clone, Debug, Default)]
pub struct Lineage {
    pub ancestors: Vec<Arc<Ancestor>>,
    pub end: ChainEnd,
}

/// A workspace that some `sequence_parent` names.
#[derive(Debug)]
pub struct Ancestor {
    pub slug: String,
    /// None if it cannot be read.
    pub state: Option<Arc<Document>>,
    pub is_in_work_and_archive: bool,
}

/// Why a chain of parents goes no further.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum ChainEnd {
    /// The last workspace has no parent.
    #[default]
    First,
    /// No workspace has this slug.
    Missing(String),
    /// This slug has come up before.
    Cycle(String),
    TooLong,
}
