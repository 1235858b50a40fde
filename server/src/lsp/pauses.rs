//! Telling a new pause from one that the user has heard of.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use lsp_types::MessageType;

use super::session::Session;
use super::store::Unit;
use crate::model::questions::Question;
use crate::text::excerpt;
use crate::workspace::{Shared, Workspace};

/// How long an agent may take between writing a pause and writing its question.
const TIME_TO_WRITE: Duration = Duration::from_secs(5);

/// The known pauses of one root.
#[derive(Default)]
pub struct Pauses {
    /// The workspaces that were there from the start. The pauses that they had then are no news.
    original: Option<Arc<BTreeSet<String>>>,
    known: HashMap<String, BTreeSet<String>>,
    known_broken: HashMap<String, BTreeSet<String>>,
}

/// The ids on which a workspace has newly paused.
#[derive(Default)]
pub struct News {
    pub open: Vec<String>,
    /// Those whose question is absent or has no valid status, perhaps only because it is not written yet.
    pub broken: Vec<String>,
}

impl Pauses {
    /// For a root that was made while the server ran, where every pause is news.
    pub fn in_new_root() -> Self {
        Self {
            original: Some(Arc::default()),
            ..Self::default()
        }
    }

    pub fn note_workspaces(&mut self, shared: &Shared) {
        self.original.get_or_insert_with(|| shared.slugs.clone());
    }

    /// What is new in `workspace`, as just read from the disk.
    pub fn news(&mut self, workspace: &Workspace) -> News {
        let was_there = self
            .original
            .as_ref()
            .is_none_or(|slugs| slugs.contains(&workspace.slug));
        let is_first_look = was_there && !self.known.contains_key(&workspace.slug);
        let known = self.known.entry(workspace.slug.clone()).or_default();
        let (Some(state), question_list) = (workspace.state(), workspace.question_list()) else {
            return News::default();
        };
        // A file that is caught half-written must not make an old pause new again.
        let is_over = |id: &str| {
            (!state.fields.is_empty() && !state.is_paused_on(id))
                || question_list.get(id).and_then(Question::outcome).is_some()
        };
        known.retain(|id| !is_over(id));
        let sound = question_list
            .sound_pauses(state.model)
            .map(|(pause, _)| pause.id);
        let open = sound
            .filter(|&id| known.insert(id.into()) && !is_first_look)
            .map(String::from)
            .collect();
        let broken: BTreeSet<String> = broken_pauses(workspace).map(String::from).collect();
        let before = self
            .known_broken
            .insert(workspace.slug.clone(), broken.clone())
            .unwrap_or_default();
        News {
            open,
            broken: broken
                .difference(&before)
                .filter(|_| !is_first_look)
                .cloned()
                .collect(),
        }
    }
}

fn broken_pauses(workspace: &Workspace) -> impl Iterator<Item = &str> {
    let ids = workspace
        .state()
        .into_iter()
        .flat_map(|state| state.model.distinct_pauses())
        .map(|pause| pause.id);
    ids.filter(|id| {
        workspace
            .question_list()
            .get(id)
            .and_then(Question::status)
            .is_none()
    })
}

/// Tells every kind of client that the agent is stuck on one of `ids`, unless the files mend themselves soon.
pub async fn warn_if_still_broken(
    session: Arc<Session>,
    unit: Unit,
    ids: Vec<String>,
) -> Option<()> {
    tokio::time::sleep(TIME_TO_WRITE).await;
    let loaded = session.loaded(&unit)?;
    let ids: BTreeSet<&str> = ids.iter().map(String::as_str).collect();
    let id = broken_pauses(&loaded.workspace).find(|id| ids.contains(id))?;
    let (slug, id) = (excerpt(&loaded.workspace.slug), excerpt(id));
    let message = format!(
        "{slug} has paused, but questions.md has no open question {id}; see its diagnostics"
    );
    session.tell(MessageType::WARNING, &message).await;
    Some(())
}
