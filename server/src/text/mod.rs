//! Byte spans, positions and edits. Nothing here knows Markdown or DevRites.

mod display;
mod edit;
mod line_index;
mod span;

pub use display::{
    counted, escape_controls, excerpt, listed, nearest, shell_word, steers_terminal, without_links,
};
pub use edit::Edit;
pub use line_index::{Encoding, LineIndex, Position};
pub use span::Span;

/// The byte order mark that Windows editors put in front of UTF-8.
pub const BOM: char = '\u{feff}';

/// `text` without its byte order mark.
pub fn strip_bom(text: &str) -> &str {
    text.strip_prefix(BOM).unwrap_or(text)
}

/// The line ending that `text` uses first.
pub fn line_ending(text: &str) -> &'static str {
    match text.find('\n') {
        Some(at) if text[..at].ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

/// `text` with every CRLF and lone CR turned into LF.
pub fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Whether two texts are equal but for what editors change unasked: a BOM, line endings and the last newline.
pub fn same_content(left: &str, right: &str) -> bool {
    let (left, right) = (strip_bom(left), strip_bom(right));
    if left.contains('\r') || right.contains('\r') {
        return same_content(&with_lf(left), &with_lf(right));
    }
    left.strip_suffix('\n').unwrap_or(left) == right.strip_suffix('\n').unwrap_or(right)
}

/// `text` trimmed, with each line break and the blanks around it made one space.
pub fn one_line(text: &str) -> String {
    let parts: Vec<&str> = text
        .split(['\r', '\n'])
        .map(str::trim)
        .filter(|part| !part.is_empty())
        .collect();
    parts.join(" ")
}

/// The line, counted from 1, on which the slice `part` of `whole` starts.
pub fn line_number(whole: &str, part: &str) -> usize {
    let before = &whole.as_bytes()[..Span::locate(part, whole).start];
    memchr::memchr_iter(b'\n', before).count() + 1
}

/// The rest of `text` after `prefix`, in any ASCII letter case.
pub fn strip_prefix_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// The slice of `whole` from the start of `first` to the end of `last`, both being slices of it.
pub fn between<'a>(whole: &'a str, first: &str, last: &str) -> &'a str {
    Span::locate(first, whole)
        .to(Span::locate(last, whole))
        .slice(whole)
}
