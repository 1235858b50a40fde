//! Telling a new pause from one that the user has heard of.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use crate::lsp::summary::Summary;

/// The known pauses of one root.
pub struct PauseTracker {
    /// The workspaces that were there from the start. The pauses that they had then are no news.
    original_slugs: Option<Arc<BTreeSet<String>>>,
    known: HashMap<String, KnownPauses>,
}

#[derive(Default)]
struct KnownPauses {
    announced: BTreeSet<String>,
    broken: BTreeSet<String>,
}

/// The ids on which a workspace has newly paused.
#[derive(Default)]
pub struct NewPauses {
    pub open: Vec<String>,
    /// Those whose question is absent or has no valid status, perhaps only since it is not written
    /// yet.
    pub broken: Vec<String>,
}

impl PauseTracker {
    pub fn new(is_root_new: bool) -> Self {
        Self {
            original_slugs: is_root_new.then(Arc::default),
            known: HashMap::new(),
        }
    }

    /// Only the first call counts.
    pub fn note_slugs(&mut self, slugs: &Arc<BTreeSet<String>>) {
        self.original_slugs.get_or_insert_with(|| slugs.clone());
    }

    /// Notes the pauses of a workspace that was just read, and gives the new ones.
    pub fn update(&mut self, summary: &Summary) -> NewPauses {
        let slug = &summary.status.slug;
        let is_original = self
            .original_slugs
            .as_ref()
            .is_none_or(|slugs| slugs.contains(slug));
        let is_first_look = is_original && !self.known.contains_key(slug);
        let known = self.known.entry(slug.clone()).or_default();
        let (open, broken) = (&summary.status.paused_on, &summary.pauses.broken);

        // A file that is caught half-written must not make an old pause new again.
        if !summary.pauses.has_cursor {
            return NewPauses::default();
        }
        let still_open: BTreeSet<&String> = open.iter().collect();
        known
            .announced
            .retain(|id| still_open.contains(id) || broken.contains(id));

        let mut new = NewPauses {
            open: Vec::new(),
            broken: broken.difference(&known.broken).cloned().collect(),
        };
        known.broken.clone_from(broken);
        for id in open {
            if known.announced.insert(id.clone()) {
                new.open.push(id.clone());
            }
        }
        if is_first_look {
            NewPauses::default()
        } else {
            new
        }
    }

    /// The workspace is gone. If one of that name comes back, its pauses are news.
    pub fn forget(&mut self, slug: &str) {
        self.known.remove(slug);
        if let Some(slugs) = &mut self.original_slugs {
            Arc::make_mut(slugs).remove(slug);
        }
    }

    pub fn is_broken(&self, slug: &str, id: &str) -> bool {
        self.known
            .get(slug)
            .is_some_and(|known| known.broken.contains(id))
    }
}
