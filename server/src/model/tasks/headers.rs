//! Lines that were meant to start a slice, but which the engine takes for prose.

use std::collections::HashSet;

use super::syntax::{
    SLICE_PREFIX, header_id, is_meant_as_dependencies, number_at_start, unpadded_number,
};
use crate::markdown::{Field, Heading, MARKUP_CHARS, Scan};
use crate::model::ParseProblem;
use crate::text::{Span, strip_bom, strip_prefix_any_case};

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
    is_unambiguous: bool,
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
        let is_exact = title[start..].starts_with(SLICE_PREFIX);
        let id = if is_exact {
            format!("{SLICE_PREFIX}{number}")
        } else {
            format!("{SLICE_PREFIX}{number:0>3}")
        };
        let is_unambiguous =
            heading.is_some() && title[start..].starts_with("SLICE") && !has_words(lead);
        let rest = &title[Span::locate(number, title).end..];
        Some(Self {
            line,
            id,
            lead,
            rest,
            is_unambiguous,
            has_fields: false,
        })
    }

    /// Takes note of a line that stands under this header.
    pub fn read_field(&mut self, line: &str) {
        if let Some(field) = Field::parse(line)
            && is_slice_field(&field)
        {
            self.has_fields = true;
        }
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
        let mut problem = ParseProblem::near_miss(self.line, "a slice", cause, self.respelt());
        // Whether the words before the id are part of the title is for the writer to say.
        if has_words(self.lead) {
            problem.replacement = None;
        }
        problem
    }

    /// The header with its id first. A mark such as `✅` says something, so it moves to the end.
    fn respelt(&self) -> String {
        let mark = self
            .lead
            .trim_end_matches(|c| MARKUP_CHARS.contains(&c) || matches!(c, '[' | '('));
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

fn is_slice_field(field: &Field) -> bool {
    is_meant_as_dependencies(field)
        || field.key.eq_ignore_ascii_case("Goal")
        || field.key.eq_ignore_ascii_case("Satisfies")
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

/// Whether `lead` has letters other than the `x` of a ticked box.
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
pub(super) fn find_unread<'list, 'a>(
    scan: &Scan<'a>,
    headers: &'list [MisspeltHeader<'a>],
    known_ids: impl Iterator<Item = &'list str>,
) -> Vec<&'list MisspeltHeader<'a>> {
    if headers.is_empty() {
        return Vec::new();
    }
    // `## Slice 7` under `## SLICE-7` is about that slice, though its id is padded to SLICE-007.
    let mut seen: HashSet<&str> = known_ids.map(unpadded_number).collect();
    let mut unread = Vec::new();
    for header in headers {
        let is_slice = header.is_unambiguous || header.has_fields;
        if !is_slice || scan.is_example(header.line) {
            continue;
        }
        if seen.insert(unpadded_number(&header.id)) {
            unread.push(header);
        }
    }
    unread
}
