//! The acceptance criteria that the engine passes over.

use std::collections::HashSet;

use super::criteria::{TITLE, criterion_substrings, ends_section, is_engine_heading};
use crate::markdown::{Heading, Mask, Scan, list_item};
use crate::model::ids::{Id, is_word_byte};
use crate::model::{NearMiss, ParseProblem};
use crate::text::{is_digits, listed, split_while, strip_bom};

/// What word processors put in the place of a hyphen.
const ODD_HYPHENS: [char; 3] = ['‐', '‑', '–'];

/// A section such as `## Retired acceptance criteria` is kept from the engine on purpose.
const INACTIVE_WORDS: [&str; 8] = [
    "retired",
    "removed",
    "dropped",
    "deferred",
    "superseded",
    "rejected",
    "old",
    "future",
];

#[derive(Default)]
pub(super) struct UnreadCriteria<'a> {
    /// The headings and ids that hide criteria.
    pub problems: Vec<ParseProblem<'a>>,
    /// The misspelt ids, as they were meant.
    pub misspelt_ids: Vec<Id>,
}

/// The criteria that were meant for the engine, and are not among those that it has
/// `found`.
///
/// Criteria under a heading of another name, such as those of a scenario, are valid and not meant
/// for the engine.
pub(super) fn find_unread_criteria<'a>(scan: &Scan<'a>, found: &[&'a str]) -> UnreadCriteria<'a> {
    let text = scan.text();

    let found: HashSet<&str> = found.iter().copied().collect();
    // Each of the odd hyphens starts with the byte 0xE2.
    let has_odd_hyphen = memchr::memmem::find(text.as_bytes(), b"AC\xe2").is_some();
    if !has_odd_hyphen && criterion_substrings(text).all(|(_, id)| found.contains(id)) {
        return UnreadCriteria::default();
    }
    let mut scanner = Scanner {
        found,
        ..Scanner::default()
    };
    for (line, is_example) in scan.masked_lines(Mask::Examples) {
        scanner.read_line(line.text, is_example);
    }
    scanner.finish()
}

/// A section that was meant to hold criteria, and is not the engine's.
struct Section<'a> {
    line: &'a str,
    heading: Heading<'a>,
    /// Whether it starts where the engine's section ends.
    follows_engine_section: bool,
    /// The criteria in it that the engine finds nowhere.
    unread: Vec<&'a str>,
}

#[derive(Default)]
struct Scanner<'a> {
    /// The ids that the engine finds.
    found: HashSet<&'a str>,
    engine_heading: Option<&'a str>,
    in_engine_section: bool,
    sections: Vec<Section<'a>>,
    in_last_section: bool,
    unread: UnreadCriteria<'a>,
}

impl<'a> Scanner<'a> {
    fn read_line(&mut self, line: &'a str, is_example: bool) {
        // The engine starts and ends its section even in fenced code and comments.
        if self.engine_heading.is_none() && is_engine_heading(line) {
            self.engine_heading = Some(line);
            self.in_engine_section = true;
            self.in_last_section = false;
            return;
        }
        let follows_engine_section = self.in_engine_section;
        if ends_section(line, is_example) {
            self.in_engine_section = false;
        }
        if is_example {
            return;
        }
        if !self.in_engine_section
            && let Some(heading) = Heading::parse_lenient(strip_bom(line))
        {
            self.read_heading(line, heading, follows_engine_section);
        }
        if let Some((written, number)) = leading_id(line) {
            self.read_criterion(line, written, format!("AC-{number}"));
        }
    }

    fn read_heading(&mut self, line: &'a str, heading: Heading<'a>, follows_engine_section: bool) {
        if is_meant_as_title(heading.title) {
            self.sections.push(Section {
                line,
                heading,
                follows_engine_section,
                unread: Vec::new(),
            });
            self.in_last_section = true;
        } else if let Some(section) = self.sections.last()
            && heading.level <= section.heading.level.max(2)
        {
            self.in_last_section = false;
        }
    }

    fn read_criterion(&mut self, line: &'a str, written: &'a str, meant: String) {
        if self.found.contains(meant.as_str()) {
            return;
        }
        if self.in_engine_section {
            if let Some((id, _)) = Id::at_start(&meant) {
                self.unread.misspelt_ids.push(id);
            }
            let cause = "its id has an underscore next to it, or a dash that is no plain hyphen";
            let near_miss = NearMiss::new(line, "a criterion", cause, meant).replacing(written);
            self.unread.problems.push(near_miss.into());
        } else if self.in_last_section
            && let Some(section) = self.sections.last_mut()
        {
            section.unread.push(written);
        }
    }

    fn finish(mut self) -> UnreadCriteria<'a> {
        for section in &self.sections {
            if section.unread.is_empty() {
                continue;
            }
            let problem = match self.engine_heading {
                Some(first) => second_section_problem(section, first),
                None => misspelt_section_problem(section, self.sections.len() == 1),
            };
            self.unread.problems.push(problem);
        }
        self.unread
    }
}

/// Whether `title` is `Acceptance criteria`, perhaps with a number, a mark or a word around it.
fn is_meant_as_title(title: &str) -> bool {
    let title = title.to_lowercase();
    let words = words(&title);
    let has_title = words
        .array_windows()
        .any(|[first, second]| *first == "acceptance" && second.starts_with("criteri"));
    has_title && !words.iter().any(|word| INACTIVE_WORDS.contains(word))
}

fn words(title: &str) -> Vec<&str> {
    title
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
        .collect()
}

/// The criterion that `line` starts with, as it is written, and its three digits.
fn leading_id(line: &str) -> Option<(&str, &str)> {
    let item = list_item(line)
        .unwrap_or(line)
        .trim_start_matches(['#', '|', ' ', '\t', '*', '`', '[']);
    let (underscores, id) = split_while(item, |c| c == '_');
    let after_prefix = id.strip_prefix("AC")?;
    let numbered = after_prefix
        .strip_prefix('-')
        .or_else(|| after_prefix.strip_prefix(ODD_HYPHENS))?;
    let (number, after) = numbered.split_at_checked(3)?;

    // The fix takes the underscores away, so both ends of the emphasis must be at the id.
    let after = after.strip_prefix(underscores)?;
    if !is_digits(number) || after.as_bytes().first().is_some_and(is_word_byte) {
        return None;
    }
    Some((&item[..item.len() - after.len()], number))
}

fn second_section_problem<'a>(section: &Section<'a>, first: &'a str) -> ParseProblem<'a> {
    let message = format!(
        "the engine reads only the first `## {TITLE}` section, so it passes over {}",
        listed(&section.unread)
    );
    let help = "move these criteria into that section";
    let problem = ParseProblem::new(strip_bom(section.line).trim(), message, help)
        .related(first.trim(), "the section that it reads");
    if !section.follows_engine_section {
        return problem;
    }
    // A deeper heading does not end the engine's section.
    problem
        .respell(section.line, format!("### {}", section.heading.title))
        .uncertain()
}

fn misspelt_section_problem<'a>(section: &Section<'a>, is_the_only_one: bool) -> ParseProblem<'a> {
    let cause = "it wants `##`, a plain space and those two words alone";
    let mut problem = ParseProblem::near_miss(
        section.line,
        "the acceptance heading",
        cause,
        format!("## {TITLE}"),
    );
    problem.problem += &format!(", so it passes over {}", listed(&section.unread));
    if !is_the_only_one {
        problem.help = format!("gather all criteria under one `## {TITLE}`");
    }
    // Further words, as in `Acceptance criteria for the shed`, would be lost.
    if !is_the_only_one || words(section.heading.title).len() > 2 {
        problem.replacement = None;
    }
    problem
}
