//! A spec: its acceptance criteria, and its Requirement blocks with their deltas.

mod criteria;
mod headings;

use headings::SpecHeading;

use super::ParseProblem;
use super::ids::Id;
use crate::markdown::lines;
use crate::text::{between, strip_bom};

#[derive(Debug)]
pub struct Spec<'a> {
    /// Each id that the engine finds under `## Acceptance criteria`, with repeats.
    pub criteria: Vec<&'a str>,
    /// The headings and ids that hide criteria from the engine.
    pub unread_criteria: Vec<ParseProblem<'a>>,
    /// The criteria whose id is misspelt.
    pub unread_ids: Vec<Id>,
    pub requirements: Vec<Requirement<'a>>,
    /// The near misses of a delta's heading.
    pub misspelt_deltas: Vec<ParseProblem<'a>>,
}

/// What a block does to its capability's spec.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Change {
    #[default]
    Added,
    Modified,
    Removed,
}

/// The heading that a block stands under.
#[derive(Clone, Copy, Debug, Default)]
pub struct Delta<'a> {
    pub change: Change,
    /// None for the capability that is called like the workspace.
    pub capability: Option<&'a str>,
    /// The heading's title; empty for the blocks under no such heading.
    pub title: &'a str,
}

/// A heading, with the unfenced lines down to the next that is no deeper.
#[derive(Debug)]
pub struct Block<'a> {
    pub heading: &'a str,
    pub name: &'a str,
    pub text: &'a str,
    /// What is wrong with the heading, if it is a near miss.
    pub misspelling: Option<ParseProblem<'a>>,
}

#[derive(Debug)]
pub struct Requirement<'a> {
    pub block: Block<'a>,
    pub delta: Delta<'a>,
    pub scenarios: Vec<Block<'a>>,
}

impl<'a> Spec<'a> {
    pub fn parse(text: &'a str) -> Self {
        let criteria = criteria::read(text);
        let (unread_criteria, unread_ids) = criteria::unread(text, &criteria);
        let (requirements, misspelt_deltas) = requirements(strip_bom(text));
        Self {
            criteria,
            unread_criteria,
            unread_ids,
            requirements,
            misspelt_deltas,
        }
    }
}

/// Every `AC-` with three digits in `text`, even inside a longer word, with its offset.
pub fn criterion_substrings(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let found = memchr::memmem::find_iter(text.as_bytes(), "AC-")
        .filter_map(|at| Some((at, text.get(at..at + 6)?)));
    found.filter(|(_, id)| super::is_digits(&id[3..]))
}

/// The Requirement blocks of `text`, and the near misses of a delta's heading.
fn requirements(text: &str) -> (Vec<Requirement<'_>>, Vec<ParseProblem<'_>>) {
    let mut found: Vec<Requirement> = Vec::new();
    let mut misspelt_deltas = Vec::new();
    let mut delta = Delta::default();
    // The level of the heading of each block that is still open.
    let mut requirement_level = None;
    let mut scenario_level = None;
    let mut in_comment = false;
    for line in lines(text) {
        in_comment |= !line.fenced && line.text.trim_start().starts_with("<!--");
        let heading = if line.fenced || in_comment {
            None
        } else {
            SpecHeading::parse(line.text)
        };
        in_comment = in_comment && !line.text.contains("-->");
        match heading {
            None => {}
            Some((_, SpecHeading::Delta(next, flaw))) => {
                delta = next;
                misspelt_deltas.extend(flaw);
                (requirement_level, scenario_level) = (None, None);
            }
            Some((level, SpecHeading::Requirement(block))) => {
                found.push(Requirement {
                    block,
                    delta,
                    scenarios: Vec::new(),
                });
                (requirement_level, scenario_level) = (Some(level), None);
            }
            Some((level, SpecHeading::Scenario(block))) if requirement_level.is_some() => {
                if let Some(requirement) = found.last_mut() {
                    requirement.scenarios.push(block);
                }
                scenario_level = Some(level.max(4));
            }
            Some((level, SpecHeading::Scenario(_) | SpecHeading::Other)) => {
                requirement_level = requirement_level.filter(|&open| level > open);
                scenario_level = scenario_level.filter(|&open| level > open);
                if level <= 2 {
                    delta = Delta::default();
                }
            }
        }
        if requirement_level.is_some()
            && !line.is_blank()
            && let Some(requirement) = found.last_mut()
        {
            requirement.block.text = between(text, requirement.block.heading, line.text);
            if scenario_level.is_some()
                && let Some(scenario) = requirement.scenarios.last_mut()
            {
                scenario.text = between(text, scenario.heading, line.text);
            }
        }
    }
    (found, misspelt_deltas)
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

    /// The words outside fenced code. Chinese and Japanese put no blanks around `SHALL`, so letters
    /// without case end one.
    pub fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let ends_word = |c: char| !(c.is_ascii_digit() || c.is_lowercase() || c.is_uppercase());
        crate::markdown::unfenced(self.text).flat_map(move |line| line.split(ends_word))
    }

    /// Whether two blocks say the same, whatever their layout and ticks.
    pub fn says_the_same_as(&self, other: &Block) -> bool {
        fn content<'a>(block: &Block<'a>) -> impl Iterator<Item = &'a str> {
            let items = block
                .text
                .lines()
                .skip(1)
                .map(|line| crate::markdown::list_item(line).unwrap_or(line));
            items.flat_map(str::split_whitespace)
        }
        content(self).eq(content(other))
    }
}
