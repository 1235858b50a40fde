//! An answer of several lines, which is written under `answer: |`.

use super::ResolveError;
use crate::markdown::{Field, Row, unwrap_markup};
use crate::model::budget::OVERRIDE;
use crate::model::question_id::leading_id;
use crate::model::questions::Name;
use crate::text::unindented;

/// From four spaces on, no engine takes a line for a field, a heading or a fence.
const INDENT: &str = "    ";

/// The lines of `text`, less the indent that they share. Empty if there is only one.
pub(super) fn split(text: &str) -> Result<Vec<String>, ResolveError> {
    let text = unindented(text);
    let mut lines = Vec::new();
    if !text.contains('\n') {
        return Ok(lines);
    }
    for (index, line) in text.lines().enumerate() {
        if let Some(kind) = meaning_at_any_indent(line) {
            return Err(ResolveError::LineWithMeaning {
                number: index + 1,
                text: line.trim().into(),
                kind,
            });
        }
        lines.push(line.to_owned());
    }
    Ok(lines)
}

/// What an engine would take `line` for, however far it is indented.
fn meaning_at_any_indent(line: &str) -> Option<&'static str> {
    if Row::parse_lenient(line).is_some_and(belongs_in_register) {
        return Some("a row in the register");
    }
    let key = Field::parse(line)?.key;
    if Name::parse(key) == Some(Name::AnsweredBy) || key == OVERRIDE {
        return Some("a field");
    }
    None
}

/// Any other table is harmless, since it lacks the columns that make questions of its rows.
fn belongs_in_register(row: Row) -> bool {
    let has_column = |name| {
        row.cells()
            .any(|cell| Name::parse(unwrap_markup(cell.trim())) == Some(name))
    };
    let first_cell = row.cells().next().unwrap_or_default();
    leading_id(first_cell).is_some() || (has_column(Name::Status) && has_column(Name::Gate))
}

/// What follows `answer:` for these `lines`, where that key stands after `margin`.
pub(super) fn block_value(lines: &[String], margin: &str, newline: &str) -> String {
    let mut value = String::from("|");
    for line in lines {
        value.push_str(newline);
        if !line.is_empty() {
            value.push_str(&format!("{margin}{INDENT}{line}"));
        }
    }
    value
}
