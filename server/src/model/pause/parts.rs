//! The parts of a pause, which are all that a resolve removes: the rows of its table, and its
//! fields with a known key, each with the lines that continue it.
//!
//! Agents append notes and log lines to `state.md`, and the pause is often the last thing in it. So
//! whatever is not named here stays, even if it stands between two fields.

use std::ops::Range;

use super::line_kinds::{is_log_entry, pause_key, starts_with_date};
use crate::markdown::{Field, Heading, Line, Row, indent, list_item};
use crate::model::CursorField;
use crate::model::questions::Gate;
use crate::text::{Span, strip_prefix_any_case};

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
    let table = table_around(lines, id_line, entry);
    let is_list_or_table = !table.is_empty() || starts_an_item(lines, entry, id_line);
    let mut seen_keys = Vec::new();
    let mut parts = Vec::new();
    let mut number = territory.start;
    while number < territory.end {
        let line = lines[number];
        let mut end = number + 1;
        if number > id_line && !line.fenced && Heading::parse(line.text).is_some() {
            break;
        }
        let key = line.prose().and_then(pause_key);
        let is_part = if number == id_line {
            true
        } else if table.contains(&number) {
            is_row_like(line.text, lines[id_line].text)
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
                seen_keys.push(key);
                let limit = if number < id_line {
                    id_line
                } else {
                    territory.end
                };
                end = end_of_field(&lines[..limit], number, key);
            }
            parts.push(number..end);
        }
        number = end;
    }
    parts
}

/// The rows of `entry` that adjoin `id_line`. Empty if the id is not in a row.
fn table_around(lines: &[Line], id_line: usize, entry: &Range<usize>) -> Range<usize> {
    let is_row = |number: usize| Row::parse_lenient(lines[number].text).is_some();
    if !is_row(id_line) {
        return id_line..id_line;
    }
    let mut table = id_line..id_line + 1;
    while table.start > entry.start && is_row(table.start - 1) {
        table.start -= 1;
    }
    while table.end < entry.end && is_row(table.end) {
        table.end += 1;
    }
    table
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
    for (number, line) in lines.iter().enumerate().skip(start + 1) {
        if line.is_blank() {
            if has_value_below {
                continue;
            }
            break;
        }
        let is_continued = if indent(line.text) > indent(first) {
            line.fenced || !starts_something_else(line.text, &field)
        } else {
            // A formatter moves the list of options to the margin.
            key == "options" && has_value_below && is_numbered_item(line)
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

fn is_numbered_item(line: &Line) -> bool {
    !line.fenced
        && line.text.starts_with(|c: char| c.is_ascii_digit())
        && list_item(line.text).is_some()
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
    for (start, _) in line.match_indices(['-', '#']) {
        let (before, rest) = line.split_at(start);
        if before.is_empty() || before.ends_with([' ', '\t', '#', '`', '"', '\'', '(']) {
            continue;
        }
        let probe = &rest[..rest.floor_char_boundary(MAX_PROBE_BYTES)];
        let is_item = probe.starts_with("- ")
            && (is_log_entry(probe) || CursorField::parse(probe, 0).is_some());
        if is_item || probe.starts_with("## ") {
            return Some(rest);
        }
    }
    None
}
