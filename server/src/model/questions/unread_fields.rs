//! The fields of a block that the engine would miss, and how to respell them.

use super::{Block, BlockField, Name, Spelling};
use crate::markdown::{Line, indent};
use crate::model::NearMiss;
use crate::model::near_miss::field_line;
use crate::text::{Span, between, line_ending};

impl<'a> Block<'a> {
    /// How to respell each field that the engine needs and would not read. `text` is the whole
    /// file.
    pub fn unread_fields(&self, text: &'a str) -> Vec<NearMiss<'a>> {
        let mut near_misses = Vec::new();
        let mut index = 0;
        while index < self.fields.len() {
            if self.fields[index].is_exact() {
                index += 1;
                continue;
            }
            let (above, rest) = self.fields.split_at(index);
            let options = above
                .last()
                .filter(|field| field.name == Some(Name::Options));
            let count = count_moved_together(rest, options);
            if let Some(near_miss) = near_miss(text, &rest[..count], options) {
                near_misses.push(near_miss);
            }
            index += count;
        }
        near_misses
    }
}

/// How many of `fields`, from the first on, make one finding. One slip of a formatter moves
/// several.
fn count_moved_together(fields: &[BlockField], options: Option<&BlockField>) -> usize {
    let first = &fields[0];
    if first.spelling == Spelling::Joined {
        let is_on_same_line =
            |field: &&BlockField| std::ptr::eq(field.first.text, first.first.text);
        return fields.iter().take_while(is_on_same_line).count();
    }
    if options.is_some_and(|options| options.has_unindented_list) {
        let is_indented = |field: &&BlockField| {
            field.spelling == Spelling::NearMiss && indent(field.first.text) > 0
        };
        return fields.iter().take_while(is_indented).count().max(1);
    }
    1
}

/// One near miss for the neighbouring `fields`, if the engine needs any. `options` is given if it
/// is right above them.
fn near_miss<'a>(
    text: &'a str,
    fields: &[BlockField<'a>],
    options: Option<&BlockField<'a>>,
) -> Option<NearMiss<'a>> {
    let needed = fields
        .iter()
        .find(|field| field.name.is_some_and(Name::is_read_by_engine))?;
    let first = fields.first()?;
    let last = fields.last()?;

    let mut respelt = respell(text, fields)?;
    // Without a blank line, a formatter takes the fields for a part of the last option, and indents
    // them again.
    if options.is_some_and(|options| is_directly_under(text, first.first, options)) {
        respelt.insert_str(0, line_ending(text));
    }

    let line = needed.first.text;
    let meant = format!("the `{}` field", needed.name?.as_str());
    let near_miss = if first.spelling == Spelling::Joined {
        let cause = "other fields are joined onto its line";
        NearMiss::new(line, meant, cause, respelt).advise("put each field on its own line")
    } else if fields.len() == 1 {
        let cause = "it wants the plain key at the start of the line";
        NearMiss::new(line, meant, cause, respelt)
    } else {
        let cause = "it is indented into the list of options";
        NearMiss::new(line, meant, cause, respelt).advise("unindent the fields, after a blank line")
    };
    Some(near_miss.replacing(between(text, first.first.text, last.first.text)))
}

/// The `fields`, each with its plain key at the start of a line.
fn respell(text: &str, fields: &[BlockField]) -> Option<String> {
    let newline = line_ending(text);
    let mut respelt = String::new();
    for (index, field) in fields.iter().enumerate() {
        respelt += &field_line(field.name?.as_str(), field.value);
        let Some(next) = fields.get(index + 1) else {
            break;
        };
        if field.spelling == Spelling::Joined {
            respelt += newline;
        } else {
            // Whatever lies between two fields stays: continuation lines, blank lines and prose.
            let start = Span::locate(field.first.text, text).end;
            let end = Span::locate(next.first.text, text).start;
            respelt += Span::new(start, end).slice(text);
        }
    }
    Some(respelt)
}

/// Whether `line` follows the last listed option with no blank line between.
fn is_directly_under(text: &str, line: Line, options: &BlockField) -> bool {
    let has_list = options.full_value.len() > options.value.len();
    has_list && Span::locate(options.last.whole, text).end == Span::locate(line.whole, text).start
}
