//! The hook's notes of whose turn it is. There is one for each workspace in which an agent has
//! worked, in the user's cache folder.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::cache::{self, Cache};
use super::host_process::{HostProcess, HostStatus};
use crate::workspace::{Turn, TurnState, Turns};

const MAX_NOTES: usize = 1024;
const MAX_CONVERSATIONS_OF_NOTE: usize = 16;
/// For how many seconds a prompt counts where we cannot see whether its host still runs.
const MAX_UNSEEN_PROMPT_AGE: i64 = 24 * 60 * 60;

#[derive(Default, Serialize, Deserialize)]
struct Note {
    folder: PathBuf,
    conversations: BTreeMap<String, NotedTurn>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct NotedTurn {
    pub turn: Turn,
    pub host: Option<HostProcess>,
}

impl NotedTurn {
    /// The turn as it stands `now`, with what its host has not told the hook.
    fn up_to_date(&self, now: Timestamp) -> Turn {
        let mut turn = self.turn.clone();
        let host = self.host.as_ref();
        let is_prompt = matches!(turn.state, TurnState::Prompt(_));
        let is_in_turn = is_prompt || turn.state == TurnState::Working;
        if host.is_some_and(HostProcess::is_gone) {
            turn.state = if is_in_turn {
                TurnState::Abandoned
            } else {
                TurnState::Ended
            };
            return turn;
        }
        let host = host.filter(|_| is_in_turn);
        match host.and_then(|host| host.status_since(turn.noted_at)) {
            Some(HostStatus::Idle) => turn.state = TurnState::Ended,
            Some(HostStatus::Busy) if is_prompt => {
                turn.state = TurnState::Working;
                turn.seen_at = now.as_second();
            }
            _ => {}
        }
        let is_unseen = !self.host.as_ref().is_some_and(HostProcess::is_in_sight);
        if is_prompt && is_unseen && now.as_second() - turn.seen_at > MAX_UNSEEN_PROMPT_AGE {
            turn.state = TurnState::Ended;
        }
        turn
    }
}

pub struct TurnNotes {
    cache: Cache,
    /// Most workspaces have no note, and one listing tells that for them all.
    listing: OnceLock<HashSet<PathBuf>>,
}

impl TurnNotes {
    pub fn open() -> Option<Self> {
        let cache = Cache::new("turns", MAX_NOTES)?;
        let listing = OnceLock::new();
        Some(Self { cache, listing })
    }

    /// What is known of the workspace in `folder`. It sees no note that is first written after the
    /// first call.
    pub fn read(&self, folder: &Path, now: Timestamp) -> Turns {
        let mut turns = Turns::default();
        let listing = self
            .listing
            .get_or_init(|| HashSet::from_iter(self.cache.paths()));
        if listing.is_empty() || !listing.contains(&self.cache.path(folder)) {
            return turns;
        }
        let note: Note = self
            .cache
            .get(folder)
            .map(|it| it.value)
            .unwrap_or_default();
        for noted in note.conversations.values() {
            let turn = noted.up_to_date(now);
            let is_over = matches!(turn.state, TurnState::Ended | TurnState::Abandoned);
            turns.depend_on_a_host |= !is_over && noted.host.is_some();
            turns.all.push(turn);
        }
        turns
    }

    /// The folder of the notes, which is made so that it can be watched.
    pub fn make_folder(&self) -> Option<PathBuf> {
        self.cache.make_folder()
    }

    /// The workspace that the note at `path` is about. None if it is gone.
    pub fn workspace_of(path: &Path) -> Option<PathBuf> {
        Some(cache::read_entry::<Note>(path)?.value.folder)
    }

    /// Notes the `turn` of the conversation `session` for the workspace in `folder`.
    pub fn write(&self, folder: &Path, session: &str, turn: &NotedTurn) {
        self.cache.update(folder, |note: &mut Note| {
            note.folder = folder.into();
            note.conversations.insert(session.into(), turn.clone());
            if note.conversations.len() > MAX_CONVERSATIONS_OF_NOTE {
                let oldest = note.conversations.values().map(|it| it.turn.noted_at).min();
                note.conversations
                    .retain(|_, it| Some(it.turn.noted_at) != oldest);
            }
        });
    }

    pub fn tidy(&self) {
        self.cache.tidy();
    }
}
