//! Emphasis, backticks and quotes around a piece of text.

/// The characters of emphasis and code spans.
pub const MARKUP_CHARS: [char; 3] = ['*', '_', '`'];

/// The longer marks come first, so that `**` is not taken for `*`.
pub(super) const EMPHASIS_MARKS: [&str; 5] = ["**", "__", "`", "*", "_"];
const QUOTES: [&str; 2] = ["\"", "'"];

/// `text` without the emphasis, backticks or quotes that enclose all of it.
pub fn unwrap_markup(mut text: &str) -> &str {
    while let Some(inside) = strip_enclosing_marks(text) {
        text = inside.trim();
    }
    text
}

fn strip_enclosing_marks(text: &str) -> Option<&str> {
    if !text.starts_with(|c: char| c.is_ascii_punctuation()) {
        return None;
    }
    for mark in EMPHASIS_MARKS.into_iter().chain(QUOTES) {
        if let Some(after_opener) = text.strip_prefix(mark)
            && let Some(inside) = after_opener.strip_suffix(mark)
            && !inside.is_empty()
        {
            return Some(inside);
        }
    }
    None
}

/// What is inside the pair of backticks that encloses `text`.
pub fn strip_backticks(text: &str) -> Option<&str> {
    text.strip_prefix('`')?.strip_suffix('`')
}
