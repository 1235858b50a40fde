//! Pauses: the places in `state.md` that name a question, and how far each entry reaches.

use std::ops::Range;

use super::cursor_key::is_same_key;
use super::{CursorField, Key};
use crate::markdown::{Field, Heading, Line, Row, indent, list_item};

/// A field that names the question on which the agent waits.
#[derive(Clone, Debug)]
pub struct Pause<'a> {
    pub id: &'a str,
    /// The lines of the entry; for a cursor field, its own line.
    pub lines: Range<usize>,
    /// The line of the `Awaiting human` heading above the entry; none for a cursor field.
    pub heading: Option<usize>,
    /// The lines of its fields that stand apart from the entry, as those of a list with blank lines
    /// do.
    pub loose_lines: Vec<usize>,
}

/// The fields that describe a pause, besides its id.
const PAUSE_KEYS: [&str; 5] = [
    "gate",
    "question",
    "proposed",
    "raised_at",
    "blocking_slices",
];

/// The one of [`PAUSE_KEYS`] that `line` sets, as a bullet or as a row.
pub fn pause_key(line: &str) -> Option<&'static str> {
    let key = match Row::parse_lenient(line) {
        Some(row) => row.cells().next()?,
        None => Field::parse(line)?.key,
    };
    PAUSE_KEYS.into_iter().find(|known| is_same_key(known, key))
}

/// Whether `line` is an item of the log, such as `- 2026-03-04 build: paused`. No pause reaches
/// over one.
pub fn is_log_entry(line: &str) -> bool {
    let Some(item) = list_item(line) else {
        return false;
    };
    indent(line) == 0
        && matches!(
            item.as_bytes(),
            [b'1'..=b'2', _, _, _, b'-', b'0'..=b'1', ..]
        )
}

/// Every pause, in order. `sections` are the lines under each `Awaiting human` heading.
pub(super) fn find<'a>(
    lines: &[Line<'a>],
    fields: &[CursorField<'a>],
    sections: &[Range<usize>],
) -> Vec<Pause<'a>> {
    let is_id_key = |field: &&CursorField| {
        field.key == Key::QuestionId && (field.value.contains(['-', '_']) || !field.is_caption)
    };
    let as_cursor_field = |field: &CursorField<'a>| Pause {
        id: field.value,
        lines: field.number..field.number + 1,
        heading: None,
        loose_lines: Vec::new(),
    };
    // A key that names no question is no pause, but it still ends the entry before it.
    let id_keys = || fields.iter().filter(is_id_key);
    let mut pauses: Vec<Pause> = id_keys().map(as_cursor_field).collect();
    for section in sections {
        let body = section.start + 1..section.end;
        let entries = within(&mut pauses, &body);
        entries
            .iter_mut()
            .for_each(|pause| pause.heading = Some(section.start));
        extend_entries(lines, body.clone(), entries);
        for index in 0..entries.len() {
            let end = entries
                .get(index + 1)
                .map_or(body.end, |next| next.lines.start);
            entries[index].loose_lines = loose_lines(lines, &entries[index].lines, end);
        }
    }
    id_keys()
        .zip(pauses)
        .filter(|(field, _)| field.is_set())
        .map(|(_, pause)| pause)
        .collect()
}

fn within<'p, 'a>(pauses: &'p mut [Pause<'a>], lines: &Range<usize>) -> &'p mut [Pause<'a>] {
    let first = pauses.partition_point(|pause| pause.lines.start < lines.start);
    let last = pauses.partition_point(|pause| pause.lines.start < lines.end);
    &mut pauses[first..last]
}

/// Widens each pause from the line of its id to its whole entry.
fn extend_entries(lines: &[Line], body: Range<usize>, pauses: &mut [Pause]) {
    // An item such as `- pauses:` only groups the entries under it.
    let ungrouped = |item: Range<usize>| match within(pauses, &item) {
        [first, _, ..] if first.lines.start > item.start => {
            list_items(lines, item.start + 1..item.end)
        }
        _ => vec![item],
    };
    let items: Vec<_> = list_items(lines, body.clone())
        .into_iter()
        .flat_map(ungrouped)
        .collect();
    let is_field = |line: &Line| {
        Field::parse(line.text).is_some_and(|field| field.key.starts_with(char::is_alphabetic))
    };
    let has_indented_field =
        |item: &Range<usize>| lines[item.start + 1..item.end].iter().any(is_field);
    let is_list_form = items
        .iter()
        .any(|item| within(pauses, item).len() == 1 && has_indented_field(item));
    let id_lines: Vec<usize> = pauses.iter().map(|pause| pause.lines.start).collect();
    let is_sole_id = |index: usize, range: &Range<usize>| {
        let neighbours = [index.checked_sub(1), Some(index + 1)];
        !neighbours
            .into_iter()
            .flatten()
            .filter_map(|other| id_lines.get(other))
            .any(|line| range.contains(line))
    };
    for (index, pause) in pauses.iter_mut().enumerate() {
        let at = id_lines[index];
        let item = items
            .get(items.partition_point(|item| item.end <= at))
            .filter(|item| item.contains(&at));
        let floor = index
            .checked_sub(1)
            .map_or(body.start, |previous| id_lines[previous]);
        let next_id = id_lines.get(index + 1).copied();
        pause.lines = match item.filter(|item| is_list_form && is_sole_id(index, item)) {
            Some(item) => item.clone(),
            None => {
                let paragraph =
                    paragraph_around(lines, at, floor..next_id.map_or(body.end, |next| next + 1));
                let start = if is_sole_id(index, &paragraph) {
                    first_field(lines, paragraph.start..at)
                } else {
                    at
                };
                start..end_of_fields(lines, at..paragraph.end.min(next_id.unwrap_or(usize::MAX)))
            }
        };
    }
}

/// Where the fields in `entry` end. A note or a log line that an agent appended right under them is
/// no part of it.
fn end_of_fields(lines: &[Line], entry: Range<usize>) -> usize {
    let mut end = entry.start + 1;
    let mut may_wrap = false;
    for number in entry.start + 1..entry.end {
        let text = lines[number].text;
        if is_log_entry(text) {
            break;
        }
        if is_field_or_row(text) {
            may_wrap = is_free_text(text);
        } else if indent(text) == 0 && !may_wrap {
            continue;
        }
        end = number + 1;
    }
    end
}

fn is_field_or_row(line: &str) -> bool {
    let is_short_key = |field: Field| field.key.split(' ').count() <= 3;
    Row::parse_lenient(line).is_some() || Field::parse(line).is_some_and(is_short_key)
}

/// Whether the field on `line` holds sentences or a list, which may go on at column 0.
fn is_free_text(line: &str) -> bool {
    let is_options =
        Field::parse(line).is_some_and(|field| field.key.eq_ignore_ascii_case("options"));
    Row::parse_lenient(line).is_none()
        && (is_options || matches!(pause_key(line), Some("question" | "proposed")))
}

/// The lines after `entry`, and before `end`, that hold a field which the entry lacks or continue
/// such a field.
fn loose_lines(lines: &[Line], entry: &Range<usize>, end: usize) -> Vec<usize> {
    let mut seen: Vec<&str> = lines[entry.clone()]
        .iter()
        .filter_map(|line| pause_key(line.text))
        .collect();
    let mut loose = Vec::new();
    let mut field_above: Option<&str> = None;
    for (number, line) in lines.iter().enumerate().take(end).skip(entry.end) {
        if line.fenced || Heading::parse(line.text).is_some() || is_log_entry(line.text) {
            break;
        }
        // In a loose list every field is an item. `Question: ...` as a paragraph of its own is
        // somebody's note.
        let is_item = list_item(line.text).is_some() || Row::parse(line.text).is_some();
        let is_wrapped = |above| is_free_text(above) && !is_item && !is_field_or_row(line.text);
        if let Some(key) = pause_key(line.text).filter(|key| !seen.contains(key))
            && (is_item
                || list_item(lines[entry.start].text).is_none()
                    && Row::parse(lines[entry.start].text).is_none())
        {
            seen.push(key);
            field_above = Some(line.text);
            loose.push(number);
        } else if !line.is_blank()
            && field_above.is_some_and(|above| indent(line.text) > 0 || is_wrapped(above))
        {
            loose.push(number);
        } else {
            field_above = None;
        }
    }
    loose
}

/// The lines around `at`, within `bounds`, up to a blank line, heading or fence on either side.
fn paragraph_around(lines: &[Line], at: usize, bounds: Range<usize>) -> Range<usize> {
    let breaks = |&number: &usize| {
        let line = &lines[number];
        line.fenced || line.is_blank() || Heading::parse(line.text).is_some()
    };
    let start = (bounds.start..at)
        .rev()
        .find(breaks)
        .map_or(bounds.start, |number| number + 1);
    start..(at + 1..bounds.end).find(breaks).unwrap_or(bounds.end)
}

/// The first of the rows or list items that lead up to the end of `before`.
fn first_field(lines: &[Line], before: Range<usize>) -> usize {
    let belongs =
        |text| Row::parse(text).is_some() || list_item(text).is_some() || indent(text) > 0;
    before
        .clone()
        .rev()
        .take_while(|&number| belongs(lines[number].text))
        .last()
        .unwrap_or(before.end)
}

/// The outermost list items in `body`, each with the indented lines under it.
fn list_items(lines: &[Line], body: Range<usize>) -> Vec<Range<usize>> {
    let mut items: Vec<Range<usize>> = Vec::new();
    let mut open_indent = None;
    for number in body.filter(|&number| !lines[number].is_blank()) {
        let line = &lines[number];
        match items
            .last_mut()
            .filter(|_| open_indent.is_some_and(|open| indent(line.text) > open))
        {
            Some(item) => item.end = number + 1,
            None => {
                open_indent = line.prose().and_then(list_item).map(|_| indent(line.text));
                items.extend(open_indent.map(|_| number..number + 1));
            }
        }
    }
    items
}
