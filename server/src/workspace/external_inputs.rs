//! What the rules know from the disk beyond a workspace's own text.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use super::Document;
use crate::model::IdSet;

/// The most predecessors that are followed.
pub const MAX_CHAIN_LENGTH: usize = 1000;

/// The answer to a workspace's [`RequiredInputs`](super::RequiredInputs). It is about saved files,
/// so an edit may have overtaken it.
#[derive(Clone, Debug, Default)]
pub struct ExternalInputs {
    pub lineage: Lineage,
    /// For a release, the manifest of each ancestor, where it can be read.
    pub inherited: Vec<Option<Arc<Document>>>,
    /// Whether a PATH is this very workspace.
    pub is_named: bool,
    /// Whether another workspace names this one as its parent. None if that made no difference.
    pub is_continued: Option<bool>,
    /// The recorded readiness digest, if it matches no recipe.
    pub stale_readiness: Option<String>,
    pub candidate: Candidate,
    /// What is wrong with the file of each note's subject and quote.
    pub lost_quotes: HashMap<(String, String), String>,
    /// The project files that were looked at.
    pub sources: BTreeSet<PathBuf>,
}

/// The project files that the manifest lists.
#[derive(Clone, Debug, Default)]
pub struct Candidate {
    /// None unless the manifest is valid and true.
    pub digest: Option<String>,
    /// How the disk differs from the manifest, by path.
    pub problems: HashMap<String, String>,
}

/// The predecessors of a workspace, its parent first.
#[derive(Clone, Debug, Default)]
pub struct Lineage {
    pub ancestors: Vec<Arc<Ancestor>>,
    pub end: ChainEnd,
}

impl Lineage {
    /// The ids that any of the predecessors defines.
    pub fn ids(&self) -> IdSet {
        let mut ids = IdSet::default();
        for ancestor in &self.ancestors {
            ids.merge(&ancestor.ids);
        }
        ids
    }
}

/// A workspace that some `sequence_parent` names.
#[derive(Debug)]
pub struct Ancestor {
    pub slug: String,
    pub folder: PathBuf,
    /// None if it cannot be read.
    pub state: Option<Arc<Document>>,
    pub is_in_work_and_archive: bool,
    /// The ids that its files define. A file that cannot be read may define any id of its families.
    pub ids: IdSet,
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
