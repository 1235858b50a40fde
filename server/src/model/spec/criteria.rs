//! The acceptance criteria that the engine finds, and those that it passes over.

use std::collections::HashSet;

use super::criterion_substrings;
use crate::markdown::{Examples, Heading, lines, list_item, section_title};
use crate::model::ids::{Id, is_word_byte};
use crate::model::{NearMiss, ParseProblem, is_digits};
use crate::text::{Span, listed, strip_bom};

const TITLE: &str = "Acceptance criteria";
/// What word processors put in the place of a hyphen.
const ODD_HYPHENS: [char; 3] = ['‐', '‑', '–'];

/// A section that was meant to hold criteria.
struct Section<'a> {
    line: &'a str,
    heading: Heading<'a>,
    /// Whether it starts where the engine's section ends.
    follows_engine_section: bool,
    /// The criteria in it that the engine finds nowhere.
    unread: Vec<&'a str>,
}

fn is_engine_heading(line: &str) -> bool {
    let Some(rest) = line.trim().strip_prefix("##") else {
        return false;
    };
    rest.starts_with(|c: char| c.is_ascii_whitespace())
        && rest.trim_ascii_start().eq_ignore_ascii_case(TITLE)
}

/// Each id that the engine finds under the first `## Acceptance criteria`, with repeats.
pub(super) fn read(text: &str) -> Vec<&str> {
    let section = text
        .split_inclusive('\n')
        .skip_while(|line| !is_engine_heading(line))
        .skip(1);
    let mut criteria = Vec::new();
    for line in section.take_while(|line| section_title(line).is_none()) {
        let is_in_word = |at: usize| line.as_bytes().get(at).is_some_and(is_word_byte);
        for (at, id) in criterion_substrings(line) {
            if !is_in_word(at.wrapping_sub(1)) && !is_in_word(at + id.len()) {
                criteria.push(id);
            }
        }
    }
    criteria
}

/// The headings and ids that keep criteria out of `read`, which are those that the engine finds;
/// and the misspelt ids as they were meant.
///
/// Criteria under a heading of another name, such as those of a scenario, are valid and not meant
/// for the engine.
pub(super) fn unread<'a>(text: &'a str, read: &[&'a str]) -> (Vec<ParseProblem<'a>>, Vec<Id>) {
    let read: HashSet<&str> = read.iter().copied().collect();
    let mut problems = Vec::new();
    let mut misspelt_ids = Vec::new();
    // Each of the odd hyphens starts with the byte 0xE2.
    let has_odd_hyphen = memchr::memmem::find(text.as_bytes(), b"AC\xe2").is_some();
    if !has_odd_hyphen && criterion_substrings(text).all(|(_, id)| read.contains(id)) {
        return (problems, misspelt_ids);
    }
    let examples = Examples::new(text);
    let mut engine_heading = None;
    let mut in_engine_section = false;
    let mut sections: Vec<Section> = Vec::new();
    let mut in_last_section = false;
    for line in lines(text) {
        let line = line.text;
        if engine_heading.is_none() && is_engine_heading(line) {
            (engine_heading, in_engine_section, in_last_section) = (Some(line), true, false);
            continue;
        }
        let follows_engine_section = in_engine_section;
        in_engine_section &= section_title(line).is_none();
        if examples.hold(Span::locate(line, text).start) {
            continue;
        }
        if !in_engine_section && let Some(heading) = Heading::parse_lenient(strip_bom(line)) {
            if is_meant_as_title(heading.title) {
                sections.push(Section {
                    line,
                    heading,
                    follows_engine_section,
                    unread: Vec::new(),
                });
                in_last_section = true;
            } else if sections
                .last()
                .is_some_and(|section| heading.level <= section.heading.level.max(2))
            {
                in_last_section = false;
            }
        }
        let Some((written, number)) = leading_id(line) else {
            continue;
        };
        let id = format!("AC-{number}");
        if read.contains(&*id) {
            continue;
        }
        if in_engine_section {
            misspelt_ids.extend(Id::at_start(&id).map(|(id, _)| id));
            let cause = "its id has an underscore next to it, or a dash that is no plain hyphen";
            problems.push(
                NearMiss::new(line, "a criterion", cause, id)
                    .replacing(written)
                    .into(),
            );
        } else if in_last_section && let Some(section) = sections.last_mut() {
            section.unread.push(written);
        }
    }
    for section in sections.iter().filter(|section| !section.unread.is_empty()) {
        problems.push(match engine_heading {
            Some(first) => second_section(section, first),
            None => misspelt_section(section, sections.len() == 1),
        });
    }
    (problems, misspelt_ids)
}

/// Whether `title` is `Acceptance criteria`, perhaps with a number, a mark or a word around it.
fn is_meant_as_title(title: &str) -> bool {
    let title = title.to_lowercase();
    let words = words(&title);
    let is_history = [
        "retired",
        "removed",
        "dropped",
        "deferred",
        "superseded",
        "rejected",
        "old",
        "future",
    ];
    let has_title = words
        .windows(2)
        .any(|pair| pair[0] == "acceptance" && pair[1].starts_with("criteri"));
    has_title && !words.iter().any(|word| is_history.contains(word))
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
    let after_prefix = item.trim_start_matches('_').strip_prefix("AC")?;
    let numbered = after_prefix
        .strip_prefix('-')
        .or_else(|| after_prefix.strip_prefix(ODD_HYPHENS))?;
    let (number, after) = numbered.split_at_checked(3)?;
    let underscores = item.len() - item.trim_start_matches('_').len();
    // The fix takes the underscores away, so both ends of the emphasis must be at the id.
    let after = after.strip_prefix(&item[..underscores])?;
    if !is_digits(number) || after.as_bytes().first().is_some_and(is_word_byte) {
        return None;
    }
    Some((&item[..item.len() - after.len()], number))
}

fn second_section<'a>(section: &Section<'a>, first: &'a str) -> ParseProblem<'a> {
    let problem = format!(
        "the engine reads only the first `## {TITLE}` section, so it passes over {}",
        listed(&section.unread)
    );
    let problem = ParseProblem::new(
        strip_bom(section.line).trim(),
        problem,
        "move these criteria into that section",
    )
    .related(first.trim(), "the section that it reads");
    if !section.follows_engine_section {
        return problem;
    }
    // A deeper heading does not end the engine's section.
    problem.respell(section.line, format!("### {}", section.heading.title))
}

fn misspelt_section<'a>(section: &Section<'a>, is_the_only_one: bool) -> ParseProblem<'a> {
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
