//! Cutting a spec into its Requirement blocks.

use super::headings::{SCENARIO_LEVEL, SpecHeading};
use super::{Delta, Requirement};
use crate::markdown::{Mask, Scan};
use crate::model::ParseProblem;
use crate::text::between;

/// The Requirement blocks of a spec, and the near misses of a delta's heading.
pub(super) fn find_requirements<'a>(
    scan: &Scan<'a>,
) -> (Vec<Requirement<'a>>, Vec<ParseProblem<'a>>) {
    let text = scan.text();

    let mut reader = RequirementReader::default();
    for (line, is_hidden) in scan.masked_lines(Mask::FencesAndCommentLines) {
        if !is_hidden && let Some((level, heading)) = SpecHeading::parse(line.text) {
            reader.read_heading(level, heading);
        }
        if !line.is_blank() {
            reader.extend_open_blocks(text, line.text);
        }
    }
    (reader.requirements, reader.misspelt_deltas)
}

#[derive(Default)]
struct RequirementReader<'a> {
    requirements: Vec<Requirement<'a>>,
    misspelt_deltas: Vec<ParseProblem<'a>>,
    delta: Delta<'a>,
    /// The level of the last requirement's heading, until another heading ends it.
    requirement_level: Option<usize>,
    /// The same for the last scenario.
    scenario_level: Option<usize>,
}

impl<'a> RequirementReader<'a> {
    fn read_heading(&mut self, level: usize, heading: SpecHeading<'a>) {
        match heading {
            SpecHeading::Delta(delta, misspelling) => {
                self.delta = delta;
                if let Some(problem) = misspelling {
                    self.misspelt_deltas.push(problem);
                }
                self.requirement_level = None;
                self.scenario_level = None;
            }
            SpecHeading::Requirement(block) => {
                self.requirements.push(Requirement {
                    block,
                    delta: self.delta,
                    scenarios: Vec::new(),
                });
                self.requirement_level = Some(level);
                self.scenario_level = None;
            }
            SpecHeading::Scenario(block) if self.requirement_level.is_some() => {
                if let Some(requirement) = self.requirements.last_mut() {
                    requirement.scenarios.push(block);
                }
                self.scenario_level = Some(level.max(SCENARIO_LEVEL));
            }
            SpecHeading::Scenario(_) | SpecHeading::Other => self.close_blocks(level),
        }
    }

    /// Ends the blocks, and the delta, that a heading of this level is not inside.
    fn close_blocks(&mut self, level: usize) {
        if self.requirement_level.is_some_and(|open| level <= open) {
            self.requirement_level = None;
        }
        if self.scenario_level.is_some_and(|open| level <= open) {
            self.scenario_level = None;
        }
        if level <= 2 {
            self.delta = Delta::default();
        }
    }

    fn extend_open_blocks(&mut self, text: &'a str, line: &str) {
        if self.requirement_level.is_some()
            && let Some(requirement) = self.requirements.last_mut()
        {
            requirement.block.text = between(text, requirement.block.heading, line);
            if self.scenario_level.is_some()
                && let Some(scenario) = requirement.scenarios.last_mut()
            {
                scenario.text = between(text, scenario.heading, line);
            }
        }
    }
}
