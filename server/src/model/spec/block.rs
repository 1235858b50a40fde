//! Requirements, their scenarios, and the deltas that they stand under.

use std::sync::OnceLock;

use crate::markdown::{list_item, unfenced};
use crate::model::ParseProblem;
use crate::model::ids::{self, Family};

/// What a block does to its capability's spec.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Change {
    #[default]
    Added,
    Modified,
    Removed,
}

/// The heading that a block stands under, such as `## ADDED Requirements`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Delta<'a> {
    pub change: Change,
    /// None for the capability that is called like the workspace.
    pub capability: Option<&'a str>,
    /// The heading's title; empty for the blocks under no such heading.
    pub title: &'a str,
}

#[derive(Debug)]
pub struct Requirement<'a> {
    pub block: Block<'a>,
    pub delta: Delta<'a>,
    pub scenarios: Vec<Block<'a>>,
}

/// A word that the grammar of requirements wants in capitals.
#[derive(Clone, Copy, Debug)]
pub enum Keyword {
    Shall,
    Must,
    When,
    If,
    Then,
}

impl Keyword {
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Shall => "SHALL",
            Self::Must => "MUST",
            Self::When => "WHEN",
            Self::If => "IF",
            Self::Then => "THEN",
        }
    }
}

/// A heading, with the lines down to the next that is no deeper.
#[derive(Debug)]
pub struct Block<'a> {
    pub heading: &'a str,
    pub name: &'a str,
    pub text: &'a str,
    /// What is wrong with the heading, if it is a near miss.
    pub misspelling: Option<ParseProblem<'a>>,
    /// Whether it has each keyword, once that was asked.
    pub(super) keywords: [OnceLock<bool>; 5],
    pub(super) names_criterion: OnceLock<bool>,
}

impl<'a> Block<'a> {
    /// The name, or the heading if there is none to point at.
    pub fn place(&self) -> &'a str {
        if self.name.is_empty() {
            self.heading.trim()
        } else {
            self.name
        }
    }

    /// Whether `keyword` is one of the words outside fenced code.
    pub fn has(&self, keyword: Keyword) -> bool {
        *self.keywords[keyword as usize].get_or_init(|| {
            let wanted = keyword.as_str();
            let mut lines = unfenced(self.text).filter(|line| line.contains(wanted));
            lines.any(|line| line.split(ends_word).any(|word| word == wanted))
        })
    }

    pub fn names_criterion(&self) -> bool {
        *self.names_criterion.get_or_init(|| {
            ids::scan(self.text).any(|mention| mention.id.family == Family::Criterion)
        })
    }

    /// Whether two blocks say the same, whatever their layout and ticks.
    pub fn has_same_content(&self, other: &Block) -> bool {
        self.body_tokens().eq(other.body_tokens())
    }

    /// What stands between blanks under the heading, without bullets and checkboxes.
    fn body_tokens(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let body = self.text.lines().skip(1);
        body.flat_map(|line| list_item(line).unwrap_or(line).split_whitespace())
    }
}

/// Chinese and Japanese put no blanks around `SHALL`, so a letter without case ends a word too.
fn ends_word(character: char) -> bool {
    !(character.is_ascii_digit() || character.is_lowercase() || character.is_uppercase())
}
