//! The headings of the Requirement grammar, read as they were meant.

use super::{Block, Change, Delta};
use crate::markdown::{Heading, indent, unwrap_markup};
use crate::model::ParseProblem;
use crate::text::strip_prefix_any_case;

const EMPHASIS: [char; 3] = ['*', '_', '`'];
const COLONS: [char; 2] = [':', '：'];

/// What a heading starts.
pub(super) enum SpecHeading<'a> {
    Delta(Delta<'a>, Option<ParseProblem<'a>>),
    Requirement(Block<'a>),
    Scenario(Block<'a>),
    Other,
}

impl<'a> SpecHeading<'a> {
    /// The heading on `line`, with its level.
    pub fn parse(line: &'a str) -> Option<(usize, Self)> {
        let heading = Heading::parse_lenient(line)?;
        if indent(line) > 3 {
            return None;
        }
        let is_markdown = Heading::parse(line).is_some();
        // `# Requirement: holds` is the title of a file.
        let meant = if heading.level > 1
            && let Some(block) = block(line, heading, "Requirement", 3)
        {
            Self::Requirement(block)
        } else if let Some(block) = block(line, heading, "Scenario", 4) {
            Self::Scenario(block)
        } else if let Some(delta) = delta(heading) {
            let mut flaw = None;
            if !is_markdown || heading.level > 2 {
                let respelt = format!("## {}", heading.title);
                let problem = "this is not read as a delta: it is not a level-2 heading";
                flaw = Some(
                    ParseProblem::new(line.trim(), problem, "start it with `## `")
                        .respell(line, respelt),
                );
            }
            Self::Delta(delta, flaw)
        } else if is_markdown {
            Self::Other
        } else {
            return None;
        };
        Some((heading.level, meant))
    }
}

/// The block that starts on `line`, if its title is meant as `word`, a colon and a name.
fn block<'a>(line: &'a str, heading: Heading<'a>, word: &str, level: usize) -> Option<Block<'a>> {
    let title = heading
        .title
        .trim_start_matches(|c: char| !c.is_alphabetic());
    let lead = &heading.title[..heading.title.len() - title.len()];
    // What is struck out was dropped on purpose.
    if lead.contains("~~") {
        return None;
    }
    let after_word = strip_prefix_any_case(title, word)?
        .trim_start_matches(EMPHASIS)
        .trim_start();
    let mut name = after_word.strip_prefix(COLONS)?.trim();
    let opener = &lead[lead.trim_end_matches(EMPHASIS).len()..];
    if !opener.is_empty() {
        name = name
            .strip_prefix(opener)
            .or_else(|| name.strip_suffix(opener))
            .unwrap_or(name)
            .trim();
    }
    let cause = if heading.level != level {
        format!("it is not a level-{level} heading")
    } else if Heading::parse(line).is_none() {
        "no plain space follows its `#` marks".into()
    } else if !after_word.starts_with(':') {
        "its colon is a full-width one".into()
    } else if !lead.is_empty() {
        format!("something stands before `{word}`")
    } else {
        return Some(Block {
            heading: line,
            name,
            text: line,
            misspelling: None,
        });
    };
    let start = format!("{} {word}:", "#".repeat(level));
    let problem = format!("this is not read as a {}: {cause}", word.to_lowercase());
    let mut flaw = ParseProblem::new(line.trim(), problem, format!("start it with `{start} `"));
    // A mark or a number before the word has no one right place.
    if lead == opener {
        flaw = flaw.respell(line, format!("{start} {name}").trim_end());
    }
    Some(Block {
        heading: line,
        name,
        text: line,
        misspelling: Some(flaw),
    })
}

fn delta(heading: Heading<'_>) -> Option<Delta<'_>> {
    let changes = [
        ("ADDED", Change::Added),
        ("MODIFIED", Change::Modified),
        ("REMOVED", Change::Removed),
    ];
    let (word, change) = changes
        .into_iter()
        .find(|(word, _)| strip_prefix_any_case(heading.title, word).is_some())?;
    // Further down, only the capitals tell a delta from prose such as `### Added requirements`.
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
    Some(unwrap_markup(name.trim())).filter(|name| !name.is_empty())
}
