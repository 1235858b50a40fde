//! ATX headings.

use super::indent;

/// Markdown takes a line with a deeper indent for code.
pub const MAX_HEADING_INDENT: usize = 3;

/// A line of one to six `#` and a title.
#[derive(Clone, Copy, Debug)]
pub struct Heading<'a> {
    pub level: usize,
    pub title: &'a str,
}

impl<'a> Heading<'a> {
    /// The heading that Markdown sees on `line`.
    pub fn parse(line: &'a str) -> Option<Self> {
        let heading = Self::parse_lenient(line)?;
        let after_marks = &line.trim_start()[heading.level..];
        let has_blank = after_marks.is_empty() || after_marks.starts_with([' ', '\t']);
        if !has_blank || indent(line) > MAX_HEADING_INDENT {
            return None;
        }
        Some(heading)
    }

    /// The heading that the writer meant, at any indent and with or without a blank after the
    /// marks.
    pub fn parse_lenient(line: &'a str) -> Option<Self> {
        let unindented = line.trim_start();
        let title = unindented.trim_start_matches('#');
        let level = unindented.len() - title.len();
        if !(1..=6).contains(&level) {
            return None;
        }
        Some(Self {
            level,
            title: title.trim(),
        })
    }
}

/// The title, if `line` starts a section for the engine: `##` and whitespace at column 0.
pub fn section_title(line: &str) -> Option<&str> {
    match line.as_bytes() {
        [b'#', b'#', blank, ..] if blank.is_ascii_whitespace() => Some(line[2..].trim()),
        _ => None,
    }
}
