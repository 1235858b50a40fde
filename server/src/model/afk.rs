//! `AFK`: the limits on unattended work, as flat YAML.

use super::questions::Gate;
use crate::markdown::{indent, unwrap_markup};
use crate::text::{is_digits, listed, strip_bom};

/// What a key's value must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AfkType {
    /// A whole number of at least this much.
    Integer(i64),
    Number,
    Gates,
    OneOf(&'static [&'static str]),
    Anything,
}

/// A key of `AFK`.
#[derive(Debug)]
pub struct AfkKey {
    pub name: &'static str,
    pub value: AfkType,
    pub meaning: &'static str,
}

pub const AFK_KEYS: [AfkKey; 13] = [
    AfkKey {
        name: "max_slices",
        value: AfkType::Integer(0),
        meaning: "How many slices of one workspace may be built unattended.",
    },
    AfkKey {
        name: "max_agents",
        value: AfkType::Number,
        meaning: "How many agents one run may start.",
    },
    AfkKey {
        name: "max_minutes",
        value: AfkType::Number,
        meaning: "How long one run may last.",
    },
    AfkKey {
        name: "max_review_queue",
        value: AfkType::Number,
        meaning: "How many questions and findings may wait for review.",
    },
    AfkKey {
        name: "max_tokens",
        value: AfkType::Number,
        meaning: "How many tokens a run may spend.",
    },
    AfkKey {
        name: "max_cost_usd",
        value: AfkType::Number,
        meaning: "How many US dollars a run may spend.",
    },
    AfkKey {
        name: "notify",
        value: AfkType::Anything,
        meaning: "A shell command that the agent runs when it pauses.",
    },
    AfkKey {
        name: "allow_gates",
        value: AfkType::Gates,
        meaning: "The gates of the questions that the agent may pass without a human.",
    },
    AfkKey {
        name: "continue_sequence",
        value: AfkType::OneOf(&["true", "false"]),
        meaning: "Whether the agent may open a follow-up workspace.",
    },
    AfkKey {
        name: "max_workspaces",
        value: AfkType::Integer(0),
        meaning: "How many workspaces one sequence may have.",
    },
    AfkKey {
        name: "max_parallel",
        value: AfkType::Integer(1),
        meaning: "How many slices may be built at once; 1 builds them in turn.",
    },
    AfkKey {
        name: "mode",
        value: AfkType::OneOf(&["autocomplete"]),
        meaning: "Set by the autocomplete skill while it runs.",
    },
    AfkKey {
        name: "expires_at",
        value: AfkType::Anything,
        meaning: "No longer read.",
    },
];

impl AfkKey {
    pub fn named(name: &str) -> Option<&'static Self> {
        AFK_KEYS
            .iter()
            .find(|key| key.name.eq_ignore_ascii_case(name))
    }
}

impl AfkType {
    /// What the type accepts, for a message.
    pub fn describe(self) -> String {
        match self {
            Self::Integer(min) => format!("a whole number, {min} or more"),
            Self::Number => "a number, 0 or more".into(),
            Self::Gates => format!(
                "a list in brackets of any of: {}",
                listed(Gate::ALL.map(Gate::as_str))
            ),
            Self::OneOf(words) => words.join(" or "),
            Self::Anything => "any text".into(),
        }
    }
}

/// One `key: value` line, with the indented lines under it.
#[derive(Debug)]
pub struct AfkSetting<'a> {
    pub key: &'a str,
    /// None if the line has no colon.
    pub value: Option<&'a str>,
    pub continuation: Vec<&'a str>,
}

impl<'a> AfkSetting<'a> {
    /// Every setting in `text`, without comments.
    pub fn parse_all(text: &'a str) -> Vec<Self> {
        let mut settings: Vec<Self> = Vec::new();
        let mut key_indent = 0;
        for line in strip_bom(text).split(['\n', '\r']).map(without_comment) {
            let content = line.trim();
            if matches!(content, "" | "---" | "...") {
                continue;
            }
            // YAML lets the items of a list, and its closing bracket, stand at the indent of their
            // key.
            let is_nested = indent(line) > key_indent || content.starts_with(['-', ']']);
            if is_nested
                && let Some(setting) = settings.last_mut()
                && setting.is_continued_by(content)
            {
                setting.continuation.push(content);
            } else {
                settings.push(Self::parse(content));
                key_indent = indent(line);
            }
        }
        settings
    }

    fn parse(content: &'a str) -> Self {
        let (key, value) = match content.split_once(':') {
            Some((key, value)) => (key.trim_end(), Some(value.trim())),
            None => (content, None),
        };
        Self {
            key,
            value,
            continuation: Vec::new(),
        }
    }

    /// Whether a nested line with this `content` is more of the value, and not a setting that was
    /// indented by mistake.
    fn is_continued_by(&self, content: &str) -> bool {
        let Some(value) = self.value else {
            return false;
        };
        // A script under `notify: |` may hold any line, even one that starts with a known key.
        if value.starts_with(['|', '>']) {
            return true;
        }
        if let Some((key, _)) = content.split_once(':')
            && AfkKey::named(key).is_some()
        {
            return false;
        }
        let is_free_text =
            AfkKey::named(self.key).is_some_and(|key| key.value == AfkType::Anything);
        is_free_text || value.is_empty() || value.starts_with('[')
    }

    /// The part of the value that is not of type `wanted`, if any.
    pub fn mismatch(&self, wanted: AfkType) -> Option<&'a str> {
        let value = self.value?;
        let fits = match wanted {
            AfkType::Integer(min) => {
                is_digits(value) && value.parse().is_ok_and(|number: i64| number >= min)
            }
            AfkType::Number => is_digits(&value.replacen('.', "", 1)),
            AfkType::OneOf(words) => words.iter().any(|word| word.eq_ignore_ascii_case(value)),
            AfkType::Gates => return self.mismatched_gate(value),
            AfkType::Anything => true,
        };
        if fits { None } else { Some(value) }
    }

    fn mismatched_gate(&self, value: &'a str) -> Option<&'a str> {
        let last_line = self.continuation.last().unwrap_or(&value);
        let is_flow_list = value.starts_with('[') && last_line.ends_with(']');
        let is_block_list = value.is_empty() && last_line.starts_with('-');
        if !is_flow_list && !is_block_list {
            return Some(value);
        }
        let mut lines = vec![value];
        for line in &self.continuation {
            lines.push(line.trim_start_matches('-'));
        }
        lines
            .into_iter()
            .flat_map(|line| line.split([',', '[', ']']))
            .map(str::trim)
            .find(|item| !item.is_empty() && Gate::parse(unwrap_markup(item)).is_none())
    }
}

/// `line` up to a `#` at its start or after a blank.
///
/// A `#` in quotes is cut off too. That does no harm: only free text has one, and it is never
/// checked.
fn without_comment(line: &str) -> &str {
    for (offset, _) in line.match_indices('#') {
        let before = &line[..offset];
        if before.is_empty() || before.ends_with([' ', '\t']) {
            return before;
        }
    }
    line
}
