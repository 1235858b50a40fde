//! What the edits to both files have in common.

use crate::text::{Edit, Span, line_ending};

/// Applies the edits that `plan` makes for `text`.
///
/// The plan sees a text whose last line is ended too, so that it can add a line after any other. A
/// text that had no last newline gets none.
pub(super) fn edit_lines(text: &str, plan: impl FnOnce(&str) -> Vec<Edit>) -> String {
    let added = if text.is_empty() || text.ends_with('\n') {
        ""
    } else {
        line_ending(text)
    };
    let ended = format!("{text}{added}");
    let mut result = Edit::apply_all(plan(&ended), &ended);
    if result.ends_with(added) {
        result.truncate(result.len() - added.len());
    }
    result
}

/// Puts `value` in the place of the slice `old` of `text`, which follows a colon or lies in a cell.
pub(super) fn set_value(text: &str, old: &str, value: &str) -> Edit {
    let span = Span::locate(old, text);
    let needs_blank =
        text[..span.start].ends_with(':') && !old.starts_with(|c: char| !c.is_whitespace());
    let blank = if needs_blank { " " } else { "" };
    Edit::replace(span, format!("{blank}{value}"))
}
