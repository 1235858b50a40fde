//! The fields of a question's block, with the lines that continue them.

use super::Name;
use crate::markdown::{Field, Line, indent, trim_value};
use crate::text::{between, one_line, unindented};

/// How a field is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// At column 0 with a plain key, as the engine wants.
    Exact,
    /// Indented, or with a bullet or emphasis.
    NearMiss,
    /// On one line with other fields, where a formatter has put it.
    Joined,
}

/// A field of a block, with the lines that continue it.
#[derive(Clone, Debug)]
pub struct BlockField<'a> {
    /// None for a key that DevRites does not define.
    pub name: Option<Name>,
    pub key: &'a str,
    /// The part of the value that is on the key's line.
    pub value: &'a str,
    /// The value with its continuation lines.
    pub full_value: &'a str,
    pub first: Line<'a>,
    pub last: Line<'a>,
    pub spelling: Spelling,
    /// Whether this is `options` and its list starts at column 0, where formatters put it.
    pub has_unindented_list: bool,
    pub is_under_subheading: bool,
    /// Whether prose follows at the margin, which may be the rest of the value or a note.
    pub is_followed_by_prose: bool,
}

impl<'a> BlockField<'a> {
    fn new(
        line: Line<'a>,
        name: Option<Name>,
        key: &'a str,
        value: &'a str,
        spelling: Spelling,
    ) -> Self {
        Self {
            name,
            key,
            value,
            full_value: value,
            first: line,
            last: line,
            spelling,
            has_unindented_list: false,
            is_under_subheading: false,
            is_followed_by_prose: false,
        }
    }

    /// The field on `line`, if it starts with a known key in lower case, as nearly all do.
    ///
    /// For such a line this gives what [`Self::parse`] does, without looking for bullets and
    /// emphasis.
    pub(super) fn parse_canonical(line: Line<'a>) -> Option<Self> {
        let text = line.prose()?;
        let name = Name::at_start(text)?;
        let (key, rest) = text.split_at(name.as_str().len());
        let value = trim_value(rest.strip_prefix(':')?);
        Some(Self::new(line, Some(name), key, value, Spelling::Exact))
    }

    pub(super) fn parse(line: Line<'a>) -> Option<Self> {
        let Field {
            lead, key, value, ..
        } = Field::parse(line.prose()?)?;
        let name = Name::parse(key);
        let after_key = line
            .text
            .strip_prefix(key)
            .and_then(|rest| rest.strip_prefix(':'));
        let spelling = match (name, after_key) {
            (Some(name), Some(_)) if key.eq_ignore_ascii_case(name.as_str()) => Spelling::Exact,
            (Some(_), _) => Spelling::NearMiss,
            (None, Some(after_key)) if lead.is_empty() && is_unknown_field(key, after_key) => {
                Spelling::Exact
            }
            (None, _) => return None,
        };
        Some(Self::new(line, name, key, value, spelling))
    }

    pub fn is_exact(&self) -> bool {
        self.spelling == Spelling::Exact
    }

    /// The whole value on one line.
    pub fn text(&self) -> String {
        value_on_one_line(self.full_value)
    }

    /// The lines under a `|`, without the indent that they share. None for any other value.
    pub(super) fn kept_lines(&self) -> Option<String> {
        if !matches!(self.value, "|" | "|-") {
            return None;
        }
        let (_, lines) = self.full_value.split_once('\n')?;
        Some(unindented(lines))
    }

    /// Whether the key's line only says that the value follows, as `answer: |` does.
    pub(super) fn is_block_scalar(&self) -> bool {
        is_block_indicator(self.value)
    }

    pub(super) fn extend_to(&mut self, text: &'a str, line: Line<'a>) {
        self.last = line;
        self.full_value = between(text, self.value, line.text.trim_end());
    }

    /// Whether `line` continues the field by being indented under it, or by lying in a fence that
    /// the field opened.
    pub(super) fn is_continued_by(&self, line: Line) -> bool {
        // An answer is replaced whole, so a fence that it leaves open must not draw in the rest of
        // the file.
        if line.fenced && self.last.fenced && self.name != Some(Name::Answer) {
            return true;
        }
        if indent(line.text) <= indent(self.first.text) {
            return false;
        }
        // An indented key is a field that slipped if the value above has no use for a second line,
        // or if a formatter has drawn it into the last option. The engine finds `answered_by` at
        // any indent.
        let takes_one_line = matches!(
            self.name,
            Some(Name::Status | Name::Gate | Name::AnsweredAt | Name::AnsweredBy)
        );
        if takes_one_line || self.has_unindented_list {
            return known_name(line).is_none();
        }
        self.is_block_scalar() || known_name(line) != Some(Name::AnsweredBy)
    }
}

/// A value with its continuation lines, on one line and without the `|` that may lead them.
pub fn value_on_one_line(value: &str) -> String {
    match value.split_once('\n') {
        Some((first, rest)) if is_block_indicator(first.trim()) => one_line(rest),
        _ => one_line(value),
    }
}

fn is_block_indicator(value: &str) -> bool {
    matches!(value, "|" | ">" | "|-" | ">-")
}

/// `note: text` is a field, while `https://example.com` and `See this: text` are prose.
fn is_unknown_field(key: &str, after_key: &str) -> bool {
    let is_word = !key.is_empty()
        && key
            .chars()
            .all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'));
    is_word && (after_key.is_empty() || indent(after_key) > 0)
}

fn known_name(line: Line) -> Option<Name> {
    Name::parse(Field::parse(line.prose()?)?.key)
}
