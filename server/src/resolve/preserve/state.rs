//! Which lines of `state.md` may change: the pauses that are cleared, the status and the next
//! action.

use std::collections::HashSet;

use super::compare::{Survivor, cells, find_survivors, lines_of};
use crate::markdown::{Line, indent, section_title};
use crate::model::artifact::STATE;
use crate::model::cursor_key::AWAITING_HUMAN;
use crate::model::{CursorField, Key, is_log_entry, pause_key};
use crate::resolve::ResolveError;

/// Enough of a line to tell a field or a log entry by.
const MAX_PROBE_BYTES: usize = 48;

/// Checks that `after` has all of `before` that clearing the pauses on `ids` may not replace.
pub(in crate::resolve) fn check_state(
    before: &str,
    after: &str,
    ids: &[&str],
) -> Result<(), ResolveError> {
    let cleared: HashSet<&str> = ids.iter().copied().collect();
    let lines = lines_of(before);
    let fields: Vec<Option<CursorField>> = lines
        .iter()
        .map(|line| CursorField::parse(line.prose()?, 0))
        .collect();
    let is_cleared = |number: usize| {
        fields[number]
            .as_ref()
            .is_some_and(|field| field.key == Key::QuestionId && cleared.contains(field.value))
    };

    let mut survivors = vec![Survivor::Whole; lines.len()];
    let mut start = 0;
    for section in lines.chunk_by(|_, next| !starts_section(next)) {
        if is_awaiting_heading(&section[0]) {
            mark_pause_section(
                section,
                |offset| is_cleared(start + offset),
                &mut survivors[start..],
            );
        }
        start += section.len();
    }

    let mut replaced = Vec::new();
    for (number, line) in lines.iter().enumerate() {
        let is_table_header = lines
            .get(number + 1)
            .is_some_and(|next| is_delimiter(next.text));
        match &fields[number] {
            _ if is_log_entry(line.text) || has_glued_line(line.text) => {
                survivors[number] = Survivor::Whole
            }
            _ if line.is_blank() || is_cleared(number) => survivors[number] = Survivor::Nothing,
            Some(field) if !is_table_header => {
                survivors[number] = cursor_survivor(field, &survivors[number], &mut replaced)
            }
            _ => {}
        }
    }
    find_survivors(STATE, &lines, &survivors, after)
}

fn starts_section(line: &Line) -> bool {
    line.prose().and_then(section_title).is_some() || is_awaiting_heading(line)
}

fn is_awaiting_heading(line: &Line) -> bool {
    let text = line.prose().unwrap_or_default().trim_start();
    if !text.starts_with('#') && !text.starts_with("**") {
        return false;
    }
    let title = text.to_ascii_lowercase();
    let title = title.trim_start_matches(|c: char| !c.is_alphanumeric());
    title.starts_with("awaiting") && title.contains("human")
}

fn is_delimiter(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| "|-: \t".contains(c))
}

/// Marks what may go under one `Awaiting human` heading: all down to the last paragraph with a
/// cleared id, and after that only paragraphs that go on describing a pause.
fn mark_pause_section(
    section: &[Line],
    is_cleared: impl Fn(usize) -> bool,
    survivors: &mut [Survivor],
) {
    let Some(first_cleared) = (0..section.len()).find(|&offset| is_cleared(offset)) else {
        return;
    };
    let mut start = 0;
    for paragraph in section.chunk_by(|line, next| line.is_blank() == next.is_blank()) {
        let range = start..start + paragraph.len();
        let goes_whole = start <= first_cleared
            || range.clone().any(&is_cleared)
            || indent(paragraph[0].text) > 0;
        if goes_whole {
            survivors[range].fill(Survivor::Nothing);
        } else if let Some(offset) = paragraph
            .iter()
            .position(|line| pause_key(line.text).is_some())
        {
            survivors[start + offset..range.end].fill(Survivor::Nothing);
        }
        start += paragraph.len();
    }
}

/// What must be left of a field of the cursor. `marked` is what its place allows, and `replaced`
/// holds the keys of which one field has been let go already.
fn cursor_survivor<'a>(
    field: &CursorField,
    marked: &Survivor<'a>,
    replaced: &mut Vec<Key>,
) -> Survivor<'a> {
    let may_change = match field.key {
        Key::QuestionId if !field.is_set() => return marked.clone(),
        Key::Status if field.is(AWAITING_HUMAN) => true,
        Key::Status => !field.is_prose() && !replaced.contains(&Key::Status),
        Key::NextAction => !replaced.contains(&Key::NextAction),
        _ => false,
    };
    // The engine passes over a numbered `1. Status:`, so the cursor's own may still follow.
    if field.key_is_seen && !replaced.contains(&field.key) {
        replaced.push(field.key);
    }
    match (may_change, field.is_row) {
        (false, _) => Survivor::Whole,
        (true, true) => Survivor::CellsExcept(vec![1]),
        (true, false) => Survivor::Nothing,
    }
}

/// Whether a heading, a field or a log entry starts in the middle of `line`, as after an append to
/// an unended one.
fn has_glued_line(line: &str) -> bool {
    let line = line.trim();
    if cells(line)
        .iter()
        .skip(2)
        .any(|cell| Key::parse(cell).is_some())
        && line.contains("||")
    {
        return true;
    }
    for (start, _) in line.match_indices("## ") {
        let follows_text = !line[..start].trim_start_matches('#').is_empty();
        if follows_text && (!line[..start].ends_with([' ', '`', '"']) || line.ends_with("## Log")) {
            return true;
        }
    }
    for (start, _) in line.match_indices("- ").filter(|&(start, _)| start > 0) {
        let rest = &line[start..line.floor_char_boundary(start + MAX_PROBE_BYTES)];
        if is_log_entry(rest) || CursorField::parse(rest, 0).is_some() {
            return true;
        }
    }
    false
}
