//! List items.

use super::indent;

const CHECKBOXES: [&str; 3] = ["[ ] ", "[x] ", "[X] "];

/// What follows the bullet or number, and the checkbox if there is one, on a list item's line.
pub fn list_item(line: &str) -> Option<&str> {
    let after_marker = strip_list_marker(line)?;
    if indent(after_marker) == 0 {
        return None;
    }
    let item = after_marker.trim_start();
    for checkbox in CHECKBOXES {
        if let Some(rest) = item.strip_prefix(checkbox) {
            return Some(rest.trim_start());
        }
    }
    Some(item)
}

/// What follows the `-`, `*`, `+`, `1.` or `1)` that starts `line`, even if no blank does.
pub fn strip_list_marker(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    if after_number.len() < line.len() {
        after_number.strip_prefix(['.', ')'])
    } else {
        line.strip_prefix(['-', '*', '+'])
    }
}

/// Whether the list item on `line` is ticked, and its text. None if it has no checkbox.
pub fn checkbox(line: &str) -> Option<(bool, &str)> {
    let item = strip_list_marker(line)?.trim_start();
    for checkbox in CHECKBOXES {
        if let Some(text) = item.strip_prefix(checkbox) {
            return Some((checkbox != "[ ] ", text.trim_start()));
        }
    }
    None
}
