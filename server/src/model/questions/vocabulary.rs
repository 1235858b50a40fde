//! The tables of a question's fields, statuses and gates.

use crate::model::cursor_key::is_same_key;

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

impl Name {
    pub const ALL: [Self; 13] = [
        Self::Status,
        Self::Slice,
        Self::Gate,
        Self::Question,
        Self::Options,
        Self::Proposed,
        Self::RaisedAt,
        Self::AnsweredAt,
        Self::Answer,
        Self::Impact,
        Self::Supersedes,
        Self::Route,
        Self::AnsweredBy,
    ];

    /// The field that `written` spells, in any letter case and with blanks for underscores.
    pub fn parse(written: &str) -> Option<Self> {
        if let Some(name) = Self::from_exact(written) {
            return Some(name);
        }
        if !written.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return None;
        }
        Self::ALL
            .into_iter()
            .find(|name| is_same_key(name.as_str(), written))
    }

    /// The field whose key is exactly `key`.
    pub(super) fn from_exact(key: &str) -> Option<Self> {
        Self::at_start(key).filter(|name| name.as_str().len() == key.len())
    }

    /// The field with the longest key that `text` starts with.
    pub(super) fn at_start(text: &str) -> Option<Self> {
        // This runs on every line, so the first letter picks the few keys that are compared.
        let name = match text.as_bytes().first()? {
            b'a' if text.starts_with("answered_at") => Self::AnsweredAt,
            b'a' if text.starts_with("answered_by") => Self::AnsweredBy,
            b'a' if text.starts_with("answer") => Self::Answer,
            b'g' if text.starts_with("gate") => Self::Gate,
            b'i' if text.starts_with("impact") => Self::Impact,
            b'o' if text.starts_with("options") => Self::Options,
            b'p' if text.starts_with("proposed") => Self::Proposed,
            b'q' if text.starts_with("question") => Self::Question,
            b'r' if text.starts_with("raised_at") => Self::RaisedAt,
            b'r' if text.starts_with("route") => Self::Route,
            b's' if text.starts_with("status") => Self::Status,
            b's' if text.starts_with("slice") => Self::Slice,
            b's' if text.starts_with("supersedes") => Self::Supersedes,
            _ => return None,
        };
        Some(name)
    }

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Status => "status",
            Self::Slice => "slice",
            Self::Gate => "gate",
            Self::Question => "question",
            Self::Options => "options",
            Self::Proposed => "proposed",
            Self::RaisedAt => "raised_at",
            Self::AnsweredAt => "answered_at",
            Self::Answer => "answer",
            Self::Impact => "impact",
            Self::Supersedes => "supersedes",
            Self::Route => "route",
            Self::AnsweredBy => "answered_by",
        }
    }

    pub const fn meaning(self) -> &'static str {
        match self {
            Self::Status => "`open`, or for good `answered` or `dropped`.",
            Self::Slice => "The slice that the question concerns, or `spec` or `plan`.",
            Self::Gate => {
                "How much the question holds up: all but `advisory` keep the workspace in its phase."
            }
            Self::Question => "What is asked, in one sentence.",
            Self::Options => "The possible answers, as indented and numbered lines.",
            Self::Proposed => "The answer that the agent suggests.",
            Self::RaisedAt => "When the question was asked.",
            Self::AnsweredAt => "When the question was answered or dropped.",
            Self::Answer => "The answer, or why the question was dropped.",
            Self::Impact => "The ids that the answer affects.",
            Self::Supersedes => "The closed question that this one asks again.",
            Self::Route => "The specialist to whom an `escalating` question goes.",
            Self::AnsweredBy => "Who gave the answer. Only `human` counts as a person's decision.",
        }
    }

    /// Whether the engine reads or writes this field. The others are for the agent alone.
    pub const fn is_read_by_engine(self) -> bool {
        matches!(
            self,
            Self::Status | Self::Gate | Self::AnsweredAt | Self::Answer
        )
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
        Self::ALL
            .into_iter()
            .find(|status| status.as_str().eq_ignore_ascii_case(value))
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
    pub const ALL: [Self; 4] = [
        Self::Advisory,
        Self::Validating,
        Self::Blocking,
        Self::Escalating,
    ];

    pub fn parse(value: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|gate| gate.as_str().eq_ignore_ascii_case(value))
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

/// What templates and agents write where there is no answer yet.
const PLACEHOLDERS: [&str; 10] = [
    "-", "–", "—", "|", "\"\"", "none", "n/a", "null", "pending", "tbd",
];

/// Whether `text`, which is trimmed, decides nothing: it is blank, `<answer>`, `TBD`, `(Pending)`
/// or the like.
pub fn is_placeholder(text: &str) -> bool {
    if let Some(inside) = enclosed(text, '<', '>') {
        // `<b>Yes</b>` and `<https://example.com>` are answers.
        return !inside.contains(['<', '>']) && !inside.contains("://");
    }
    let word = enclosed(text, '(', ')').unwrap_or(text);
    text.is_empty()
        || PLACEHOLDERS
            .iter()
            .any(|placeholder| placeholder.eq_ignore_ascii_case(word))
}

fn enclosed(text: &str, opener: char, closer: char) -> Option<&str> {
    text.strip_prefix(opener)?.strip_suffix(closer)
}

#[cfg(test)]
mod tests {
    use super::Name;

    #[test]
    fn each_name_is_found_by_its_exact_key() {
        for name in Name::ALL {
            assert_eq!(Name::from_exact(name.as_str()), Some(name));
        }
    }
}
