//! Telling a new pause from one that the user has heard of.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use crate::model::questions::Question;
use crate::workspace::{Shared, Workspace};

/// The known pauses of one root.
#[derive(Default)]
pub struct Pauses {
    /// The workspaces that were there from the start. The pauses that they had then are no news.
    original: Option<Arc<BTreeSet<String>>>,
    known: HashMap<String, BTreeSet<String>>,
}

impl Pauses {
    /// For a root that was made while the server ran, where every pause is news.
    pub fn in_new_root() -> Self {
        Self { original: Some(Arc::default()), ..Self::default() }
    }

    pub fn note_workspaces(&mut self, shared: &Shared) {
        self.original.get_or_insert_with(|| shared.slugs.clone());
    }

    /// The open questions on which `workspace`, as just read from the disk, has newly paused.
    pub fn news(&mut self, workspace: &Workspace) -> Vec<String> {
        let was_there = self.original.as_ref().is_none_or(|slugs| slugs.contains(&workspace.slug));
        let is_first_look = was_there && !self.known.contains_key(&workspace.slug);
        let known = self.known.entry(workspace.slug.clone()).or_default();
        let (Some(state), roster) = (workspace.state(), workspace.roster()) else { return Vec::new() };
        // A file that is caught half-written must not make an old pause new again.
        let is_over = |id: &str| {
            (!state.fields.is_empty() && !state.is_paused_on(id))
                || roster.get(id).and_then(Question::outcome).is_some()
        };
        known.retain(|id| !is_over(id));
        let sound =
            state.pauses.iter().map(|pause| pause.id).filter(|id| roster.get(id).is_some_and(Question::is_open));
        sound.filter(|&id| known.insert(id.into()) && !is_first_look).map(String::from).collect()
    }
}
