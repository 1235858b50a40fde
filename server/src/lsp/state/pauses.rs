//! Telling a new pause or stop from one that the user has heard of.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use crate::lsp::summary::Summary;
use crate::project::AgentState;

/// The known pauses of one root.
pub struct PauseTracker {
    /// The workspaces that were there from the start. The pauses that they had then are no news.
    original_slugs: Option<Arc<BTreeSet<String>>>,
    known: HashMap<String, KnownPauses>,
    /// How many times a workspace has got stuck.
    stuck_count: u64,
}

#[derive(Default)]
struct KnownPauses {
    announced: BTreeSet<String>,
    lost_answers: BTreeSet<String>,
    is_stopped: bool,
    /// While it is stuck, the value that `stuck_count` had when that began.
    stuck_episode: Option<u64>,
}

/// What has happened to a workspace since it was last read.
#[derive(Default)]
pub struct Changes {
    /// The ids on which it has paused.
    pub new_pauses: Vec<String>,
    /// The ids whose answer it has lost.
    pub new_lost_answers: Vec<String>,
    pub has_stopped: bool,
    /// Set if it has got stuck. It tells this time from any later one.
    pub stuck_episode: Option<u64>,
}

impl PauseTracker {
    pub fn new(is_root_new: bool) -> Self {
        Self {
            original_slugs: is_root_new.then(Arc::default),
            known: HashMap::new(),
            stuck_count: 0,
        }
    }

    /// Only the first call counts.
    pub fn note_slugs(&mut self, slugs: &Arc<BTreeSet<String>>) {
        self.original_slugs.get_or_insert_with(|| slugs.clone());
    }

    /// Notes the state of a workspace that was just read, and gives what is new.
    pub fn update(&mut self, summary: &Summary) -> Changes {
        let slug = &summary.status.slug;
        let is_original = self
            .original_slugs
            .as_ref()
            .is_none_or(|slugs| slugs.contains(slug));
        let is_first_look = is_original && !self.known.contains_key(slug);
        let known = self.known.entry(slug.clone()).or_default();
        let mut changes = Changes::default();

        let state = summary.status.state;
        if state != Some(AgentState::Stuck) {
            known.stuck_episode = None;
            let is_stopped = state == Some(AgentState::Stopped);
            changes.has_stopped = is_stopped && !known.is_stopped;
            known.is_stopped = is_stopped;
        } else if known.stuck_episode.is_none() {
            self.stuck_count += 1;
            known.stuck_episode = Some(self.stuck_count);
            changes.stuck_episode = known.stuck_episode;
        }

        // A file that is caught half-written must not make an old pause new again.
        if summary.pauses.has_cursor {
            let open = &summary.status.paused_on;
            let still_open: BTreeSet<&String> = open.iter().collect();
            known
                .announced
                .retain(|id| still_open.contains(id) || summary.pauses.broken.contains(id));
            for id in open {
                if known.announced.insert(id.clone()) {
                    changes.new_pauses.push(id.clone());
                }
            }
        }
        let lost = summary.status.lost_answers.iter();
        let lost: BTreeSet<String> = lost.map(|answer| answer.id.clone()).collect();
        changes.new_lost_answers = lost.difference(&known.lost_answers).cloned().collect();
        // One cause is announced once: as a lost answer, and not as a pause or as being stuck.
        changes.new_pauses.retain(|id| !lost.contains(id));
        if !changes.new_lost_answers.is_empty() {
            changes.stuck_episode = None;
        }
        known.lost_answers = lost;
        if is_first_look {
            Changes::default()
        } else {
            changes
        }
    }

    /// The workspace is gone. If one of that name comes back, its pauses are news.
    pub fn forget(&mut self, slug: &str) {
        self.known.remove(slug);
        if let Some(slugs) = &mut self.original_slugs {
            Arc::make_mut(slugs).remove(slug);
        }
    }

    /// Whether the workspace has been stuck all the time since `episode` began.
    pub fn is_stuck(&self, slug: &str, episode: u64) -> bool {
        let known = self.known.get(slug);
        known.is_some_and(|known| known.stuck_episode == Some(episode))
    }
}
