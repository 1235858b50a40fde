//! What one line can be: a heading, a list item, or a `key: value` field with the bullets and
//! emphasis that people put around it.

use super::inline::EMPHASIS_MARKS;
use super::{Row, indent, unwrap_markup};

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

/// A line cut at its first colon.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    /// The indent, list marker and checkbox.
    pub lead: &'a str,
    /// The key, without emphasis.
    pub key: &'a str,
    /// The trimmed value, without emphasis that began on the key.
    pub value: &'a str,
    /// Whether emphasis that began on the key runs past the colon, where the engine takes it for
    /// part of the value.
    pub emphasis_in_value: bool,
}

impl<'a> Field<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let colon = memchr::memchr(b':', line.as_bytes())?;
        let before_colon = &line[..colon];
        let key = list_item(before_colon).unwrap_or(before_colon.trim_start());
        let field = Self {
            lead: &before_colon[..colon - key.len()],
            key: unwrap_markup(key.trim_end()),
            value: trim_value(&line[colon + 1..]),
            emphasis_in_value: false,
        };
        Some(field.without_emphasis_past_colon().unwrap_or(field))
    }

    /// The field that was meant by `**key:** value` or `**key: value**`.
    fn without_emphasis_past_colon(self) -> Option<Self> {
        if self.key.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return None;
        }
        let mark = EMPHASIS_MARKS
            .into_iter()
            .find(|mark| self.key.starts_with(mark))?;
        let value = self
            .value
            .strip_prefix(mark)
            .or_else(|| self.value.strip_suffix(mark))?;
        Some(Self {
            lead: self.lead,
            key: &self.key[mark.len()..],
            value: trim_value(value),
            emphasis_in_value: true,
        })
    }
}

/// The two parts of `key: value` or `| key | value |`.
pub fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let Some(row) = Row::parse(line) else {
        return Field::parse(line).map(|field| (field.key, field.value));
    };
    let mut cells = row.cells();
    Some((cells.next()?.trim(), cells.next()?.trim()))
}

/// Whether `line` introduces a list, as `Notes from the call:` and `**Notes:**` do.
pub fn is_lead_in(line: &str) -> bool {
    let text = line.trim_end().trim_end_matches(['*', '_']);
    list_item(text).is_none() && text.ends_with(':')
}

/// Trims what follows a colon. An empty value lies after the first blank, which is where its text
/// would go.
pub fn trim_value(value: &str) -> &str {
    // Nearly every value follows one space and needs no more trimming, which would decode UTF-8.
    if let [b' ', first, .., last] = value.as_bytes()
        && first.is_ascii_graphic()
        && last.is_ascii_graphic()
    {
        return &value[1..];
    }
    let trimmed = value.trim();
    if !trimmed.is_empty() {
        return trimmed;
    }
    let offset = indent(value).min(1);
    &value[offset..offset]
}
