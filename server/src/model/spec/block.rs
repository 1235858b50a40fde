//! Requirements, their scenarios, and the deltas that they stand under.

use crate::markdown::{list_item, unfenced};
use crate::model::ParseProblem;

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

/// A heading, with the lines down to the next that is no deeper.
#[derive(Debug)]
pub struct Block<'a> {
    pub heading: &'a str,
    pub name: &'a str,
    pub text: &'a str,
    /// What is wrong with the heading, if it is a near miss.
    pub misspelling: Option<ParseProblem<'a>>,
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

    /// The words outside fenced code.
    pub fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        unfenced(self.text).flat_map(|line| line.split(ends_word))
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
