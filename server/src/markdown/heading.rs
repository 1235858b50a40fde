//! ATX headings.

use super::indent;

/// A line of one to six `#` and a title.
#[derive(Clone, Copy, Debug)]
pub struct Heading<'a> {
    pub level: usize,
    pub title: &'a str,
}

impl<'a> Heading<'a> {
    /// The heading that Markdown sees on `line`.
    pub fn parse(line: &'a str) -> Option<Self> {
        let heading = Self::parse_lenient(line).filter(|_| indent(line) <= 3)?;
        let after = &line.trim_start()[heading.level..];
        (after.is_empty() || after.starts_with([' ', '\t'])).then_some(heading)
    }

    /// The heading that the writer meant, at any indent and with or without a blank after the marks.
    pub fn parse_lenient(line: &'a str) -> Option<Self> {
        let marked = line.trim_start();
        let title = marked.trim_start_matches('#');
        let level = marked.len() - title.len();
        (1..=6).contains(&level).then(|| Self {
            level,
            title: title.trim(),
        })
    }
}

/// The title, if `line` starts a section for the engine: `##` and whitespace at column 0.
pub fn section_title(line: &str) -> Option<&str> {
    line.strip_prefix("##")
        .filter(|rest| rest.starts_with(|c: char| c.is_ascii_whitespace()))
        .map(str::trim)
}
