//! Byte order marks and line endings.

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
