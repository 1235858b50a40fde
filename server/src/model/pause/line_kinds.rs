//! Telling apart the lines in and around a pause.

use crate::markdown::{Field, Row, indent, list_item};
use crate::model::cursor_key::is_same_key;

/// The keys of a pause's fields. `question_id` counts as `qid`.
const PAUSE_KEYS: [&str; 10] = [
    "qid",
    "gate",
    "question",
    "options",
    "proposed",
    "raised_at",
    "blocking_slices",
    "slice",
    "route",
    "impact",
];

/// With more words before its colon, a line is a sentence and no field.
const MAX_KEY_WORDS: usize = 3;

/// The one of [`PAUSE_KEYS`] that `line` sets, as a bullet or as a row.
pub fn pause_key(line: &str) -> Option<&'static str> {
    let key = match Row::parse_lenient(line) {
        Some(row) => row.cells().next()?,
        None => Field::parse(line)?.key,
    };
    if is_same_key("question_id", key) {
        return Some("qid");
    }
    PAUSE_KEYS.into_iter().find(|known| is_same_key(known, key))
}

/// Whether `line` is an item of the log, such as `- 2026-03-04 build: paused`. No pause reaches
/// over one.
pub(super) fn is_log_entry(line: &str) -> bool {
    indent(line) == 0 && list_item(line).is_some_and(starts_with_date)
}

/// The date may stand in brackets or emphasis, as in `[2026-03-05T09:45:00Z]`.
pub(super) fn starts_with_date(text: &str) -> bool {
    matches!(
        text.trim_start_matches(['[', '(', '*', '`']).as_bytes(),
        [b'1'..=b'2', _, _, _, b'-', b'0'..=b'1', ..]
    )
}

pub(super) fn is_item_or_row(line: &str) -> bool {
    list_item(line).is_some() || Row::parse(line).is_some()
}

pub(super) fn is_field_or_row(line: &str) -> bool {
    Row::parse_lenient(line).is_some()
        || Field::parse(line).is_some_and(|field| field.key.split(' ').count() <= MAX_KEY_WORDS)
}

/// Whether the field on `line` holds sentences or a list, which may go on at column 0.
pub(super) fn is_free_text(line: &str) -> bool {
    Row::parse_lenient(line).is_none()
        && matches!(pause_key(line), Some("question" | "options" | "proposed"))
}
