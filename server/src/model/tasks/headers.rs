//! Lines that were meant to start a slice, but which the engine takes for prose.

use std::collections::HashSet;

use super::{PREFIX, header_id, misspelt_field, number_at_start};
use crate::markdown::{Examples, Field, Heading};
use crate::model::ParseProblem;
use crate::text::{Span, strip_bom, strip_prefix_any_case};

const MARKUP: [char; 3] = ['*', '_', '`'];
/// How far into a title the id may stand.
const MAX_LEAD_BYTES: usize = 32;

/// `### SLICE-001`, `## ✅ SLICE-001`, `## Slice 1`, `**SLICE-001**` and the like.
#[derive(Debug)]
pub(super) struct MisspeltHeader<'a> {
    pub line: &'a str,
    pub id: String,
    /// What stands before the id in the title.
    lead: &'a str,
    /// What follows the id.
    rest: &'a str,
    /// Whether the line alone shows what it is. `## Notes on SLICE-003` and `## Slice 3` need a
    /// slice's fields too.
    is_plain: bool,
    has_fields: bool,
}

impl<'a> MisspeltHeader<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let visible = strip_bom(line);
        let heading = Heading::parse_lenient(visible);
        let title = match heading {
            Some(heading) => heading.title,
            None if visible.starts_with("**") => visible.trim_end(),
            None => return None,
        };
        let (start, number) = find_id(title)?;
        let lead = &title[..start];
        // A slice that is struck out was dropped on purpose, and `**Dependencies:** SLICE-001` is a
        // field.
        if lead.contains("~~") || (heading.is_none() && has_words(lead)) {
            return None;
        }
        let is_exact = title[start..].starts_with(PREFIX);
        let id = if is_exact {
            format!("{PREFIX}{number}")
        } else {
            format!("{PREFIX}{number:0>3}")
        };
        let is_plain = heading.is_some() && title[start..].starts_with("SLICE") && !has_words(lead);
        let rest = &title[Span::locate(number, title).end..];
        Some(Self {
            line,
            id,
            lead,
            rest,
            is_plain,
            has_fields: false,
        })
    }

    /// Takes note of a line that stands under this header.
    pub fn read_field(&mut self, line: &str) {
        let is_key = |field: Field| {
            ["Goal", "Satisfies"]
                .iter()
                .any(|key| field.key.eq_ignore_ascii_case(key))
        };
        self.has_fields |= misspelt_field(line).is_some() || Field::parse(line).is_some_and(is_key);
    }

    /// Whether it may be the slice that a dependency names, or that a file without slices lacks.
    pub fn may_be_slice(&self) -> bool {
        self.has_fields || !has_words(self.lead)
    }

    pub fn problem(&self) -> ParseProblem<'a> {
        let before_rest = &self.line[..Span::locate(self.rest, self.line).start];
        let cause = if before_rest.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
            "it has a no-break space where a plain one belongs"
        } else {
            "a header is `##` and a plain `SLICE-` id"
        };
        let problem = ParseProblem::near_miss(self.line, "a slice", cause, self.respelt());
        // Whether the words before the id are part of the title is for the writer to say.
        if has_words(self.lead) {
            ParseProblem {
                replacement: None,
                ..problem
            }
        } else {
            problem
        }
    }

    /// The header with its id first. A mark such as `✅` says something, so it moves to the end.
    fn respelt(&self) -> String {
        let mark = self
            .lead
            .trim_end_matches(|c| MARKUP.contains(&c) || matches!(c, '[' | '('));
        let mut rest = self.rest.to_owned();
        for opener in self.lead[mark.len()..].chars() {
            let closer = match opener {
                '[' => ']',
                '(' => ')',
                other => other,
            };
            rest = rest.replacen(closer, "", 1);
        }
        let mark = mark.trim();
        if has_words(mark) || !mark.contains(|c: char| !c.is_ascii() || c == '[') {
            return format!("## {}{rest}", self.id);
        }
        format!("## {}{rest} {mark}", self.id)
    }
}

/// Where the word `slice` starts in `title`, and the number that follows it.
fn find_id(title: &str) -> Option<(usize, &str)> {
    for (start, _) in title
        .char_indices()
        .take_while(|&(start, _)| start <= MAX_LEAD_BYTES)
    {
        let Some(after) = strip_prefix_any_case(&title[start..], "slice") else {
            continue;
        };
        let numbered = after.trim_start_matches(|c: char| {
            c.is_whitespace() || matches!(c, '-' | '_' | '‐' | '‑' | '–')
        });
        // To the engine, the closing `_` of emphasis would be part of the word.
        if let Some(number) = number_at_start(numbered.split('_').next().unwrap_or(numbered)) {
            return Some((start, number));
        }
    }
    None
}

fn has_words(lead: &str) -> bool {
    let lead = lead
        .strip_prefix("[x]")
        .or_else(|| lead.strip_prefix("[X]"))
        .unwrap_or(lead);
    lead.contains(char::is_alphabetic)
}

/// Whether `line` ends the part of the file that belongs to the header above it.
pub(super) fn ends_block(line: &str) -> bool {
    header_id(line).is_some() || Heading::parse(line).is_some_and(|heading| heading.level <= 3)
}

/// The first header of each slice that the engine does not know. `### SLICE-001 notes` under that
/// very slice is none.
pub(super) fn unread<'h, 'a>(
    text: &'a str,
    headers: &'h [MisspeltHeader<'a>],
    known: impl Iterator<Item = &'a str>,
) -> Vec<&'h MisspeltHeader<'a>> {
    let mut found = Vec::new();
    if headers.is_empty() {
        return found;
    }
    // `## Slice 7` under `## SLICE-7` is about that slice, though its id is padded to SLICE-007.
    let number = |id: &str| id[PREFIX.len()..].trim_start_matches('0').to_owned();
    let mut seen: HashSet<String> = known.map(number).collect();
    let examples = Examples::new(text);
    for header in headers {
        let is_meant = (header.is_plain || header.has_fields)
            && !examples.hold(Span::locate(header.line, text).start);
        if is_meant && seen.insert(number(&header.id)) {
            found.push(header);
        }
    }
    found
}
