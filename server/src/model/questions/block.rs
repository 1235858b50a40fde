//! A question written as a `## ID` heading with fields under it.

use super::field::BlockField;
use super::{Name, Status};
use crate::markdown::{Line, indent};
use crate::model::NearMiss;

use crate::model::question_id::has_question_prefix;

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

    /// The line after which a new field goes. It never parts `Notes:` from the list below it.
    pub fn last_field_line(&self) -> Line<'a> {
        let leads_a_note = |field: &&BlockField| {
            field.name.is_none() && field.value.is_empty() && field.is_followed_by_prose
        };
        let last = self.fields.iter().rfind(|field| !leads_a_note(field));
        last.map_or(self.heading, |field| field.last)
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
}
