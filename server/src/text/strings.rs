//! What `str` lacks: searches, numbers, byte order marks and line endings.

use memchr::{memchr, memmem};

/// Whether `text` has any of `needles`. On a whole file this is far cheaper than a loop over its
/// lines.
pub fn contains_any(text: &str, needles: &[&str]) -> bool {
    needles.iter().any(|needle| find(text, needle).is_some())
}

/// The offset of `needle` in `text`.
///
/// A search for one byte is several times as fast as one for a word, and most files lack even the
/// first byte of a needle such as `<<<<<<<`.
pub fn find(text: &str, needle: &str) -> Option<usize> {
    let start = memchr(*needle.as_bytes().first()?, text.as_bytes())?;
    let offset = memmem::find(&text.as_bytes()[start..], needle.as_bytes())?;
    Some(start + offset)
}

/// The rest of `text` after `prefix`, in any ASCII letter case.
pub fn strip_prefix_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    if start.eq_ignore_ascii_case(prefix) {
        Some(rest)
    } else {
        None
    }
}

/// Cuts `text` before the first character that `predicate` rejects.
pub fn split_while(text: &str, predicate: impl Fn(char) -> bool) -> (&str, &str) {
    let rest = text.trim_start_matches(predicate);
    text.split_at(text.len() - rest.len())
}

/// The runs of letters and digits in `text`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

/// Whether `text` is one or more ASCII digits, as the engine wants a number. Rust's own parser
/// also takes a sign.
pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `text` is digits with no leading zero: `0` or `70`, but not `07`.
pub fn is_unpadded_number(text: &str) -> bool {
    is_digits(text) && (text == "0" || !text.starts_with('0'))
}

/// The byte order mark that Windows editors put in front of UTF-8.
pub const BOM: char = '\u{feff}';

/// `text` without its byte order mark.
pub fn strip_bom(text: &str) -> &str {
    text.strip_prefix(BOM).unwrap_or(text)
}

/// The line ending that `text` uses first.
pub fn line_ending(text: &str) -> &'static str {
    match text.split_once('\n') {
        Some((first_line, _)) if first_line.ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

/// `text` with every CRLF and lone CR turned into LF.
pub fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// `text` trimmed, with each line break and the blanks around it made one space.
pub fn one_line(text: &str) -> String {
    if find_line_break(text.as_bytes()).is_none() {
        return text.trim().to_owned();
    }
    let lines: Vec<&str> = text
        .split(['\r', '\n'])
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    lines.join(" ")
}

/// The range of the first LF, CRLF or lone CR in `bytes`.
pub(super) fn find_line_break(bytes: &[u8]) -> Option<std::ops::Range<usize>> {
    let start = memchr::memchr2(b'\n', b'\r', bytes)?;
    let length = if bytes[start..].starts_with(b"\r\n") {
        2
    } else {
        1
    };
    Some(start..start + length)
}

/// `text` without blank lines or blanks at its ends, and without the indent that all its lines
/// share. To trim the first line alone would shift it against the others, as in a piece of code.
pub fn unindented(text: &str) -> String {
    let text = with_lf(text.trim_end());
    let lines: Vec<&str> = text.lines().skip_while(|it| it.trim().is_empty()).collect();
    let mut margin = usize::MAX;
    for line in lines.iter().filter(|line| !line.trim().is_empty()) {
        margin = margin.min(line.len() - line.trim_start_matches([' ', '\t']).len());
    }
    let mut result = Vec::new();
    for line in lines {
        let is_blank = line.trim().is_empty();
        result.push(if is_blank { "" } else { &line[margin..] });
    }
    result.join("\n")
}
