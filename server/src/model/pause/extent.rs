//! Which lines of an `Awaiting human` section belong to which entry.
//!
//! An entry is either one list item with its fields indented under it, or a run of fields that
//! stand side by side.

use std::ops::Range;

use super::line_kinds::{is_field_or_row, is_free_text, is_item_or_row, is_log_entry, pause_key};
use crate::markdown::{Border, Field, Heading, Line, Table, indent, list_item};

/// The lines of the entry around each of `id_lines`. `body` is the section without its heading.
pub(super) fn entry_extents(
    lines: &[Line],
    body: Range<usize>,
    id_lines: &[usize],
) -> Vec<Range<usize>> {
    let items = entry_items(lines, body.clone(), id_lines);
    let is_nested_list = items
        .iter()
        .any(|item| ids_within(id_lines, item).len() == 1 && has_indented_field(lines, item));
    let mut extents = Vec::new();
    for (index, &id_line) in id_lines.iter().enumerate() {
        if is_nested_list
            && let Some(item) = item_around(&items, id_line)
            && ids_within(id_lines, item).len() == 1
        {
            extents.push(item.clone());
        } else {
            extents.push(flat_entry(lines, &body, id_lines, index));
        }
    }
    extents
}

fn ids_within<'ids>(id_lines: &'ids [usize], range: &Range<usize>) -> &'ids [usize] {
    let first = id_lines.partition_point(|&line| line < range.start);
    let end = id_lines.partition_point(|&line| line < range.end);
    &id_lines[first..end]
}

/// The list items that may each be an entry.
fn entry_items(lines: &[Line], body: Range<usize>, id_lines: &[usize]) -> Vec<Range<usize>> {
    let mut items = Vec::new();
    for item in outermost_items(lines, body) {
        // An item such as `- pauses:` only groups the entries under it.
        let ids = ids_within(id_lines, &item);
        if ids.len() > 1 && ids[0] > item.start {
            items.extend(outermost_items(lines, item.start + 1..item.end));
        } else {
            items.push(item);
        }
    }
    items
}

/// The outermost list items in `range`, each with the indented lines under it.
fn outermost_items(lines: &[Line], range: Range<usize>) -> Vec<Range<usize>> {
    let mut items: Vec<Range<usize>> = Vec::new();
    // The indent of the last item, until a line that is no deeper ends it.
    let mut open_indent = None;
    for number in range {
        let line = &lines[number];
        if line.is_blank() {
            continue;
        }
        let is_nested = open_indent.is_some_and(|open| indent(line.text) > open);
        if is_nested && let Some(item) = items.last_mut() {
            item.end = number + 1;
        } else if !line.fenced && list_item(line.text).is_some() {
            items.push(number..number + 1);
            open_indent = Some(indent(line.text));
        } else {
            open_indent = None;
        }
    }
    items
}

fn item_around(items: &[Range<usize>], line: usize) -> Option<&Range<usize>> {
    let index = items.partition_point(|item| item.end <= line);
    items.get(index).filter(|item| item.contains(&line))
}

fn has_indented_field(lines: &[Line], item: &Range<usize>) -> bool {
    lines[item.start + 1..item.end]
        .iter()
        .filter_map(|line| Field::parse(line.text))
        .any(|field| field.key.starts_with(char::is_alphabetic))
}

/// The entry around `id_lines[index]`, where its fields stand side by side.
fn flat_entry(
    lines: &[Line],
    body: &Range<usize>,
    id_lines: &[usize],
    index: usize,
) -> Range<usize> {
    let id_line = id_lines[index];
    let next_id = id_lines.get(index + 1).copied();
    // The search stops at the neighbouring ids, or many entries in one paragraph would take
    // quadratic time.
    let earliest = if index == 0 {
        body.start
    } else {
        id_lines[index - 1]
    };
    let latest = next_id.map_or(body.end, |next| next + 1);
    let paragraph = paragraph_around(lines, id_line, earliest..latest);

    // In a paragraph with several ids, a field above one of them may belong to the entry before.
    let mut start = id_line;
    if ids_within(id_lines, &paragraph).len() == 1 {
        start = start_of_fields(lines, paragraph.start, id_line);
    }
    // So it does if the first entry starts with its id, whatever blank lines and notes lie between.
    // Only a table with a header of its own is sure to be the next entry.
    if index > 0 && !follows_field(lines, id_lines[0]) {
        let header = (start..id_line)
            .find(|&number| Table::has_header(&lines[number..=id_line], Border::Opening));
        start = header.unwrap_or(id_line);
    }
    let limit = paragraph.end.min(next_id.unwrap_or(body.end));
    start..end_of_fields(lines, id_line, limit)
}

/// Whether a field of the pause stands right above `id_line`, at the same indent.
fn follows_field(lines: &[Line], id_line: usize) -> bool {
    let [.., above, id] = &lines[..=id_line] else {
        return false;
    };
    pause_key(above.text).is_some() && indent(above.text) == indent(id.text)
}

/// The lines around `number`, within `bounds`, up to a blank line, heading or fence on either side.
fn paragraph_around(lines: &[Line], number: usize, bounds: Range<usize>) -> Range<usize> {
    let mut paragraph = number..number + 1;
    while paragraph.start > bounds.start && !ends_paragraph(&lines[paragraph.start - 1]) {
        paragraph.start -= 1;
    }
    while paragraph.end < bounds.end && !ends_paragraph(&lines[paragraph.end]) {
        paragraph.end += 1;
    }
    paragraph
}

fn ends_paragraph(line: &Line) -> bool {
    line.fenced || line.is_blank() || Heading::parse(line.text).is_some()
}

/// The first of the rows, list items and indented lines that lead up to `id_line`, from `earliest`
/// on.
fn start_of_fields(lines: &[Line], earliest: usize, id_line: usize) -> usize {
    let mut start = id_line;
    while start > earliest {
        let above = lines[start - 1].text;
        if !is_item_or_row(above) && indent(above) == 0 {
            break;
        }
        start -= 1;
    }
    start
}

/// Where the fields under `id_line` end, at `limit` at the latest. A note or a log line that an
/// agent appended right under them is no part of the entry.
fn end_of_fields(lines: &[Line], id_line: usize, limit: usize) -> usize {
    let mut end = id_line + 1;
    let mut may_wrap = false;
    for (number, line) in lines.iter().enumerate().take(limit).skip(id_line + 1) {
        if is_log_entry(line.text) {
            break;
        }
        if is_field_or_row(line.text) {
            may_wrap = is_free_text(line.text);
            end = number + 1;
        } else if may_wrap || indent(line.text) > 0 {
            end = number + 1;
        }
    }
    end
}
