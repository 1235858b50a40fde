//! The fields of a pause that blank lines have cut off from its entry.

use std::ops::Range;

use super::line_kinds::{is_field_or_row, is_free_text, is_item_or_row, is_log_entry, pause_key};
use crate::markdown::{Heading, Line, indent};

/// The lines after `entry`, and before `end`, that hold a field which the entry lacks or continue
/// such a field.
pub(super) fn loose_lines(lines: &[Line], entry: &Range<usize>, end: usize) -> Vec<usize> {
    let mut seen_keys: Vec<&str> = lines[entry.clone()]
        .iter()
        .filter_map(|line| pause_key(line.text))
        .collect();
    let is_list_or_table = is_item_or_row(lines[entry.start].text);
    let mut loose = Vec::new();
    let mut field_above = None;
    for (number, line) in lines.iter().enumerate().take(end).skip(entry.end) {
        if line.fenced || Heading::parse(line.text).is_some() || is_log_entry(line.text) {
            break;
        }
        // In a list every field is an item, so `Question: ...` as a paragraph of its own is
        // somebody's note.
        let may_be_field = !is_list_or_table || is_item_or_row(line.text);
        if may_be_field
            && let Some(key) = pause_key(line.text)
            && !seen_keys.contains(&key)
        {
            seen_keys.push(key);
            field_above = Some(line.text);
            loose.push(number);
        } else if field_above.is_some_and(|field| continues_field(line, field)) {
            loose.push(number);
        } else {
            field_above = None;
        }
    }
    loose
}

/// Whether `line` is indented under the `field` above it, or wraps its free text.
fn continues_field(line: &Line, field: &str) -> bool {
    if line.is_blank() {
        return false;
    }
    indent(line.text) > 0
        || (is_free_text(field) && !is_item_or_row(line.text) && !is_field_or_row(line.text))
}
