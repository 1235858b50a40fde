//! A DevRites command as it is given to an agent, and the one that the cursor's next action holds.

use std::fmt;

use super::next_action::{DASH, WRAPPERS, is_filler};
use super::{Key, Phase, State};
use crate::text::Span;

/// How a host spells the commands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HostSpelling {
    /// `/rite-build`, which most hosts take.
    #[default]
    Slash,
    /// `$rite-build`, for Codex.
    Dollar,
    /// `/skill:rite-build`.
    Skill,
}

impl HostSpelling {
    const ALL: [Self; 3] = [Self::Slash, Self::Dollar, Self::Skill];

    /// The spelling in the cursor. Every host is installed by default, so this is the best sign of
    /// which one is in use.
    pub fn of_cursor(state: &State) -> Self {
        for key in [Key::NextAction, Key::ReturnNextAction] {
            for word in state.value(key).unwrap_or_default().split_whitespace() {
                if let Some((spelling, _)) = Self::split(word.trim_start_matches(MARKS)) {
                    return spelling;
                }
            }
        }
        Self::Slash
    }

    const fn prefix(self) -> &'static str {
        match self {
            Self::Slash => "/rite",
            Self::Dollar => "$rite",
            Self::Skill => "/skill:rite",
        }
    }

    /// The spelling that `text` starts with, and the text from the verb on. `/rite build` is the
    /// same command as `/rite-build`.
    fn split(text: &str) -> Option<(Self, &str)> {
        for spelling in Self::ALL {
            if let Some(rest) = text.strip_prefix(spelling.prefix())
                && (rest.is_empty() || rest.starts_with(['-', ' ']))
            {
                return Some((spelling, rest.get(1..).unwrap_or_default()));
            }
        }
        None
    }

    /// `text`, whose commands are written as `/rite-vet` is, with them in this spelling.
    pub fn respell(self, text: &str) -> String {
        text.replace(" /rite-", &format!(" {}-", self.prefix()))
    }

    /// The command whose verb and arguments are `words`, as in `plan repair`.
    pub fn command(self, words: &str) -> AgentCommand {
        AgentCommand {
            spelling: self,
            words: words.into(),
            switch_to: None,
        }
    }
}

/// What may stand before a command in a cell, as in `` **`/rite-prove`** ``.
const MARKS: [char; 6] = ['`', '*', '_', '"', '\'', '('];
/// What ends a command and starts the agent's remark.
const REMARK_STARTS: [&str; 9] = [DASH, "–", " - ", " -- ", " (", "`", "**", ";", ": "];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AgentCommand {
    spelling: HostSpelling,
    /// The verb and its arguments.
    words: String,
    /// The workspace that must be made the active one first.
    switch_to: Option<String>,
}

impl AgentCommand {
    pub fn verb(&self) -> &str {
        self.words.split(' ').next().unwrap_or_default()
    }

    /// The command for the workspace `slug`, which is not the active one. As it stands, it might
    /// run in the wrong workspace.
    pub fn for_inactive(mut self, slug: &str) -> Self {
        let takes_slug = Phase::parse(self.verb()).is_some_and(Phase::command_takes_slug);
        let arguments = Vec::from_iter(self.words.split(' ').skip(1));
        if takes_slug && arguments.is_empty() && !slug.starts_with('-') && !slug.contains(' ') {
            self.words = format!("{} {slug}", self.words);
        } else if !takes_slug || !arguments.contains(&slug) {
            self.switch_to = Some(slug.into());
        }
        self
    }

    /// What the user gives the agent, one message after the other.
    pub fn messages(&self) -> Vec<String> {
        let prefix = self.spelling.prefix();
        let mut messages = Vec::new();
        if let Some(slug) = &self.switch_to {
            messages.push(format!("{prefix} use {slug}"));
        }
        messages.push(format!("{prefix}-{}", self.words));
        messages
    }
}

impl fmt::Display for AgentCommand {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.messages().join(", then "))
    }
}

/// The cursor's next action, as the agent meant it.
#[derive(Debug, Default)]
pub struct NextAction<'a> {
    pub command: Option<AgentCommand>,
    /// What the agent says beside the command, or all of an action that is only prose.
    pub remark: Option<&'a str>,
}

impl<'a> NextAction<'a> {
    pub fn read(state: &State<'a>) -> Self {
        let Some(field) = state.get_set(Key::NextAction) else {
            return Self::default();
        };
        let Some((spelling, rest)) = leading_command(field.value) else {
            return Self {
                command: None,
                remark: Some(field.value),
            };
        };
        let ends = REMARK_STARTS.iter().filter_map(|start| rest.find(start));
        let (words, remark) = rest.split_at(ends.min().unwrap_or(rest.len()));
        let words = Vec::from_iter(words.trim_end_matches(['.', ',']).split_whitespace());
        Self {
            command: Some(spelling.command(&words.join(" "))),
            remark: bare_remark(remark),
        }
    }

    pub fn has_verb(&self, verb: &str) -> bool {
        self.command.as_ref().is_some_and(|it| it.verb() == verb)
    }
}

/// The command at the start of `action`. "Run" may stand before it, but after other words it may
/// be one that must not be run yet, as in "wait for the parent, then /rite-build".
fn leading_command(action: &str) -> Option<(HostSpelling, &str)> {
    for word in action.split_whitespace() {
        let from_word = &action[Span::locate(word, action).start..];
        if let Some((spelling, rest)) = HostSpelling::split(from_word.trim_start_matches(MARKS)) {
            return rest
                .starts_with(char::is_alphabetic)
                .then_some((spelling, rest));
        }
        if !is_filler(word) {
            return None;
        }
    }
    None
}

/// `remark` without the dash or the brackets that set it off. None if it has no words.
fn bare_remark(remark: &str) -> Option<&str> {
    let remark = remark
        .trim_start_matches(['`', '*'])
        .trim_start_matches([' ', '\t', '—', '–', '-', ';', ':', ','])
        .trim_end();
    let in_brackets = remark.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    let remark = in_brackets.unwrap_or(remark);
    (!remark.trim_matches(WRAPPERS).is_empty()).then_some(remark)
}
