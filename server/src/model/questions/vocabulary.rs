//! The tables of a question's fields, statuses and gates.

use crate::model::cursor_key::letters;

/// A known field of a block, or column of a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name {
    Status,
    Slice,
    Gate,
    Question,
    Options,
    Proposed,
    RaisedAt,
    AnsweredAt,
    Answer,
    Impact,
    Supersedes,
    Route,
    AnsweredBy,
}

const NAMES: [(Name, &str, &str); 13] = [
    (Name::Status, "status", "`open`, or for good `answered` or `dropped`."),
    (Name::Slice, "slice", "The slice that the question concerns, or `spec` or `plan`."),
    (Name::Gate, "gate", "How much the question holds up: all but `advisory` keep the workspace in its phase."),
    (Name::Question, "question", "What is asked, in one sentence."),
    (Name::Options, "options", "The possible answers, as indented and numbered lines."),
    (Name::Proposed, "proposed", "The answer that the agent suggests."),
    (Name::RaisedAt, "raised_at", "When the question was asked."),
    (Name::AnsweredAt, "answered_at", "When the question was answered or dropped."),
    (Name::Answer, "answer", "The answer, or why the question was dropped."),
    (Name::Impact, "impact", "The ids that the answer affects."),
    (Name::Supersedes, "supersedes", "The closed question that this one asks again."),
    (Name::Route, "route", "The specialist to whom an `escalating` question goes."),
    (Name::AnsweredBy, "answered_by", "Who gave the answer."),
];

impl Name {
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.iter().map(|&(name, ..)| name)
    }

    /// The field that `written` spells, in any letter case and with blanks for underscores.
    pub fn parse(written: &str) -> Option<Self> {
        if !written.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return None;
        }
        let exact = Self::all().find(|name| name.as_str() == written);
        exact.or_else(|| Self::all().find(|name| letters(name.as_str()).eq(letters(written))))
    }

    pub const fn as_str(self) -> &'static str {
        NAMES[self as usize].1
    }

    pub const fn meaning(self) -> &'static str {
        NAMES[self as usize].2
    }

    /// Whether the engine reads or writes this field. The others are for the agent alone.
    pub const fn is_read_by_engine(self) -> bool {
        matches!(self, Self::Status | Self::Gate | Self::AnsweredAt | Self::Answer)
    }
}

/// Where a question stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Open,
    Answered,
    Dropped,
}

impl Status {
    pub const ALL: [Self; 3] = [Self::Open, Self::Answered, Self::Dropped];

    pub fn parse(value: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|status| status.as_str().eq_ignore_ascii_case(value))
    }

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Answered => "answered",
            Self::Dropped => "dropped",
        }
    }
}

/// How much a question holds up, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gate {
    Advisory,
    Validating,
    Blocking,
    Escalating,
}

impl Gate {
    pub const ALL: [Self; 4] = [Self::Advisory, Self::Validating, Self::Blocking, Self::Escalating];

    pub fn parse(value: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|gate| gate.as_str().eq_ignore_ascii_case(value))
    }

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Advisory => "advisory",
            Self::Validating => "validating",
            Self::Blocking => "blocking",
            Self::Escalating => "escalating",
        }
    }
}
