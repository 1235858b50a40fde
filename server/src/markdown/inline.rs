//! Markup inside a line: emphasis, quotes and code spans.

use crate::text::split_while;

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

/// The parts of `line` that lie in no code span. What follows a span that is not closed counts as
/// code.
pub fn outside_code(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line;
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let (prose, code) = rest.split_at(rest.find('`').unwrap_or(rest.len()));
        rest = skip_code_span(code);
        Some(prose)
    })
}

/// What follows the code span that `text` starts with. Only a run of as many backticks closes it.
fn skip_code_span(text: &str) -> &str {
    let (opener, mut rest) = split_while(text, |c| c == '`');
    while let Some(start) = rest.find('`') {
        let (backticks, after) = split_while(&rest[start..], |c| c == '`');
        if backticks == opener {
            return after;
        }
        rest = after;
    }
    ""
}
