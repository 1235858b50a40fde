//! `AFK`: the limits on unattended work, as flat YAML.

use super::questions::Gate;
use super::state::is_digits;
use crate::markdown::{indent, unwrap_markup};
use crate::text::{listed, strip_bom};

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

const fn key(name: &'static str, value: AfkType, meaning: &'static str) -> AfkKey {
    AfkKey {
        name,
        value,
        meaning,
    }
}

pub const AFK_KEYS: [AfkKey; 13] = [
    key(
        "max_slices",
        AfkType::Integer(0),
        "How many slices of one workspace may be built unattended.",
    ),
    key(
        "max_agents",
        AfkType::Number,
        "How many agents one run may start.",
    ),
    key("max_minutes", AfkType::Number, "How long one run may last."),
    key(
        "max_review_queue",
        AfkType::Number,
        "How many questions and findings may wait for review.",
    ),
    key(
        "max_tokens",
        AfkType::Number,
        "How many tokens a run may spend.",
    ),
    key(
        "max_cost_usd",
        AfkType::Number,
        "How many US dollars a run may spend.",
    ),
    key(
        "notify",
        AfkType::Anything,
        "A shell command that the agent runs when it pauses.",
    ),
    key(
        "allow_gates",
        AfkType::Gates,
        "The gates of the questions that the agent may pass without a human.",
    ),
    key(
        "continue_sequence",
        AfkType::OneOf(&["true", "false"]),
        "Whether the agent may open a follow-up workspace.",
    ),
    key(
        "max_workspaces",
        AfkType::Integer(0),
        "How many workspaces one sequence may have.",
    ),
    key(
        "max_parallel",
        AfkType::Integer(1),
        "How many slices may be built at once; 1 builds them in turn.",
    ),
    key(
        "mode",
        AfkType::OneOf(&["autocomplete"]),
        "Set by the autocomplete skill while it runs.",
    ),
    key("expires_at", AfkType::Anything, "No longer read."),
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
            Self::Integer(least) => format!("a whole number, {least} or more"),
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
        let mut open_indent = None;
        for line in strip_bom(text).split(['\n', '\r']).map(without_comment) {
            let content = line.trim();
            if matches!(content, "" | "---" | "...") {
                continue;
            }
            let continues = |setting: &&mut Self| {
                let is_nested = open_indent.is_some_and(|open| indent(line) > open)
                    || content.starts_with(['-', ']']);
                let is_free_text =
                    AfkKey::named(setting.key).is_some_and(|key| key.value == AfkType::Anything);
                let is_open = |value: &str| {
                    is_free_text || value.is_empty() || value.starts_with(['|', '>', '['])
                };
                is_nested && setting.value.is_some_and(is_open)
            };
            let starts_known_key = content
                .split_once(':')
                .is_some_and(|(key, _)| AfkKey::named(key).is_some());
            let is_script = |setting: &Self| {
                setting
                    .value
                    .is_some_and(|value| value.starts_with(['|', '>']))
            };
            match settings
                .last_mut()
                .filter(continues)
                .filter(|setting| !starts_known_key || is_script(setting))
            {
                Some(setting) => setting.continuation.push(content),
                None => {
                    let (key, value) = content
                        .split_once(':')
                        .map_or((content, None), |(k, v)| (k, Some(v.trim())));
                    open_indent = Some(indent(line));
                    settings.push(Self {
                        key: key.trim_end(),
                        value,
                        continuation: Vec::new(),
                    });
                }
            }
        }
        settings
    }

    /// The part of the value that is not of type `wanted`, if any.
    pub fn mismatch(&self, wanted: AfkType) -> Option<&'a str> {
        let value = self.value?;
        let fits = match wanted {
            AfkType::Integer(least) => {
                is_digits(value) && value.parse().is_ok_and(|number: i64| number >= least)
            }
            AfkType::Number => is_digits(&value.replacen('.', "", 1)),
            AfkType::OneOf(words) => words.iter().any(|word| word.eq_ignore_ascii_case(value)),
            AfkType::Gates => return self.mismatched_gate(value),
            AfkType::Anything => true,
        };
        (!fits).then_some(value)
    }

    fn mismatched_gate(&self, value: &'a str) -> Option<&'a str> {
        let last = self.continuation.last().unwrap_or(&value);
        let is_flow_list = value.starts_with('[') && last.ends_with(']');
        let is_block_list = value.is_empty() && last.starts_with('-');
        if !is_flow_list && !is_block_list {
            return Some(value);
        }
        let parts = [value].into_iter().chain(
            self.continuation
                .iter()
                .map(|line| line.trim_start_matches('-')),
        );
        let mut items = parts
            .flat_map(|part| part.split([',', '[', ']']))
            .map(str::trim);
        items.find(|item| !item.is_empty() && Gate::parse(unwrap_markup(item)).is_none())
    }
}

/// `line` up to a `#` at its start or after a blank. Only free text can hold such a `#`, and that
/// is never checked.
fn without_comment(line: &str) -> &str {
    let comment = line
        .match_indices('#')
        .find(|&(at, _)| at == 0 || line[..at].ends_with([' ', '\t']));
    comment.map_or(line, |(at, _)| &line[..at])
}
