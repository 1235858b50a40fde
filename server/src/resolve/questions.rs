//! The edits to `questions.md`.

use super::{edit_lines, set_value};
use crate::model::State;
use crate::model::questions::{Block, Name, Outcome, Question, Questions, RegisterRow};
use crate::text::{Edit, Span, line_ending};

type Values<'a> = [(Name, &'a str); 3];

/// `text` with each of the questions closed at `time`.
pub(super) fn close(text: &str, state: &State, outcomes: &[(&str, &Outcome)], time: &str) -> String {
    edit_lines(text, |text| {
        let questions = Questions::parse(text);
        let mut edits = Vec::new();
        let mut new_blocks = String::new();
        for (id, outcome) in outcomes {
            let Some(question) = questions.roster(Some(state)).get(id) else { continue };
            let values =
                [(Name::Status, outcome.status.as_str()), (Name::AnsweredAt, time), (Name::Answer, &outcome.text)];
            edits.extend(question.block.iter().flat_map(|block| set_fields(text, block, &values)));
            edits.extend(question.row.iter().flat_map(|row| set_cells(text, row, &values)));
            new_blocks.extend(block_for_answer(question, &values, line_ending(text)));
        }
        let ends_blank = text.lines().next_back().is_some_and(|line| line.trim().is_empty());
        let own_blank = new_blocks.strip_prefix(line_ending(text)).filter(|_| ends_blank);
        edits.push(Edit::insert(text.len(), own_blank.unwrap_or(&new_blocks)));
        edits
    })
}

fn set_fields(text: &str, block: &Block, values: &Values) -> Vec<Edit> {
    let last = block.last_field_line();
    let mut edits = Vec::new();
    for &(name, value) in values {
        let before = edits.len();
        for field in block.all(name) {
            edits.push(set_value(text, if name == Name::Answer { field.full_value } else { field.value }, value));
        }
        if edits.len() == before {
            let line = format!("{}: {value}{}", name.as_str(), last.ending());
            edits.push(Edit::insert(Span::locate(last.whole, text).end, line));
        }
    }
    edits
}

fn set_cells(text: &str, row: &RegisterRow, values: &Values) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut beyond: Vec<String> = Vec::new();
    for (column, value) in values.iter().filter_map(|&(name, value)| Some((row.column(name)?, value))) {
        let value = value.replace('|', "\\|");
        match row.cells.get(column) {
            Some(cell) => edits.push(set_cell(text, cell, &value)),
            None => {
                let index = column - row.cells.len();
                beyond.resize(beyond.len().max(index + 1), String::new());
                beyond[index] = value;
            }
        }
    }
    if !beyond.is_empty() {
        let opener = if row.row.is_closed() { "" } else { " |" };
        edits.push(Edit::insert(Span::locate(row.row.text, text).end, format!("{opener} {} |", beyond.join(" | "))));
    }
    edits
}

fn set_cell(text: &str, cell: &str, value: &str) -> Edit {
    // Without a blank, a last backslash would escape the pipe that closes the cell.
    if cell.trim().is_empty() || (value.ends_with('\\') && cell.trim_end() == cell) {
        return Edit::replace(Span::locate(cell, text), format!(" {value} "));
    }
    Edit::replace(Span::locate(cell.trim(), text), value)
}

/// A block, after a blank line, for a question whose row has no cell to hold the answer.
fn block_for_answer(question: &Question, values: &Values, newline: &str) -> Option<String> {
    question.row.as_ref().filter(|row| question.block.is_none() && row.column(Name::Answer).is_none())?;
    let fields: String = values.iter().map(|(name, value)| format!("{}: {value}{newline}", name.as_str())).collect();
    Some(format!("{newline}## {}{newline}{fields}", question.id))
}
