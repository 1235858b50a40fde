//! The edits to `questions.md`.

use super::edits::{edit_lines, set_value};
use super::{Request, kept_lines};
use crate::markdown::{Line, indent};
use crate::model::State;
use crate::model::questions::{
    Block, BlockField, Name, Outcome, Question, Questions, RegisterRow, Spelling,
};
use crate::text::{Edit, Span, line_ending};

/// The key under which a typed answer is kept when another is recorded.
pub(super) const DRAFT: &str = "draft";
const ANSWERED_BY_HUMAN: &str = "answered_by: human";

/// `text` with the question of each request closed at `time`.
pub(super) fn close(text: &str, state: &State, requests: &[&Request], time: &str) -> String {
    edit_lines(text, |text| {
        let questions = Questions::parse(text);
        let newline = line_ending(text);
        let mut edits = Vec::new();
        let mut new_blocks = String::new();
        for request in requests {
            let question = questions.question_list(Some(state)).get(&request.id);
            let (Some(question), Some(outcome)) = (question, &request.outcome) else {
                continue;
            };
            let closing = Closing {
                text,
                request,
                outcome,
                time,
                drafts: drafts_to_add(question, request),
            };
            if let Some(block) = &question.block {
                closing.edit_block(block, &mut edits);
            }
            if let Some(row) = &question.row {
                closing.edit_row(row, &mut edits);
                let needs_block = row.column(Name::Answer).is_none() || !closing.drafts.is_empty();
                if question.block.is_none() && needs_block {
                    new_blocks += &closing.new_block(newline);
                }
            }
        }
        let ends_blank = text
            .lines()
            .next_back()
            .is_some_and(|line| line.trim().is_empty());
        let unwanted_blank = if ends_blank { newline } else { "" };
        edits.push(Edit::insert(
            text.len(),
            new_blocks.strip_prefix(unwanted_blank).unwrap_or_default(),
        ));
        edits
    })
}

/// The typed answers that have no field to be kept in: that of the row's cell, and those of an
/// unsaved buffer.
fn drafts_to_add(question: &Question, request: &Request) -> Vec<String> {
    let in_block = question
        .block
        .as_ref()
        .and_then(|block| block.get(Name::Answer))
        .map(BlockField::text);
    let in_row = question.row.as_ref().and_then(|row| row.text(Name::Answer));
    let mut drafts = Vec::new();
    for typed in in_row.iter().chain(&request.unsaved_answers) {
        if !request.may_replace(typed)
            && in_block.as_ref() != Some(typed)
            && !drafts.contains(typed)
        {
            drafts.push(typed.clone());
        }
    }
    drafts
}

/// What is written into one question.
struct Closing<'a> {
    text: &'a str,
    request: &'a Request,
    outcome: &'a Outcome,
    time: &'a str,
    drafts: Vec<String>,
}

impl Closing<'_> {
    fn edit_block(&self, block: &Block, edits: &mut Vec<Edit>) {
        let mut missing = Vec::new();
        for (name, value) in [
            (Name::Status, self.outcome.status.as_str()),
            (Name::AnsweredAt, self.time),
        ] {
            let fields = settable_fields(block, name);
            if fields.is_empty() {
                missing.push(format!("{}: {value}", name.as_str()));
            }
            for field in fields {
                edits.push(set_value(self.text, field.value, value));
            }
        }

        let mut last_answer = None;
        for field in settable_fields(block, Name::Answer) {
            if self.request.may_replace(&field.text()) {
                let margin = &field.first.text[..indent(field.first.text)];
                let value = self.answer_value(margin, field.first.ending());
                edits.push(set_value(self.text, field.full_value, &value));
                last_answer = Some(field);
            } else {
                edits.push(Edit::replace(Span::locate(field.key, self.text), DRAFT));
            }
        }
        match last_answer {
            Some(answer) => {
                let start = Span::locate(answer.first.whole, self.text).start;
                edits.push(Edit::insert(
                    start,
                    ended(&indented(block, &self.draft_lines()), answer.first.ending()),
                ));
                if self.request.is_human {
                    edits.push(
                        self.insert_after(
                            answer.last,
                            &indented(block, &[ANSWERED_BY_HUMAN.into()]),
                        ),
                    );
                }
            }
            None => {
                let newline = block.last_field_line().ending();
                missing.extend(self.answer_lines(block.indent_of_new_field(), newline));
            }
        }

        for field in &block.fields {
            if field.name == Some(Name::AnsweredBy) && field.spelling != Spelling::Joined {
                edits.push(Edit::delete(Span::locate(field.first.whole, self.text)));
            }
        }
        missing = indented(block, &missing);
        if !missing.is_empty() && block.ends_in_unindented_list() {
            missing.insert(0, String::new());
        }
        edits.push(self.insert_after(block.last_field_line(), &missing));
    }

    fn edit_row(&self, row: &RegisterRow, edits: &mut Vec<Edit>) {
        let values = [
            (Name::Status, self.outcome.status.as_str()),
            (Name::AnsweredAt, self.time),
            (Name::Answer, &self.outcome.text),
        ];
        // A short row is filled up to the last column that gets a value.
        let mut added_cells: Vec<String> = Vec::new();
        for (name, value) in values {
            let Some(column) = row.column(name) else {
                continue;
            };
            let value = value.replace('|', "\\|");
            if let Some(cell) = row.cells.get(column) {
                edits.push(set_cell(self.text, cell, &value));
                continue;
            }
            let index = column - row.cells.len();
            added_cells.resize(added_cells.len().max(index + 1), String::new());
            added_cells[index] = value;
        }
        if !added_cells.is_empty() {
            let opener = if row.row.is_closed() { "" } else { " |" };
            let end = Span::locate(row.row.text, self.text).end;
            edits.push(Edit::insert(
                end,
                format!("{opener} {} |", added_cells.join(" | ")),
            ));
        }
    }

    /// A block, after a blank line, for a question whose row has no cell for all that must be kept.
    fn new_block(&self, newline: &str) -> String {
        let mut lines = vec![
            String::new(),
            format!("## {}", self.request.id),
            format!("status: {}", self.outcome.status.as_str()),
            format!("answered_at: {}", self.time),
        ];
        lines.extend(self.answer_lines("", newline));
        ended(&lines, newline)
    }

    fn draft_lines(&self) -> Vec<String> {
        self.drafts
            .iter()
            .map(|draft| format!("{DRAFT}: {draft}"))
            .collect()
    }

    /// What follows an `answer:` that stands after `margin`.
    fn answer_value(&self, margin: &str, newline: &str) -> String {
        if self.request.kept_lines.is_empty() {
            self.outcome.text.clone()
        } else {
            kept_lines::block_value(&self.request.kept_lines, margin, newline)
        }
    }

    fn answer_lines(&self, margin: &str, newline: &str) -> Vec<String> {
        let mut lines = self.draft_lines();
        lines.push(format!("answer: {}", self.answer_value(margin, newline)));
        if self.request.is_human {
            lines.push(ANSWERED_BY_HUMAN.into());
        }
        lines
    }

    fn insert_after(&self, line: Line, lines: &[String]) -> Edit {
        Edit::insert(
            Span::locate(line.whole, self.text).end,
            ended(lines, line.ending()),
        )
    }
}

/// The fields called `name` that take the new value.
///
/// Of those that a formatter has joined into one line, only the status does. The others are added
/// as if missing, on lines where the engine finds them.
fn settable_fields<'b, 'a>(block: &'b Block<'a>, name: Name) -> Vec<&'b BlockField<'a>> {
    block
        .all(name)
        .filter(|field| name == Name::Status || field.spelling != Spelling::Joined)
        .collect()
}

fn indented(block: &Block, lines: &[String]) -> Vec<String> {
    lines
        .iter()
        .map(|line| format!("{}{line}", block.indent_of_new_field()))
        .collect()
}

fn ended(lines: &[String], newline: &str) -> String {
    lines
        .iter()
        .map(|line| format!("{line}{newline}"))
        .collect()
}

fn set_cell(text: &str, cell: &str, value: &str) -> Edit {
    // Without a blank, a last backslash would escape the pipe that closes the cell.
    if cell.trim().is_empty() || (value.ends_with('\\') && cell.trim_end() == cell) {
        return Edit::replace(Span::locate(cell, text), format!(" {value} "));
    }
    Edit::replace(Span::locate(cell.trim(), text), value)
}
