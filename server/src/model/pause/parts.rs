//! The parts of a pause, which are all that a resolve removes: the rows of its table, and its
//! fields with a known key, each with the lines that continue it.
//!
//! Agents append notes and log lines to `state.md`, and the pause is often the last thing in it. So
//! whatever is not named here stays, even if it stands between two fields.

use std::collections::HashSet;
use std::ops::Range;

use super::line_kinds::{is_log_entry, pause_key, starts_with_date};
use crate::markdown::{
    Border, Field, Heading, Line, Row, Table, TableOptions, indent, is_lead_in, list_item,
};
use crate::model::CursorField;
use crate::model::questions::Gate;
use crate::text::{Span, split_while, strip_prefix_any_case};

/// Enough of a line to tell a field or a log entry by.
const MAX_PROBE_BYTES: usize = 48;

/// The lines of each part of the pause whose id is on `id_line`. Its `entry` is the run of lines
/// around that id, and no other pause has a line in its `territory`.
pub(super) fn find_parts(
    lines: &[Line],
    id_line: usize,
    entry: &Range<usize>,
    territory: Range<usize>,
) -> Vec<Range<usize>> {
    let table = Table::extent_around(lines, id_line, entry);
    let is_list_or_table = !table.is_empty() || starts_an_item(lines, entry, id_line);
    let mut seen_keys = HashSet::new();
    let mut parts = Vec::new();
    let territory = between_headings(lines, id_line, territory);
    let mut number = territory.start;
    while number < territory.end {
        let line = lines[number];
        let mut end = number + 1;
        let limit = if number < id_line {
            id_line
        } else {
            territory.end
        };
        let key = line.prose().and_then(pause_key);
        let is_part = if number == id_line {
            true
        } else if table.contains(&number) {
            is_row_like(line.text, lines[id_line].text)
        } else if Table::has_header(&lines[number..limit], Border::Opening) {
            // A table of its own, such as `| Slice | State |`.
            number += Table::starting_at(&lines[..limit], number, TableOptions::ADJOINING)
                .rows
                .len();
            continue;
        } else {
            // Beside a list, `Impact: staging is down` at the margin is somebody's note. So is a
            // second field with the same key.
            let is_in_form = !is_list_or_table
                || list_item(line.text).is_some()
                || Row::parse(line.text).is_some()
                || (indent(line.text) > 0 && entry.contains(&number));
            is_in_form && key.is_some_and(|key| key != "qid" && !seen_keys.contains(&key))
        };
        if is_part {
            if let Some(key) = key {
                seen_keys.insert(key);
                end = end_of_field(&lines[..limit], number, key);
            }
            parts.push(number..end);
        } else if !line.is_blank() {
            // What is indented under a note is the note's, whatever its key. But an item such as
            // `- pause 1` has the id itself under it.
            let under_note = end_of_indented(&lines[..territory.end], number);
            if !(number..under_note).contains(&id_line) {
                end = under_note;
            }
            // So is the list that `Notes from the call:` leads.
            if number > id_line && is_lead_in(line.text) {
                end = end_of_list(&lines[..territory.end], number + 1).max(end);
            }
        }
        number = end;
    }
    parts
}

/// The lines of `territory` that no heading parts from `id_line`.
fn between_headings(lines: &[Line], id_line: usize, territory: Range<usize>) -> Range<usize> {
    let is_heading = |&number: &usize| lines[number].prose().and_then(Heading::parse).is_some();
    let above = (territory.start..id_line).rfind(is_heading);
    let below = (id_line + 1..territory.end).find(is_heading);
    above.map_or(territory.start, |number| number + 1)..below.unwrap_or(territory.end)
}

/// The line after those that are blank, or indented further than line `start`.
fn end_of_indented(lines: &[Line], start: usize) -> usize {
    let depth = indent(lines[start].text);
    let is_under = |line: &&Line| line.is_blank() || indent(line.text) > depth;
    start + 1 + lines[start + 1..].iter().take_while(is_under).count()
}

/// The line after the items from `start` on, and what is indented under them.
fn end_of_list(lines: &[Line], start: usize) -> usize {
    let is_in_list =
        |line: &&Line| line.is_blank() || indent(line.text) > 0 || list_item(line.text).is_some();
    start + lines[start..].iter().take_while(is_in_list).count()
}

/// Whether the id stands in a list item, on its first line or indented under it.
fn starts_an_item(lines: &[Line], entry: &Range<usize>, id_line: usize) -> bool {
    list_item(lines[id_line].text).is_some() || list_item(lines[entry.start].text).is_some()
}

/// Whether `line` is a row of the same table as `id_row`. A log that is kept as a table, as in
/// `| 2026-03-05 | build | tests red |`, may have been appended right under it.
fn is_row_like(line: &str, id_row: &str) -> bool {
    let (Some(row), Some(id_row)) = (Row::parse_lenient(line), Row::parse_lenient(id_row)) else {
        return false;
    };
    if row.is_delimiter() || pause_key(line).is_some() {
        return true;
    }
    let first_cell = row.cells().next().unwrap_or_default();
    row.cells().count() == id_row.cells().count() && !starts_with_date(first_cell.trim())
}

/// The line after the last that continues the field with this `key` on line `start`.
fn end_of_field(lines: &[Line], start: usize, key: &str) -> usize {
    let mut end = start + 1;
    let first = lines[start].text;
    let Some(field) = Field::parse(first) else {
        return end;
    };
    // `gate: blocking` is whole, so a line that is indented under it is a note.
    let has_value_below = matches!(field.value, "" | "|" | ">" | "|-" | ">-");
    let is_free_text = matches!(key, "question" | "options" | "proposed" | "impact");
    if Row::parse_lenient(first).is_some() || !(has_value_below || is_free_text) {
        return end;
    }
    let mut numbers_at_margin = Vec::new();
    for (number, line) in lines.iter().enumerate().skip(start + 1) {
        if line.is_blank() {
            if has_value_below {
                continue;
            }
            break;
        }
        let is_continued = if indent(line.text) > indent(first) {
            line.fenced || !starts_something_else(line.text, &field)
        } else if key == "options"
            && has_value_below
            && let Some(item) = item_number(line)
        {
            // A formatter moves the whole list of options to the margin, and counts up or gives
            // each item the same number. Any other item starts a list of its own.
            let is_next_option = match numbers_at_margin[..] {
                [] => end == start + 1,
                [first, .., last] if first != last => item.checked_sub(1) == Some(last),
                [first, ..] => matches!(item.checked_sub(first), Some(0 | 1)),
            };
            numbers_at_margin.push(item);
            is_next_option
        } else {
            false
        };
        if !is_continued {
            break;
        }
        end = number + 1;
    }
    if key == "question" && end == start + 1 && !field.value.ends_with(['?', '.', '!', '？', '。'])
    {
        end += wrapped_line_count(&lines[end..]);
    }
    end
}

/// Whether `line`, which is indented under `field`, is another field or a log entry.
fn starts_something_else(line: &str, field: &Field) -> bool {
    if field.key.eq_ignore_ascii_case("options") && list_item(line).is_some() {
        return false;
    }
    // The fields of one list item stand under its first key, just where its text would wrap.
    let is_under_key = indent(line) <= field.lead.len();
    let is_field = Field::parse(line).is_some_and(|other| {
        !other.key.contains(' ') && (other.value.is_empty() || line.contains(": "))
    });
    is_log_entry(line.trim_start()) || (is_under_key && (is_field || pause_key(line).is_some()))
}

fn item_number(line: &Line) -> Option<u32> {
    let text = line.prose()?;
    list_item(text)?;
    let (digits, _) = split_while(text, |c| c.is_ascii_digit());
    digits.parse().ok()
}

/// How many of `lines` finish a question that breaks off in mid-sentence: they go on in lower case,
/// up to its question mark. With no such mark they may as well be a note.
fn wrapped_line_count(lines: &[Line]) -> usize {
    for (index, line) in lines.iter().enumerate() {
        if line.fenced || !line.text.starts_with(char::is_lowercase) || line.text.contains(": ") {
            break;
        }
        if line.text.trim_end().ends_with('?') {
            return index + 1;
        }
    }
    0
}

/// What an agent has appended to `line` because the file lacked a last newline: the
/// `## Log` of `- gate: blocking## Log`.
pub fn appended_text(line: &str) -> Option<&str> {
    let line = line.trim_end();
    if let Some(row) = Row::parse_lenient(line) {
        // The key and the value come first. An empty cell is where two rows meet.
        let third_cell = row.cells().nth(2)?;
        let rest = &line[Span::locate(third_cell, line).start..];
        let is_appended = !row.is_closed() || third_cell.is_empty();
        return is_appended.then_some(rest);
    }
    if pause_key(line) == Some("gate") {
        let value = Field::parse(line)?.value;
        for gate in Gate::ALL {
            if let Some(rest) = strip_prefix_any_case(value, gate.as_str())
                && rest.starts_with(|c: char| c.is_alphanumeric() || "-#|".contains(c))
            {
                return Some(rest);
            }
        }
    }
    // After a blank or a quote it is the field's own text, as in `Ship it - risk: low`.
    joined_lines(line).find(|rest| {
        let before = &line[..line.len() - rest.len()];
        !before.ends_with([' ', '\t', '`', '"', '\'', '('])
    })
}

/// Each end of `text` that would be a field of the cursor, a log entry or a section's heading if
/// it had a line of its own.
pub fn joined_lines(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices(['-', '#']).filter_map(|(start, _)| {
        let (before, rest) = text.split_at(start);
        if before.is_empty() || before.ends_with('#') {
            return None;
        }
        let probe = &rest[..rest.floor_char_boundary(MAX_PROBE_BYTES)];
        let is_item = probe.starts_with("- ")
            && (is_log_entry(probe) || CursorField::parse(probe, 0).is_some());
        (is_item || probe.starts_with("## ")).then_some(rest)
    })
}
