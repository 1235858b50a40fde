//! The kinds of things that need a person, and the states that they are grouped in.

use serde::{Serialize, Serializer};

/// The most pressing one comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum AgentState {
    /// The agent cannot go on without an answer.
    Waiting,
    /// The files cannot be read or contradict each other, so the agent cannot go on soundly.
    Stuck,
    /// Something has gone wrong or run out, and the agent will not go on by itself.
    Stopped,
    /// The agent has ended its turn, and goes on when it is given a command.
    Idle,
    /// A question is open, and the agent works on.
    Open,
}

impl AgentState {
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Stuck => "stuck",
            Self::Stopped => "stopped",
            Self::Idle => "idle",
            Self::Open => "open",
        }
    }

    /// Whether the agent is not getting on. Only then is it counted in a prompt.
    pub const fn is_held_up(self) -> bool {
        !matches!(self, Self::Open)
    }
}

/// Why it is a person's turn, in the order of the inbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AttentionKind {
    Pause,
    SignOff,
    Prompt,
    Drift,
    Blocked,
    ChangedAnswer,
    NoGo,
    Push,
    AbandonedGate,
    Budget,
    Ship,
    ApprovePlan,
    Built,
    Answered,
    TurnEnded,
    Silent,
    OpenQuestion,
}

impl AttentionKind {
    pub const fn state(self) -> AgentState {
        match self {
            Self::Pause | Self::SignOff | Self::Prompt => AgentState::Waiting,
            Self::Drift => AgentState::Stuck,
            Self::Blocked
            | Self::ChangedAnswer
            | Self::NoGo
            | Self::Push
            | Self::AbandonedGate
            | Self::Budget => AgentState::Stopped,
            Self::Ship
            | Self::ApprovePlan
            | Self::Built
            | Self::Answered
            | Self::TurnEnded
            | Self::Silent => AgentState::Idle,
            Self::OpenQuestion => AgentState::Open,
        }
    }

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Pause | Self::OpenQuestion => "question",
            Self::SignOff => "sign-off",
            Self::Prompt => "prompt",
            Self::Drift => "drift",
            Self::Blocked => "blocked",
            Self::ChangedAnswer => "changed-answer",
            Self::NoGo => "no-go",
            Self::Push => "push",
            Self::AbandonedGate => "abandoned-gate",
            Self::Budget => "budget",
            Self::Ship => "ship",
            Self::ApprovePlan => "approve-plan",
            Self::Built => "built",
            Self::Answered => "answered",
            Self::TurnEnded => "turn-ended",
            Self::Silent => "silent",
        }
    }

    /// Whether the text of the files alone says so, and not also a clock or the hook.
    pub const fn is_in_files(self) -> bool {
        match self {
            Self::Pause
            | Self::SignOff
            | Self::Drift
            | Self::Blocked
            | Self::ChangedAnswer
            | Self::NoGo
            | Self::Push
            | Self::AbandonedGate
            | Self::Budget
            | Self::Ship
            | Self::ApprovePlan
            | Self::Built
            | Self::OpenQuestion => true,
            Self::Prompt | Self::Answered | Self::TurnEnded | Self::Silent => false,
        }
    }

    /// A word or three for a row of a list. `idle` alone would not say what there is to do.
    pub const fn label(self) -> &'static str {
        match self {
            Self::SignOff => "to sign off",
            Self::Ship => "ready to ship",
            Self::ApprovePlan => "plan to approve",
            Self::Built => "built",
            Self::Answered => "to restart",
            Self::Silent => "silent",
            _ => self.state().as_str(),
        }
    }

    /// What follows a workspace's name in a notice.
    pub const fn predicate(self) -> &'static str {
        match self {
            Self::Pause => "waits for you",
            Self::SignOff => "waits for your sign-off",
            Self::Prompt => "waits at a prompt",
            Self::Drift => "is stuck",
            Self::Blocked | Self::NoGo | Self::Push | Self::AbandonedGate | Self::Budget => {
                "is stopped"
            }
            Self::ChangedAnswer => "has yet to act on your answer",
            Self::Ship => "is ready to ship",
            Self::ApprovePlan => "has a plan for you to approve",
            Self::Built => "is built",
            Self::Answered => "waits to be restarted",
            Self::TurnEnded => "waits for a command",
            Self::Silent => "has gone silent",
            Self::OpenQuestion => "has a question",
        }
    }
}

impl Serialize for AttentionKind {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self.as_str())
    }
}
