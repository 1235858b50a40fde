//! `key: value` lines, with the bullets and emphasis that people put around them.

use super::markup::EMPHASIS_MARKS;
use super::{Row, indent, list_item, unwrap_markup};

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
