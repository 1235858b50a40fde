//! The `Log` and `Awaiting human` sections of `state.md`, however their headings are spelt.

use std::ops::Range;

use super::NearMiss;
use crate::markdown::{Heading, Line, MARKUP_CHARS, section_title};
use crate::text::strip_prefix_any_case;

/// The level of the headings that the engine reads.
const ENGINE_LEVEL: usize = 2;
const DEEPEST_LEVEL: usize = 6;

#[derive(Clone, Copy, Debug)]
pub(super) enum SectionKind {
    Log,
    AwaitingHuman,
}

impl SectionKind {
    const fn title(self) -> &'static str {
        match self {
            Self::Log => "Log",
            Self::AwaitingHuman => "Awaiting human",
        }
    }

    fn is_started_by(self, heading: Heading) -> bool {
        match self {
            Self::Log => is_log_heading(heading),
            Self::AwaitingHuman => is_awaiting_heading(heading),
        }
    }
}

#[derive(Debug)]
pub(super) struct StateSection<'a> {
    /// The indices of its lines, from the heading on.
    pub lines: Range<usize>,
    /// How to respell the heading, if the engine would miss it.
    pub near_miss: Option<NearMiss<'a>>,
}

/// Every section of this `kind`, in order.
pub(super) fn find_sections<'a>(lines: &[Line<'a>], kind: SectionKind) -> Vec<StateSection<'a>> {
    let mut sections = Vec::new();
    // The level of the last section's heading, until another heading ends it.
    let mut open_level = None;
    for (number, line) in lines.iter().enumerate() {
        if let Some(heading) = line.prose().and_then(parse_heading) {
            if kind.is_started_by(heading) {
                open_level = Some(heading.level);
                sections.push(StateSection {
                    lines: number..number,
                    near_miss: misspelt_heading(line.text, heading, kind.title()),
                });
            } else if open_level.is_some_and(|level| ends_section(level, line.text, heading)) {
                open_level = None;
            }
        }
        if open_level.is_some()
            && let Some(section) = sections.last_mut()
        {
            section.lines.end = number + 1;
        }
    }
    sections
}

/// Whether the `heading` on `line` ends a section of this `level`. To the engine only `## ` does.
fn ends_section(level: usize, line: &str, heading: Heading) -> bool {
    section_title(line).is_some() || (level > ENGINE_LEVEL && heading.level <= level)
}

/// The heading that was meant on `line`. `**Awaiting human**` on a line of its own counts as one.
fn parse_heading(line: &str) -> Option<Heading<'_>> {
    let is_bold = line.starts_with("**") && line.trim_end().ends_with("**");
    if !is_bold {
        return Heading::parse_lenient(line);
    }
    let heading = Heading {
        level: DEEPEST_LEVEL,
        title: line.trim_end(),
    };
    if is_awaiting_heading(heading) {
        Some(heading)
    } else {
        None
    }
}

/// How to respell the `heading` on `line`, which is meant as `title`, if the engine would miss it.
fn misspelt_heading<'a>(line: &'a str, heading: Heading, title: &str) -> Option<NearMiss<'a>> {
    let exact = format!("## {title}");
    if line.starts_with(&exact) {
        return None;
    }
    let after_title = undecorated(heading.title).get(title.len()..)?;
    let respelt = format!("{exact}{}", after_title.trim_start_matches(MARKUP_CHARS));
    let meant = format!("the `{exact}` heading");
    let cause = "it wants the exact level, spacing and letter case, and nothing before the title";
    Some(NearMiss::new(line, meant, cause, respelt))
}

/// `title` without the emoji or emphasis before its first word.
fn undecorated(title: &str) -> &str {
    title.trim_start_matches(|c: char| !c.is_alphanumeric())
}

/// `Log` and `Logs` are the log, and `Login` and `Log-in` are not.
fn is_log_heading(heading: Heading) -> bool {
    let Some(rest) = strip_prefix_any_case(heading.title, "log") else {
        return false;
    };
    let is_longer_word = rest.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '-' | '_'));
    rest == "s" || (!is_longer_word && may_follow_title(rest, heading))
}

fn is_awaiting_heading(heading: Heading) -> bool {
    if let Some(rest) = strip_prefix_any_case(undecorated(heading.title), "awaiting")
        && let Some(rest) = rest.strip_prefix([' ', '_', '-'])
        && let Some(rest) = strip_prefix_any_case(rest, "human")
    {
        return may_follow_title(rest, heading);
    }
    false
}

/// At another level than the engine's, more words make another title, as in `### Log rotation`.
fn may_follow_title(rest: &str, heading: Heading) -> bool {
    heading.level == ENGINE_LEVEL || !rest.trim_start().starts_with(char::is_alphanumeric)
}
