//! The fields of a block that the engine would miss, and how to respell them.

use super::{Block, BlockField, Name, Spelling};
use crate::markdown::{Line, indent};
use crate::model::parse_problem::field_line;
use crate::model::{NearMiss, ParseProblem};
use crate::text::{Span, between, line_ending};

impl<'a> Block<'a> {
    /// A problem for each field that the engine needs and would not read. `text` is the whole file.
    pub fn unread_fields(&self, text: &'a str) -> Vec<ParseProblem<'a>> {
        let mut problems = Vec::new();
        if self.fields.iter().all(BlockField::is_exact) {
            return problems;
        }
        // `- Answer: we did not get to it` is a note if the block has a real `answer`. As a field
        // it would take that one's place.
        let counting: Vec<&BlockField> = Name::ALL
            .iter()
            .filter_map(|&name| self.get(name))
            .collect();
        let counts = |field: &BlockField| counting.iter().any(|&it| std::ptr::eq(it, field));

        let mut index = 0;
        while index < self.fields.len() {
            let (above, rest) = self.fields.split_at(index);
            let is_note = rest[0].spelling == Spelling::NearMiss && !counts(&rest[0]);
            if rest[0].is_exact() || is_note {
                index += 1;
                continue;
            }
            let options = above
                .last()
                .filter(|field| field.name == Some(Name::Options));
            let fields = &rest[..count_moved_together(rest, options, counts)];
            if let Some(near_miss) = near_miss(text, fields, options) {
                let mut problem = ParseProblem::from(near_miss);
                // One of the joined fields has a line of its own too. Only the writer knows which
                // of the two is right.
                if !fields.iter().all(counts) {
                    problem.replacement = None;
                }
                problems.push(problem);
            }
            index += fields.len();
        }
        problems
    }
}

/// How many of `fields`, from the first on, make one finding. One slip of a formatter moves
/// several.
fn count_moved_together(
    fields: &[BlockField],
    options: Option<&BlockField>,
    counts: impl Fn(&BlockField) -> bool,
) -> usize {
    let first = &fields[0];
    if first.spelling == Spelling::Joined {
        let is_on_same_line =
            |field: &&BlockField| std::ptr::eq(field.first.text, first.first.text);
        return fields.iter().take_while(is_on_same_line).count();
    }
    if options.is_some_and(|options| options.has_unindented_list) {
        let is_indented = |field: &&BlockField| {
            field.spelling == Spelling::NearMiss && indent(field.first.text) > 0 && counts(field)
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
    Some(
        near_miss
            .replacing(between(text, first.first.text, last.first.text))
            .dropping(needed.key),
    )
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
