//! Finding the pauses of a file.

use std::ops::Range;

use super::extent::entry_extents;
use super::parts::find_parts;
use crate::markdown::Line;
use crate::model::{CursorField, Key};

/// A field that names the question on which the agent waits.
#[derive(Clone, Debug)]
pub struct Pause<'a> {
    pub id: &'a str,
    /// The lines of the entry; for a cursor field, its own line.
    pub lines: Range<usize>,
    /// The line of the `Awaiting human` heading above the entry; none for a cursor field.
    pub heading: Option<usize>,
    /// The lines of each row and field that is its own. They may lie outside the entry, as those of
    /// a list with blank lines do.
    pub parts: Vec<Range<usize>>,
}

/// Every pause, in order. `sections` are the lines of each `Awaiting human` section.
pub fn find_pauses<'a>(
    lines: &[Line<'a>],
    fields: &[CursorField<'a>],
    sections: &[Range<usize>],
) -> Vec<Pause<'a>> {
    // `qid: none` is no pause, but it still ends the entry before it. So it is dropped only at the
    // end.
    let id_fields: Vec<&CursorField> = fields.iter().filter(|field| is_id_field(field)).collect();
    let mut pauses = Vec::new();
    for field in &id_fields {
        let own_line = field.number..field.number + 1;
        pauses.push(Pause {
            id: field.value,
            lines: own_line.clone(),
            heading: None,
            parts: vec![own_line],
        });
    }
    for section in sections {
        let first = pauses.partition_point(|pause| pause.lines.start <= section.start);
        let end = pauses.partition_point(|pause| pause.lines.start < section.end);
        widen_to_entries(lines, section, &mut pauses[first..end]);
    }

    let mut named = Vec::new();
    for (field, pause) in id_fields.iter().zip(pauses) {
        if field.is_set() {
            named.push(pause);
        }
    }
    named
}

/// `| qid | Gate |` above a row of dashes is the header of a table, while `| qid | q-1 |` is a
/// field even there.
fn is_id_field(field: &CursorField) -> bool {
    field.key == Key::QuestionId && (!field.is_caption || field.value.contains(['-', '_']))
}

/// Widens each of the `pauses` in `section` from the line of its id to its whole entry.
fn widen_to_entries(lines: &[Line], section: &Range<usize>, pauses: &mut [Pause]) {
    let id_lines: Vec<usize> = pauses.iter().map(|pause| pause.lines.start).collect();
    let entries = entry_extents(lines, section.start + 1..section.end, &id_lines);
    for (index, pause) in pauses.iter_mut().enumerate() {
        let next_start = entries
            .get(index + 1)
            .map_or(section.end, |next| next.start);
        pause.heading = Some(section.start);
        pause.lines = entries[index].clone();
        let start = if index == 0 {
            section.start + 1
        } else {
            entries[index].start
        };
        pause.parts = find_parts(lines, id_lines[index], &entries[index], start..next_start);
    }
}
