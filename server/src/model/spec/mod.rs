//! A spec: its acceptance criteria, and its Requirement blocks with their deltas.

mod block;
mod criteria;
mod headings;
mod placement;
mod requirements;
mod unread_criteria;

pub use block::{Block, Change, Delta, Keyword, Requirement};
pub use criteria::{criterion_substrings, criterion_tokens};
pub use headings::non_goal_sections;
pub use placement::PlacedCriteria;

use self::requirements::find_requirements;
use self::unread_criteria::find_unread_criteria;
use crate::markdown::Scan;
use crate::model::ParseProblem;
use crate::model::ids::Id;

/// Everything that is read from one spec.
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

impl<'a> Spec<'a> {
    /// Reads a text that is no document, such as one that is about to be written.
    pub fn parse(text: &'a str) -> Self {
        Self::read(&Scan::new(text))
    }

    pub fn read(scan: &Scan<'a>) -> Self {
        let criteria = criteria::find_criteria(scan);
        let unread = find_unread_criteria(scan, &criteria);
        let (requirements, misspelt_deltas) = find_requirements(scan.without_bom());
        Self {
            criteria,
            unread_criteria: unread.problems,
            unread_ids: unread.misspelt_ids,
            requirements,
            misspelt_deltas,
        }
    }
}
