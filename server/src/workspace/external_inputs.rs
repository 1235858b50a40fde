//! What the rules know from the disk beyond a workspace's own text.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::readiness::Recipe;
use super::{Document, Parsed, SourceCheck};
use crate::model::IdSet;
use crate::model::ids::Id;
use crate::model::manifest::Manifest;
use crate::text::Span;

/// The most ancestors that are followed.
pub const MAX_CHAIN_LENGTH: usize = 1000;

/// The answer to a workspace's [`RequiredInputs`](super::RequiredInputs).
///
/// It describes saved files, so an unsaved edit may have made it out of date.
#[derive(Clone, Debug, Default)]
pub struct ExternalInputs {
    pub lineage: Lineage,
    /// For a release, what its ancestors touched, the parent first. Each path is listed only under
    /// the nearest ancestor that has it, and a valid manifest with no path left is omitted.
    pub inherited: Arc<[AncestorManifest]>,
    /// Whether the user named this very workspace on the command line.
    pub is_named: bool,
    /// Whether another workspace names this one as its parent. None if that made no difference.
    pub is_continued: Option<bool>,
    /// The recorded readiness digest that was compared with the files.
    pub compared_readiness: Option<String>,
    /// The recipe by which it matches them.
    pub readiness_recipe: Option<Recipe>,
    /// The workspaces that the review binds, by slug. None if there is no such workspace.
    pub predecessors: HashMap<String, Option<Arc<Predecessor>>>,
    pub sources: Arc<SourceCheck>,
}

/// A workspace on whose plan another builds.
#[derive(Debug)]
pub struct Predecessor {
    /// Its readiness digest as its files are now, by each recipe.
    pub digests: Vec<String>,
    /// The first workspace of its sequence. None if the chain of parents is broken.
    pub first_of_sequence: Option<String>,
    /// The `principles.md` that went into the digests.
    pub principles: Option<Arc<Document>>,
}

/// The ancestors of a workspace: its parent, that one's parent, and so on.
///
/// This is a linked list, so that a workspace's lineage is its parent's plus one link. The
/// workspaces of a sequence share their links, and only [`Self::ancestors`] walks them.
#[derive(Clone, Debug, Default)]
pub struct Lineage {
    nearest: Option<Arc<Link>>,
    oldest: Option<Arc<Ancestor>>,
    depth: usize,
    /// The ids that any of the ancestors defines.
    ids: Arc<IdSet>,
    end: ChainEnd,
}

#[derive(Debug)]
struct Link {
    ancestor: Arc<Ancestor>,
    older: Option<Arc<Link>>,
}

impl Lineage {
    /// A lineage with no ancestors yet.
    pub fn ending_in(end: ChainEnd) -> Self {
        Self {
            end,
            ..Self::default()
        }
    }

    /// Puts `parent` in front of the other ancestors.
    pub fn push_parent(&mut self, parent: Arc<Ancestor>) {
        Arc::make_mut(&mut self.ids).merge(&parent.ids);
        self.depth += 1;
        if self.oldest.is_none() {
            self.oldest = Some(parent.clone());
        }
        self.nearest = Some(Arc::new(Link {
            ancestor: parent,
            older: self.nearest.take(),
        }));
    }

    /// The parent first.
    pub fn ancestors(&self) -> impl Iterator<Item = &Arc<Ancestor>> {
        std::iter::successors(self.nearest.as_deref(), |link| link.older.as_deref())
            .map(|link| &link.ancestor)
    }

    pub fn parent(&self) -> Option<&Ancestor> {
        Some(&self.nearest.as_ref()?.ancestor)
    }

    pub fn oldest(&self) -> Option<&Ancestor> {
        self.oldest.as_deref()
    }

    /// The slug of the sequence's first workspace, for the workspace `own_slug` that has this
    /// lineage. None if the chain is broken.
    pub fn first_of_sequence<'a>(&'a self, own_slug: &'a str) -> Option<&'a str> {
        if self.end != ChainEnd::First {
            return None;
        }
        Some(self.oldest().map_or(own_slug, |oldest| &oldest.slug))
    }

    /// The number of ancestors.
    pub fn depth(&self) -> usize {
        self.depth
    }

    pub fn end(&self) -> &ChainEnd {
        &self.end
    }

    /// Whether any of the ancestors defines `id`.
    pub fn defines(&self, id: Id) -> bool {
        self.ids.contains(id)
    }

    /// Whether the chain was followed to its end. Where a cycle or an overlong chain is cut off
    /// depends on the workspace that asks, so what is learnt from one holds for no other.
    pub fn is_complete(&self) -> bool {
        matches!(self.end, ChainEnd::First | ChainEnd::Missing(_))
    }
}

/// A workspace that some `sequence_parent` names.
#[derive(Debug)]
pub struct Ancestor {
    pub slug: String,
    pub folder: PathBuf,
    /// None if it cannot be read. Its parent is then unknown, so it is the oldest ancestor.
    pub state: Option<Arc<Document>>,
    pub is_in_work_and_archive: bool,
    /// The ids that its files define. A file that cannot be read may define any id of its families.
    pub ids: IdSet,
}

/// Why a chain of parents goes no further.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum ChainEnd {
    /// The oldest workspace has no parent.
    #[default]
    First,
    /// No workspace has this slug.
    Missing(String),
    /// This slug has come up before.
    Cycle(String),
    TooLong,
}

/// An ancestor's `touched-files.md`.
#[derive(Clone, Debug)]
pub struct AncestorManifest {
    pub ancestor: Arc<Ancestor>,
    /// None if it is absent or cannot be read.
    pub document: Option<Arc<Document>>,
    /// Where its paths stand in `document`. None unless the manifest is valid.
    pub path_spans: Option<Vec<Span>>,
}

impl AncestorManifest {
    pub fn new(ancestor: Arc<Ancestor>, document: Option<Arc<Document>>) -> Self {
        Self {
            ancestor,
            path_spans: document.as_ref().and_then(valid_path_spans),
            document,
        }
    }

    pub fn is_valid(&self) -> bool {
        self.path_spans.is_some()
    }

    /// The paths, as slices of `document`.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let text = self.document.as_deref().map_or("", Document::text);
        let spans = self.path_spans.as_deref().unwrap_or_default();
        spans.iter().map(|span| span.slice(text))
    }
}

fn valid_path_spans(document: &Arc<Document>) -> Option<Vec<Span>> {
    let rows = Parsed::<Manifest>::new(document)?.model.valid_rows()?;
    Some(rows.iter().map(|row| document.span(row.path)).collect())
}
