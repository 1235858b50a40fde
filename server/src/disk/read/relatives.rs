//! What a workspace needs to know about the other workspaces of its sequence.
//!
//! Each workspace of a sequence asks about all those before it. So everything that is read or
//! worked out here is cached, and the threads of a check share the caches. No guard of a map is
//! held across another call to a map, which could deadlock.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use dashmap::DashMap;

use super::inherited::{ManifestCache, SHARDS};
use super::load::load_workspace;
use super::parents::Parents;
use crate::disk::file::read_text;
use crate::markdown::Scan;
use crate::model::artifact::{STATE, is_slug};
use crate::model::definition::Index;
use crate::model::ids::Family;
use crate::model::{IdSet, State};
use crate::workspace::layout::{ARCHIVE, WORK};
use crate::workspace::readiness::{self, Recipe};
use crate::workspace::{
    Ancestor, AncestorManifest, ChainEnd, Document, Lineage, MAX_CHAIN_LENGTH, Parsed, Predecessor,
};

/// Filled by the first thread that asks for a slug. It holds None if there is no such workspace.
type AncestorSlot = Arc<OnceLock<Option<Arc<Ancestor>>>>;

/// The sequences of one root. It never notices a change on disk: make a new one after that.
#[derive(Debug)]
pub struct Relatives {
    root: PathBuf,
    ancestors: DashMap<String, AncestorSlot>,
    /// For each slug, the complete lineage that has that workspace as the parent.
    lineages: DashMap<String, Lineage>,
    manifests: ManifestCache,
    predecessors: DashMap<String, Arc<Predecessor>>,
    parents: Parents,
}

impl Relatives {
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.into(),
            ancestors: DashMap::with_shard_amount(SHARDS),
            lineages: DashMap::with_shard_amount(SHARDS),
            manifests: ManifestCache::new(),
            predecessors: DashMap::with_shard_amount(SHARDS),
            parents: Parents::new(root),
        }
    }

    /// Whether some other workspace names `slug` as its parent.
    pub fn is_continued(&self, slug: &str) -> bool {
        self.parents.contains(slug)
    }

    /// What a release with this `lineage` must list.
    pub fn inherited_manifests(&self, lineage: &Lineage) -> Arc<[AncestorManifest]> {
        self.manifests.inherited(lineage)
    }

    /// The workspace called `slug`, with its digests for these `principles`.
    pub fn predecessor(
        &self,
        slug: &str,
        principles: Option<&Arc<Document>>,
    ) -> Option<Arc<Predecessor>> {
        let known = self.predecessors.get(slug).map(|known| known.clone());
        if let Some(known) = known
            && known.principles.as_ref() == principles
        {
            return Some(known);
        }
        let found = self.ancestor(slug)?;
        let workspace = load_workspace(&found.folder);
        let digest = |recipe| readiness::digest(recipe, &workspace, principles.map(Arc::as_ref));
        let lineage = self.lineage(slug, parent_slug(&found).as_deref());
        let predecessor = Arc::new(Predecessor {
            digests: Recipe::ALL.map(digest).into(),
            first_of_sequence: lineage.first_of_sequence(slug).map(String::from),
            principles: principles.cloned(),
        });
        self.predecessors.insert(slug.into(), predecessor.clone());
        Some(predecessor)
    }

    /// The ancestors of the workspace `own_slug`, whose `state.md` names `parent`.
    pub fn lineage(&self, own_slug: &str, parent: Option<&str>) -> Lineage {
        // Go up until the chain ends, or until the rest of it is already known.
        let mut visited: Vec<Arc<Ancestor>> = Vec::new();
        let mut seen_slugs = HashSet::from([own_slug.to_owned()]);
        let mut next = parent.map(String::from);
        let mut lineage = loop {
            let Some(slug) = next else {
                break Lineage::ending_in(ChainEnd::First);
            };
            if !seen_slugs.insert(slug.clone()) {
                break Lineage::ending_in(ChainEnd::Cycle(slug));
            }
            if visited.len() == MAX_CHAIN_LENGTH {
                break Lineage::ending_in(ChainEnd::TooLong);
            }
            if let Some(known) = self.cached_lineage(&slug)
                && visited.len() + known.depth() < MAX_CHAIN_LENGTH
                && !self.may_lead_to(&known, own_slug)
            {
                break known;
            }
            let Some(ancestor) = self.ancestor(&slug) else {
                break Lineage::ending_in(ChainEnd::Missing(slug));
            };
            next = parent_slug(&ancestor);
            visited.push(ancestor);
        };

        // Come back down, and leave each step for the workspaces that will ask for it.
        for ancestor in visited.into_iter().rev() {
            let slug = ancestor.slug.clone();
            lineage.push_parent(ancestor);
            if lineage.is_complete() {
                self.lineages.insert(slug, lineage.clone());
            }
        }
        lineage
    }

    fn cached_lineage(&self, slug: &str) -> Option<Lineage> {
        self.lineages.get(slug).map(|lineage| lineage.clone())
    }

    /// Whether the cached `lineage` may pass through `slug`, which would be a cycle for a workspace
    /// of that name. That happens when `archive/a` names a parent that comes after `work/a`.
    ///
    /// A lineage is cached after those of all its ancestors, and is deeper than they are. So this
    /// needs no walk.
    fn may_lead_to(&self, lineage: &Lineage, slug: &str) -> bool {
        if matches!(lineage.end(), ChainEnd::Missing(missing) if missing == slug) {
            return true;
        }
        self.cached_lineage(slug)
            .is_some_and(|from_slug| from_slug.depth() < lineage.depth())
    }

    fn ancestor(&self, slug: &str) -> Option<Arc<Ancestor>> {
        // The slot is cloned out of the map, so that no part of the map is locked during the read.
        let slot = self.ancestors.entry(slug.to_owned()).or_default().clone();
        slot.get_or_init(|| read_ancestor(&self.root, slug).map(Arc::new))
            .clone()
    }
}

/// The workspace called `slug`: the one in `work/`, else the one in `archive/`.
fn read_ancestor(root: &Path, slug: &str) -> Option<Ancestor> {
    if !is_slug(slug) {
        return None;
    }
    let in_work = read_ancestor_in(root.join(WORK).join(slug), slug);
    let in_archive = read_ancestor_in(root.join(ARCHIVE).join(slug), slug);
    let Some(mut ancestor) = in_work else {
        return in_archive;
    };
    ancestor.is_in_work_and_archive = in_archive.is_some();
    Some(ancestor)
}

/// None if `folder` is a link or has no `state.md`.
fn read_ancestor_in(folder: PathBuf, slug: &str) -> Option<Ancestor> {
    if folder.is_symlink() {
        return None;
    }
    let path = folder.join(STATE);
    let state = read_text(&path)?.ok().map(|text| Document::new(path, text));
    Some(Ancestor {
        slug: slug.to_owned(),
        ids: read_ids(&folder),
        folder,
        state,
        is_in_work_and_archive: false,
    })
}

/// The ids that the workspace in `folder` defines. Its texts are dropped, so that a long sequence
/// takes little memory.
fn read_ids(folder: &Path) -> IdSet {
    let mut ids = IdSet::default();
    for name in files_that_define_ids() {
        match read_text(&folder.join(name)) {
            None => {}
            Some(Ok(text)) => {
                for definition in Index::new(name, &Scan::new(&text)).definitions {
                    ids.insert(definition.id);
                }
            }
            Some(Err(_)) => {
                for family in Family::all().filter(|family| family.owners().contains(&name)) {
                    ids.insert_family(family);
                }
            }
        }
    }
    ids
}

fn files_that_define_ids() -> Vec<&'static str> {
    let mut names = Vec::new();
    for family in Family::all() {
        // No rule asks whether a question or a test is defined.
        if !matches!(family, Family::Question | Family::Test) {
            names.extend_from_slice(family.owners());
        }
    }
    names.sort_unstable();
    names.dedup();
    names
}

fn parent_slug(ancestor: &Ancestor) -> Option<String> {
    let state = Parsed::<State>::new(ancestor.state.as_ref()?)?;
    state.sequence_parent().map(String::from)
}
