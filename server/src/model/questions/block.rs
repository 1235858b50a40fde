//! A question written as a `## ID` heading with fields under it.

use super::field::{BlockField, Spelling};
use super::{Name, Status};
use crate::markdown::{Line, indent};
use crate::model::NearMiss;
use crate::model::near_miss::field_line;
use crate::model::question_id::has_question_prefix;
use crate::text::{Span, between, line_ending};

/// A section of `questions.md`.
#[derive(Debug)]
pub struct Block<'a> {
    pub heading: Line<'a>,
    pub id: &'a str,
    /// From the heading to the end of the last line that is not blank.
    pub extent: &'a str,
    /// Why the engine would not see the heading.
    pub near_miss: Option<Box<NearMiss<'a>>>,
    pub fields: Vec<BlockField<'a>>,
    /// The damaged heading at which the engine runs this question and its neighbour into one. It
    /// may be its own.
    pub merged_at: Option<&'a str>,
    /// The id of the question that the engine gives this block's fields to.
    pub merged_into: Option<&'a str>,
    /// The first line of a second question that has no heading left. Its fields are not among
    /// `fields`.
    pub headless_question: Option<&'a str>,
}

impl<'a> Block<'a> {
    /// Each field called `name`: the exact ones, or if there are none, the near misses.
    pub fn all(&self, name: Name) -> impl Iterator<Item = &BlockField<'a>> {
        let wants_exact = self.get(name).is_some_and(BlockField::is_exact);
        self.fields
            .iter()
            .filter(move |field| field.name == Some(name) && field.is_exact() == wants_exact)
    }

    /// The field that counts for `name`: the last exact one, else the last near miss.
    pub fn get(&self, name: Name) -> Option<&BlockField<'a>> {
        let mut near_miss = None;
        for field in self.fields.iter().rev() {
            if field.name == Some(name) {
                if field.is_exact() {
                    return Some(field);
                }
                near_miss = near_miss.or(Some(field));
            }
        }
        near_miss
    }

    /// The line after which a new field goes.
    pub fn last_field_line(&self) -> Line<'a> {
        self.fields.last().map_or(self.heading, |field| field.last)
    }

    /// What a new field starts with. At column 0 under a block that is indented as a whole, the
    /// engine would give it to the question above.
    pub fn indent_of_new_field(&self) -> &'a str {
        let has_exact_field = self.fields.iter().any(BlockField::is_exact);
        let length = if has_exact_field {
            0
        } else {
            indent(self.heading.text)
        };
        &self.heading.text[..length]
    }

    /// Whether a new field needs a blank line before it, or else a formatter would draw it into the
    /// last option.
    pub fn ends_in_unindented_list(&self) -> bool {
        self.fields
            .last()
            .is_some_and(|field| field.has_unindented_list)
    }

    pub(super) fn looks_like_question(&self) -> bool {
        has_question_prefix(self.id)
            || (self.get(Name::Status).is_some() && self.get(Name::Gate).is_some())
    }

    /// Cuts off the fields of a second question, if the heading between the two is gone.
    pub(super) fn split_off_headless_question(&mut self) {
        if !self.holds_two_questions() {
            return;
        }
        let mut seen = Vec::new();
        for (index, field) in self.fields.iter().enumerate() {
            let Some(name @ (Name::Status | Name::Slice | Name::Gate | Name::Question)) =
                field.name
            else {
                continue;
            };
            if seen.contains(&name) {
                self.headless_question = Some(field.first.text);
                self.fields.truncate(index);
                return;
            }
            seen.push(name);
        }
    }

    fn count(&self, name: Name) -> usize {
        self.fields
            .iter()
            .filter(|field| field.name == Some(name))
            .count()
    }

    fn holds_two_questions(&self) -> bool {
        if self.count(Name::Question) < 2 && self.count(Name::Status) < 2 {
            return false;
        }
        if self.all(Name::Question).nth(1).is_some() {
            return true;
        }
        let mut statuses = self
            .all(Name::Status)
            .filter_map(|field| Some((Status::parse(field.value)?, field)));
        let Some((first, first_field)) = statuses.next() else {
            return false;
        };
        statuses.any(|(status, field)| {
            let is_open_beside_closed = (status == Status::Open) != (first == Status::Open);
            is_open_beside_closed || field.is_under_subheading != first_field.is_under_subheading
        })
    }

    /// How to respell each field that the engine needs and would not read. `text` is the whole
    /// file.
    pub fn unread_fields(&self, text: &'a str) -> Vec<NearMiss<'a>> {
        let mut near_misses = Vec::new();
        let mut index = 0;
        while let Some(field) = self.fields.get(index) {
            if field.is_exact() {
                index += 1;
                continue;
            }
            let (before, rest) = self.fields.split_at(index);
            let options = before
                .last()
                .filter(|above| above.name == Some(Name::Options));
            // One slip of a formatter moves several fields, and makes one finding.
            let count = match (field.spelling, options) {
                (Spelling::Joined, _) => count_while(rest, |other| {
                    std::ptr::eq(other.first.text, field.first.text)
                }),
                (_, Some(options)) if options.has_unindented_list => count_while(rest, |other| {
                    other.spelling == Spelling::NearMiss && indent(other.first.text) > 0
                }),
                _ => 1,
            };
            let count = count.max(1);
            if let Some(near_miss) = respell(text, &rest[..count], options) {
                near_misses.push(near_miss);
            }
            index += count;
        }
        near_misses
    }
}

fn count_while(fields: &[BlockField], predicate: impl Fn(&BlockField) -> bool) -> usize {
    fields.iter().take_while(|field| predicate(field)).count()
}

/// One near miss for the neighbouring `fields`, if the engine needs any. `options` is given if it
/// is right above them.
fn respell<'a>(
    text: &'a str,
    fields: &[BlockField<'a>],
    options: Option<&BlockField<'a>>,
) -> Option<NearMiss<'a>> {
    let needed = fields
        .iter()
        .find(|field| field.name.is_some_and(Name::is_read_by_engine))?;
    let (first, last) = (fields.first()?, fields.last()?);
    let newline = line_ending(text);

    let mut respelt = String::new();
    // Without a blank line, a formatter takes the fields for a part of the last option, and indents
    // them again.
    if options.is_some_and(|options| is_directly_under(text, first.first, options)) {
        respelt += newline;
    }
    for (index, field) in fields.iter().enumerate() {
        respelt += &field_line(field.name?.as_str(), field.value);
        if let Some(next) = fields.get(index + 1) {
            // Whatever lies between two fields stays: continuation lines, blank lines and prose.
            let gap = Span::new(
                Span::locate(field.first.text, text).end,
                Span::locate(next.first.text, text).start,
            );
            respelt += if field.spelling == Spelling::Joined {
                newline
            } else {
                gap.slice(text)
            };
        }
    }

    let meant = format!("the `{}` field", needed.name?.as_str());
    let miss = |cause| NearMiss::new(needed.first.text, meant, cause, respelt);
    let miss = match (first.spelling, fields.len()) {
        (Spelling::Joined, _) => {
            miss("other fields are joined onto its line").advise("put each field on its own line")
        }
        (_, 1) => miss("it wants the plain key at the start of the line"),
        _ => miss("it is indented into the list of options")
            .advise("unindent the fields, after a blank line"),
    };
    Some(miss.replacing(between(text, first.first.text, last.first.text)))
}

/// Whether `line` follows the last listed option with no blank line between.
fn is_directly_under(text: &str, line: Line, options: &BlockField) -> bool {
    let has_list = options.full_value.len() > options.value.len();
    has_list && Span::locate(options.last.whole, text).end == Span::locate(line.whole, text).start
}
