//! The edits to `questions.md`.

use super::checked_edits::{CheckedEdits, Part, edit_file};
use super::{Request, ResolveError, multiline_answer};
use crate::markdown::{Line, indent};
use crate::model::State;
use crate::model::artifact::QUESTIONS;
use crate::model::questions::{
    Block, BlockField, Name, Outcome, Question, Questions, RegisterRow, Spelling, Status,
    is_placeholder,
};
use crate::text::{Span, line_ending};

/// The key under which a typed answer is kept when another is recorded.
const DRAFT: &str = "draft";
const ANSWERED_BY_HUMAN: &str = "answered_by: human";

/// `text` with the question of each request closed at `time`.
pub(super) fn close(
    text: &str,
    state: &State,
    requests: &[&Request],
    time: &str,
) -> Result<String, ResolveError> {
    edit_file(QUESTIONS, text, |text, edits| {
        let questions = Questions::parse(text);
        let newline = line_ending(text);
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
                cell_draft: cell_draft(question, request),
            };
            if let Some(block) = &question.block {
                closing.edit_block(block, edits);
            }
            if let Some(row) = &question.row {
                closing.edit_row(question, row, edits);
                let needs_block = !row.can_hold(Name::Answer) || closing.cell_draft.is_some();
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
        edits.insert(
            text.len(),
            new_blocks.strip_prefix(unwanted_blank).unwrap_or_default(),
        );
    })
}

/// The answer typed into the row's cell, if it has to be kept and the block does not have it too.
fn cell_draft(question: &Question, request: &Request) -> Option<String> {
    let typed = question.row.as_ref()?.text(Name::Answer)?;
    let in_block = question.block.as_ref().and_then(|it| it.get(Name::Answer));
    let is_in_block = in_block.is_some_and(|field| field.text() == typed);
    if request.may_replace(&typed) || is_in_block {
        return None;
    }
    Some(typed)
}

/// What is written into one question.
struct Closing<'a> {
    text: &'a str,
    request: &'a Request,
    outcome: &'a Outcome,
    time: &'a str,
    cell_draft: Option<String>,
}

impl Closing<'_> {
    fn edit_block(&self, block: &Block, edits: &mut CheckedEdits) {
        let mut missing = Vec::new();
        for (name, part, value) in [
            (Name::Status, Part::OpenStatus, self.outcome.status.as_str()),
            (Name::AnsweredAt, Part::AnsweredAt, self.time),
        ] {
            let fields = settable_fields(block, name);
            if fields.is_empty() {
                missing.push(format!("{}: {value}", name.as_str()));
            }
            for field in fields {
                edits.set_value(part, field.value, value);
            }
        }

        let mut last_answer = None;
        for field in settable_fields(block, Name::Answer) {
            if self.request.may_replace(&field.text()) {
                let margin = &field.first.text[..indent(field.first.text)];
                let value = self.answer_value(margin, field.first.ending());
                edits.set_value(Part::Answer(self.request), field.full_value, &value);
                last_answer = Some(field);
            } else {
                edits.replace(Part::AnswerKey, field.key, DRAFT);
            }
        }
        match last_answer {
            Some(answer) => {
                let start = Span::locate(answer.first.whole, self.text).start;
                let drafts = indented(block, &self.draft_lines());
                edits.insert(start, ended(&drafts, answer.first.ending()));
                if self.request.is_human {
                    let mark = indented(block, &[ANSWERED_BY_HUMAN.into()]);
                    add_lines(edits, answer.last, &mark);
                }
            }
            None => {
                let newline = block.last_field_line().ending();
                missing.extend(self.answer_lines(block.indent_of_new_field(), newline));
            }
        }

        for field in &block.fields {
            if field.name != Some(Name::AnsweredBy) || !field.is_exact() {
                continue;
            }
            if field.full_value.contains('\n') {
                // With no key above them, the lines under it would become a part of the answer.
                edits.replace(Part::AnsweredBy, field.first.text, "note:");
            } else {
                edits.remove(Part::AnsweredBy, field.first.whole);
            }
        }
        missing = indented(block, &missing);
        if !missing.is_empty() && block.ends_in_unindented_list() {
            missing.insert(0, String::new());
        }
        add_lines(edits, block.last_field_line(), &missing);
    }

    fn edit_row(&self, question: &Question, row: &RegisterRow, edits: &mut CheckedEdits) {
        // Every typed answer that is not recorded ends up as a draft in the block.
        let drafts = question.typed_answers();
        let values = [
            (Name::Status, Part::OpenStatus, self.outcome.status.as_str()),
            (Name::AnsweredAt, Part::AnsweredAt, self.time),
            (
                Name::Answer,
                Part::AnswerCell(self.request, &drafts),
                &self.outcome.text,
            ),
        ];
        // A short row is filled up to the last column that gets a value.
        let mut added_cells: Vec<String> = Vec::new();
        for (name, part, value) in values {
            let Some(column) = row.column(name) else {
                continue;
            };
            if !row.can_hold(name) {
                continue;
            }
            let value = value.replace('|', "\\|");
            if let Some(cell) = row.cells.get(column) {
                set_cell(edits, part, cell, &value);
                continue;
            }
            let index = column - row.cells.len();
            added_cells.resize(added_cells.len().max(index + 1), String::new());
            added_cells[index] = value;
        }
        if !added_cells.is_empty() {
            let opener = if row.row.is_closed() { "" } else { " |" };
            let cells = added_cells.join(" | ");
            edits.insert_after(row.row.text, format!("{opener} {cells} |"));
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
        match &self.cell_draft {
            Some(draft) => vec![format!("{DRAFT}: {draft}")],
            None => Vec::new(),
        }
    }

    /// What follows an `answer:` that stands after `margin`.
    fn answer_value(&self, margin: &str, newline: &str) -> String {
        if self.request.kept_lines.is_empty() {
            self.outcome.text.clone()
        } else {
            multiline_answer::block_value(&self.request.kept_lines, margin, newline)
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
}

fn add_lines(edits: &mut CheckedEdits, after: Line, lines: &[String]) {
    edits.insert_after(after.whole, ended(lines, after.ending()));
}

/// The fields called `name` that take the new value. In the place of any other, one is added as if
/// it were missing, on a line where the engine finds it.
pub(super) fn settable_fields<'b, 'a>(block: &'b Block<'a>, name: Name) -> Vec<&'b BlockField<'a>> {
    let mut fields = Vec::new();
    for field in block.all(name) {
        let is_settable = match (name, field.spelling) {
            // Only the last counts, so `Status: the lawyer has not replied` above it is a note.
            (Name::Status, _) => Status::parse(field.value) == Some(Status::Open),
            (_, Spelling::Exact) => true,
            (_, Spelling::Joined) => false,
            // `- Answered at: the spring meeting` may be prose.
            (Name::AnsweredAt, Spelling::NearMiss) => is_placeholder(field.value),
            (_, Spelling::NearMiss) => true,
        };
        if is_settable {
            fields.push(field);
        }
    }
    fields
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

fn set_cell(edits: &mut CheckedEdits, part: Part, cell: &str, value: &str) {
    // Without a blank, a last backslash would escape the pipe that closes the cell.
    if cell.trim().is_empty() || (value.ends_with('\\') && cell.trim_end() == cell) {
        edits.replace(part, cell, format!(" {value} "));
    } else {
        edits.replace(part, cell.trim(), value);
    }
}
