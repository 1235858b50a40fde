//! Whose turn it is in a conversation, as far as its host has told the hook.

use std::time::SystemTime;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TurnState {
    /// The agent has ended its turn, or the user has ended it.
    Ended,
    /// The host has gone in the middle of a turn, as when it was killed.
    Abandoned,
    /// The turn has ended, but a task in the background may start another.
    InBackground,
    Working,
    /// The host waits for a person. The text says for what.
    Prompt(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    pub state: TurnState,
    /// When the host last said so, in seconds, by the clock that `DEVRITES_NOW` pins.
    pub seen_at: i64,
    /// The same by the system's clock, by which files are dated.
    pub noted_at: SystemTime,
}

impl Turn {
    pub fn seen_time(&self) -> Option<Timestamp> {
        Timestamp::from_second(self.seen_at).ok()
    }
}

/// The turns of the conversations whose calls have changed one workspace.
#[derive(Clone, Debug, Default)]
pub struct Turns {
    pub all: Vec<Turn>,
    /// Whether one of them may change with no word from its host, which we can look at.
    pub depend_on_a_host: bool,
}
