//! The fields of a question's block, with the lines that continue them.

use super::Name;
use crate::markdown::{Field, Heading, Line, Row, indent, list_item};
use crate::text::{between, one_line};

/// What may follow a key to say that the value is on the lines below.
const BLOCK_INDICATORS: [&str; 4] = ["|", ">", "|-", ">-"];

/// How a field is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// At column 0 with a plain key, as the engine wants.
    Exact,
    /// Indented, or with a bullet or emphasis.
    NearMiss,
    /// On the `status:` line, where a formatter has put it.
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
}

impl<'a> BlockField<'a> {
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
        Some(Self {
            name,
            key,
            value,
            full_value: value,
            first: line,
            last: line,
            spelling,
            has_unindented_list: false,
            is_under_subheading: false,
        })
    }

    pub fn is_exact(&self) -> bool {
        self.spelling == Spelling::Exact
    }

    /// The whole value on one line.
    pub fn text(&self) -> String {
        if self.is_block_scalar() && self.full_value.len() > self.value.len() {
            return one_line(&self.full_value[self.value.len()..]);
        }
        one_line(self.full_value)
    }

    /// Whether the key's line only says that the value follows, as `answer: |` does.
    pub(super) fn is_block_scalar(&self) -> bool {
        BLOCK_INDICATORS.contains(&self.value)
    }

    fn extend_to(&mut self, text: &'a str, line: Line<'a>) {
        self.last = line;
        self.full_value = between(text, self.value, line.text.trim_end());
    }

    /// Whether `line` continues the field by being indented under it, or by lying in a fence that the field opened.
    fn is_continued_by(&self, line: Line) -> bool {
        // An answer is replaced whole, so a fence that it leaves open must not draw in the rest of the file.
        if line.fenced && self.last.fenced && self.name != Some(Name::Answer) {
            return true;
        }
        if indent(line.text) <= indent(self.first.text) {
            return false;
        }
        // An indented key is a field that slipped if the value above has no use for a second line, or if a formatter
        // has drawn it into the last option. The engine finds `answered_by` at any indent.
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

/// Collects the fields of one block, line by line.
pub(super) struct FieldReader<'a> {
    text: &'a str,
    pub fields: Vec<BlockField<'a>>,
    /// Whether the last field may still be continued. Prose ends it.
    is_open: bool,
    follows_blank: bool,
    is_under_subheading: bool,
    /// The index of `options`, while nothing at column 0 has ended its list.
    open_options: Option<usize>,
}

impl<'a> FieldReader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            fields: Vec::new(),
            is_open: false,
            follows_blank: false,
            is_under_subheading: false,
            open_options: None,
        }
    }

    pub fn read(&mut self, line: Line<'a>) {
        if line.is_blank() {
            self.follows_blank = true;
            return;
        }
        if !self.continue_options(line) && !self.continue_field(line) {
            self.start_field(line);
        }
        self.follows_blank = false;
    }

    /// Takes `line` if it is an option at column 0.
    fn continue_options(&mut self, line: Line<'a>) -> bool {
        let Some(index) = self.open_options else {
            return false;
        };
        if line.fenced || indent(line.text) > 0 {
            return false;
        }
        let is_bullet_field = line.text.starts_with(['-', '*', '+']) && is_spelt_as_field(line);
        if list_item(line.text).is_none() || is_bullet_field {
            return false;
        }
        // What looked like a slipped field, such as `impact: low`, was a part of the option before this one.
        self.fields.truncate(index + 1);
        self.fields[index].extend_to(self.text, line);
        self.fields[index].has_unindented_list = true;
        self.is_open = true;
        true
    }

    fn continue_field(&mut self, line: Line<'a>) -> bool {
        let Some(field) = self.fields.last_mut() else {
            return false;
        };
        if !self.is_open || !field.is_continued_by(line) {
            return false;
        }
        field.extend_to(self.text, line);
        true
    }

    fn start_field(&mut self, line: Line<'a>) {
        let Some(field) = BlockField::parse(line) else {
            return self.read_prose(line);
        };
        if indent(line.text) == 0 {
            self.open_options = None;
        }
        // Under a subheading, `**Answer:**` is prose and no near miss.
        self.is_open = field.is_exact() || !self.is_under_subheading;
        if !self.is_open {
            return;
        }
        let field = BlockField {
            is_under_subheading: self.is_under_subheading,
            ..field
        };
        if field.name == Some(Name::Options) {
            self.open_options = Some(self.fields.len());
        }
        if field.name == Some(Name::Status) && field.value.contains(':') {
            self.fields.extend(split_joined(field));
        } else {
            self.fields.push(field);
        }
    }

    fn read_prose(&mut self, line: Line<'a>) {
        let is_heading = line.prose().and_then(Heading::parse).is_some();
        if is_heading && !self.fields.is_empty() {
            self.is_under_subheading = true;
        }
        if let Some(field) = self.fields.last_mut() {
            // An answer is never wrapped in this way: the prose under it would be replaced along with it.
            let may_wrap = matches!(field.name, Some(Name::Question | Name::Proposed))
                || field.has_unindented_list;
            if may_wrap
                && self.is_open
                && !self.follows_blank
                && !is_heading
                && is_running_text(line)
            {
                return field.extend_to(self.text, line);
            }
        }
        self.is_open = false;
        self.open_options = None;
    }
}

/// Whether `line` is `- answer:` or the like, and not an option such as `- Gate: the north one`.
fn is_spelt_as_field(line: Line) -> bool {
    BlockField::parse(line)
        .is_some_and(|field| field.name.is_some_and(|name| name.as_str() == field.key))
}

/// Whether `line` is words, and not code, a table row, a comment or a rule.
fn is_running_text(line: Line) -> bool {
    !line.fenced
        && Row::parse_lenient(line.text).is_none()
        && !line.text.starts_with("<!--")
        && line.text.contains(char::is_alphanumeric)
}

/// The fields on a line such as `status: open gate: advisory question: Why?`, or `status` alone if it has none.
///
/// Free text may hold any words, so it runs to the end of the line.
fn split_joined(status: BlockField) -> Vec<BlockField> {
    let mut fields = Vec::new();
    let mut field = BlockField {
        spelling: Spelling::Joined,
        ..status.clone()
    };
    while !matches!(
        field.name,
        Some(Name::Question | Name::Options | Name::Proposed | Name::Answer)
    ) {
        let rest = field.full_value;
        let Some((name, start)) = find_key(rest) else {
            break;
        };
        let (key, after_key) = rest[start..].split_at(name.as_str().len());
        let value = rest[..start].trim_end();
        fields.push(BlockField {
            value,
            full_value: value,
            ..field.clone()
        });

        let value = after_key[1..].trim_start();
        field = BlockField {
            name: Some(name),
            key,
            value,
            full_value: value,
            ..field
        };
    }
    if fields.is_empty() {
        return vec![status];
    }
    fields.push(field);
    fields
}

/// The first word of `text` that is a known key with its colon, and its offset.
fn find_key(text: &str) -> Option<(Name, usize)> {
    let mut offset = 0;
    for word in text.split(' ') {
        if let Some(name) = word.strip_suffix(':').and_then(Name::from_exact) {
            return Some((name, offset));
        }
        offset += word.len() + 1;
    }
    None
}
