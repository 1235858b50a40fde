//! The headings of the Requirement grammar, read as they were meant.

use super::{Block, Change, Delta};
use crate::markdown::{Heading, MARKUP_CHARS, MAX_HEADING_INDENT, Scan, indent, unwrap_markup};
use crate::model::ParseProblem;
use crate::text::{Span, split_while, strip_prefix_any_case};

const REQUIREMENT_LEVEL: usize = 3;
pub(super) const SCENARIO_LEVEL: usize = 4;
const COLONS: [char; 2] = [':', '：'];

/// What a heading starts.
pub(super) enum SpecHeading<'a> {
    /// With what is wrong with the heading, if it is a near miss.
    Delta(Delta<'a>, Option<ParseProblem<'a>>),
    Requirement(Block<'a>),
    Scenario(Block<'a>),
    Other,
}

impl<'a> SpecHeading<'a> {
    /// The level of the heading on `line`, and what it starts.
    pub fn parse(line: &'a str) -> Option<(usize, Self)> {
        let heading = Heading::parse_lenient(line)?;
        if indent(line) > MAX_HEADING_INDENT {
            return None;
        }
        // `# Requirement: holds` is the title of a file.
        let kind = if heading.level > 1
            && let Some(block) = parse_block(line, heading, "Requirement", REQUIREMENT_LEVEL)
        {
            Self::Requirement(block)
        } else if let Some(block) = parse_block(line, heading, "Scenario", SCENARIO_LEVEL) {
            Self::Scenario(block)
        } else if let Some(delta) = parse_delta(heading) {
            Self::Delta(delta, delta_misspelling(line, heading))
        } else if Heading::parse(line).is_some() {
            Self::Other
        } else {
            return None;
        };
        Some((heading.level, kind))
    }
}

/// The block that starts on `line`, if its title is meant as `keyword`, a colon and a name.
fn parse_block<'a>(
    line: &'a str,
    heading: Heading<'a>,
    keyword: &str,
    level: usize,
) -> Option<Block<'a>> {
    let (lead, title) = split_while(heading.title, |c| !c.is_alphabetic());
    // What is struck out was dropped on purpose.
    if lead.contains("~~") {
        return None;
    }
    let after_keyword = strip_prefix_any_case(title, keyword)?
        .trim_start_matches(MARKUP_CHARS)
        .trim_start();
    let emphasis = &lead[lead.trim_end_matches(MARKUP_CHARS).len()..];
    let name = without_closing_mark(after_keyword.strip_prefix(COLONS)?.trim(), emphasis);
    let mut block = Block {
        heading: line,
        name,
        text: line,
        misspelling: None,
        keywords: Default::default(),
        names_criterion: Default::default(),
    };

    let cause = if heading.level != level {
        format!("it is not a level-{level} heading")
    } else if Heading::parse(line).is_none() {
        "no plain space follows its `#` marks".into()
    } else if !after_keyword.starts_with(':') {
        "its colon is a full-width one".into()
    } else if !lead.is_empty() {
        format!("something stands before `{keyword}`")
    } else {
        return Some(block);
    };
    let start = format!("{} {keyword}:", "#".repeat(level));
    let message = format!("this is not read as a {}: {cause}", keyword.to_lowercase());
    let mut problem = ParseProblem::new(line.trim(), message, format!("start it with `{start} `"));
    // There is no fix for an emoji or a number before the keyword, since it has no one right place.
    if lead == emphasis {
        problem = problem.respell(line, format!("{start} {name}").trim_end());
    }
    block.misspelling = Some(problem);
    Some(block)
}

/// The name in `**Requirement:** name` or `**Requirement: name**`, given what follows the colon.
fn without_closing_mark<'a>(name: &'a str, mark: &str) -> &'a str {
    let stripped = name.strip_prefix(mark).or_else(|| name.strip_suffix(mark));
    stripped.unwrap_or(name).trim()
}

fn delta_misspelling<'a>(line: &'a str, heading: Heading) -> Option<ParseProblem<'a>> {
    if heading.level <= 2 && Heading::parse(line).is_some() {
        return None;
    }
    let message = "this is not read as a delta: it is not a level-2 heading";
    let problem = ParseProblem::new(line.trim(), message, "start it with `## `");
    Some(problem.respell(line, format!("## {}", heading.title)))
}

fn parse_delta(heading: Heading<'_>) -> Option<Delta<'_>> {
    let changes = [
        ("ADDED", Change::Added),
        ("MODIFIED", Change::Modified),
        ("REMOVED", Change::Removed),
    ];
    let (word, change) = changes
        .into_iter()
        .find(|(word, _)| strip_prefix_any_case(heading.title, word).is_some())?;
    // At a deeper level, only the capitals tell a delta from prose such as
    // `### Added requirements`.
    if heading.level > 2 && !heading.title.starts_with(word) {
        return None;
    }
    let rest = strip_prefix_any_case(heading.title[word.len()..].trim_start(), "Requirements")?;
    Some(Delta {
        change,
        capability: capability(rest),
        title: heading.title,
    })
}

/// The name in ` — capability: shelf` or ` (capability: shelf)`.
fn capability(text: &str) -> Option<&str> {
    let mut text =
        text.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '—' | '–' | '-'));
    if let Some(inside) = text.strip_prefix(['(', '（']) {
        text = inside
            .split([')', '）'])
            .next()
            .unwrap_or(inside)
            .trim_start();
    }
    let name = strip_prefix_any_case(text, "capability")?.strip_prefix(COLONS)?;
    let name = unwrap_markup(name.trim());
    if name.is_empty() { None } else { Some(name) }
}

/// The `Non-goals` sections of a spec, in order. They name the ids that were cut from it.
pub fn non_goal_sections(scan: &Scan) -> Vec<Span> {
    let mut sections: Vec<Span> = Vec::new();
    // The heading level of the `Non-goals` section that the line is in.
    let mut section_level = None;
    for line in scan.without_bom().unfenced() {
        let span = Span::locate(line, scan.text());
        if let Some(heading) = Heading::parse(line)
            && section_level.is_none_or(|level| heading.level <= level)
        {
            section_level = None;
            if is_non_goals_title(heading.title) {
                section_level = Some(heading.level);
                sections.push(span);
            }
        }
        if section_level.is_some()
            && let Some(section) = sections.last_mut()
        {
            section.end = span.end;
        }
    }
    sections
}

/// Accepts `Non-goals`, `Non goals` and `3. Non-Goals` alike.
fn is_non_goals_title(title: &str) -> bool {
    let letters: String = title.chars().filter(|c| c.is_alphabetic()).collect();
    letters.to_lowercase().starts_with("nongoal")
}
