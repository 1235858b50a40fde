//! Reading the lines of a block into fields.

use super::{BlockField, Name, Spelling};
use crate::markdown::{Heading, Line, Row, indent, is_lead_in, list_item};

/// Room for the fields that agents write, so that a block's list is allocated only once.
const USUAL_FIELD_COUNT: usize = 8;

/// Collects the fields of one block, line by line.
pub(super) struct FieldReader<'a> {
    text: &'a str,
    pub fields: Vec<BlockField<'a>>,
    /// Whether the last field may still be continued. Prose ends it.
    is_open: bool,
    follows_blank: bool,
    is_under_subheading: bool,
    /// Whether a line such as `Notes:` leads the list items that follow.
    is_under_lead_in: bool,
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
            is_under_lead_in: false,
            open_options: None,
        }
    }

    pub fn read(&mut self, line: Line<'a>) {
        if line.is_blank() {
            self.follows_blank = true;
            return;
        }
        if !self.continue_options(line) && !self.continue_field(line) {
            let is_note = self.is_under_lead_in && list_item(line.text).is_some();
            match BlockField::parse(line) {
                Some(field) if !is_note => self.start_field(field),
                _ => self.read_prose(line),
            }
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
        // What looked like a slipped field, such as `impact: low`, was a part of the option before
        // this one.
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

    /// Takes a field whose line continues nothing above it.
    pub fn start_field(&mut self, mut field: BlockField<'a>) {
        // The engine's keys are in lower case, so `Except: stewards` may go on with a sentence.
        if field.name.is_none()
            && field.key.starts_with(char::is_uppercase)
            && self.is_open
            && !self.follows_blank
            && let Some(above) = self.fields.last_mut()
        {
            above.is_followed_by_prose = true;
        }
        self.is_under_lead_in =
            field.name.is_none() && field.value.is_empty() && self.has_plain_fields();
        self.follows_blank = false;
        if field.is_exact() || indent(field.first.text) == 0 {
            self.open_options = None;
        }
        // Under a subheading, `**Answer:**` is prose and no near miss.
        self.is_open = field.is_exact() || !self.is_under_subheading;
        if !self.is_open {
            return;
        }
        field.is_under_subheading = self.is_under_subheading;
        if field.name == Some(Name::Options) {
            self.open_options = Some(self.fields.len());
        }
        if self.fields.is_empty() {
            self.fields = Vec::with_capacity(USUAL_FIELD_COUNT);
        }
        let has_short_value = matches!(
            field.name,
            Some(Name::Status | Name::AnsweredAt | Name::AnsweredBy)
        );
        if has_short_value && field.value.contains(':') {
            self.fields.extend(split_joined(field));
        } else {
            self.fields.push(field);
        }
    }

    /// Whether the block has plain fields. In one that has only bullets, a bullet is a field.
    fn has_plain_fields(&self) -> bool {
        self.fields
            .first()
            .is_some_and(|field| field.name.is_some() && field.is_exact())
    }

    fn read_prose(&mut self, line: Line<'a>) {
        if list_item(line.text).is_none() && indent(line.text) == 0 {
            self.is_under_lead_in = is_lead_in(line.text) && self.has_plain_fields();
        }
        let is_heading = line.prose().and_then(Heading::parse).is_some();
        if is_heading && !self.fields.is_empty() {
            self.is_under_subheading = true;
        }
        if let Some(field) = self.fields.last_mut() {
            // An answer is never wrapped in this way: the prose under it would be replaced along
            // with it.
            let may_wrap = matches!(field.name, Some(Name::Question | Name::Proposed))
                || field.has_unindented_list;
            if self.is_open && !is_heading && is_running_text(line) {
                if may_wrap && !self.follows_blank {
                    return field.extend_to(self.text, line);
                }
                // `answer: Do both:` goes on after a blank line too.
                field.is_followed_by_prose =
                    !self.follows_blank || field.last.text.trim_end().ends_with(':');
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

/// The fields on a line such as `status: open gate: advisory question: Why?`, or the `first`
/// alone if it has no others.
///
/// Free text may hold any words, so it runs to the end of the line.
fn split_joined(first: BlockField) -> Vec<BlockField> {
    let mut fields = Vec::new();
    let mut field = BlockField {
        spelling: Spelling::Joined,
        ..first.clone()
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
        return vec![first];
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
