//! Whether a question can be closed at all, before there is an answer to try.
//!
//! Nobody should write an answer in vain, or be advised a command that is bound to fail. These
//! checks only read the two files. A resolve still proves its own result before anything is written.

use super::validator::{RequestValidator, check_files};
use super::{Request, ResolveError, Texts, questions, state, superseding};
use crate::markdown::{self, Row, indent};
use crate::model::State;
use crate::model::artifact::{MAX_FILE_BYTES, QUESTIONS};
use crate::model::questions::{Block, Name, Question, QuestionList, Questions, is_placeholder};
use crate::text::{Span, line_number};

/// By how much `answered` for `open`, and an answer of one letter, make a file grow.
const LEAST_GROWTH: usize = "answered".len() - "open".len() + 1;

/// Why no answer could close the question `id`, if that is so.
pub fn can_close(texts: &Texts, id: &str) -> Result<(), ResolveError> {
    let state = State::parse(&texts.state);
    check_files(texts, &state)?;
    let questions = Questions::parse(&texts.questions);
    let list = questions.question_list(Some(&state));
    let validator = RequestValidator::new(texts, &state, list);
    let question = validator.find_open(id.trim())?;
    validator.check_no_drift()?;
    check_has_room(&texts.questions)?;
    check_has_place_for_answer(&texts.questions, list, question)?;
    state::check_can_clear(&texts.state, &state, question.id)
}

/// Why no new answer could supersede that of the closed question `id`, if that is so.
pub fn can_supersede(texts: &Texts, id: &str) -> Result<(), ResolveError> {
    let state = State::parse(&texts.state);
    check_files(texts, &state)?;
    let text = &texts.questions;
    let questions = Questions::parse(text);
    let list = questions.question_list(Some(&state));
    let validator = RequestValidator::new(texts, &state, list);
    let (question, _) = validator.find(id.trim())?;
    superseding::check_is_latest(text, list, question)?;
    if ends_in_open_fence(text) {
        let line = line_number(text, question.anchor());
        return Err(ResolveError::ChangesOthers { line });
    }
    validator.check_no_drift()?;
    check_has_room(text)
}

/// Why the pause on the closed question `id` could not be cleared, if that is so.
pub fn can_clear_pause(texts: &Texts, id: &str) -> Result<(), ResolveError> {
    let state = State::parse(&texts.state);
    check_files(texts, &state)?;
    let questions = Questions::parse(&texts.questions);
    let request = Request::clear_pause(id);
    RequestValidator::new(texts, &state, questions.question_list(Some(&state)))
        .validate(&request)?;
    state::check_can_clear(&texts.state, &state, &request.id)
}

fn check_has_room(text: &str) -> Result<(), ResolveError> {
    if text.len() + LEAST_GROWTH > MAX_FILE_BYTES {
        return Err(ResolveError::TooLarge(QUESTIONS));
    }
    Ok(())
}

/// A field that the question has gets its value where it stands. One that it lacks needs a new
/// line, and that may fall into a fence or a table, or draw in the text below it.
fn check_has_place_for_answer(
    text: &str,
    list: QuestionList,
    question: &Question,
) -> Result<(), ResolveError> {
    let line = line_number(text, question.anchor());
    let Some(block) = &question.block else {
        // A row with no cell for the answer gets a block at the end of the file.
        let has_cell = question
            .row
            .as_ref()
            .is_some_and(|row| row.can_hold(Name::Answer));
        if !has_cell && ends_in_open_fence(text) {
            return Err(ResolveError::Unreadable { line });
        }
        return Ok(());
    };
    // A typed answer is kept as a draft, and so leaves no place for another.
    let answers = questions::settable_fields(block, Name::Answer);
    let adds_answer = !answers.iter().any(|field| is_placeholder(&field.text()));
    let adds_time = questions::settable_fields(block, Name::AnsweredAt).is_empty();
    let (above, below) = text.split_at(Span::locate(block.last_field_line().whole, text).end);
    if adds_answer && (ends_in_open_fence(above) || would_continue_answer(text, block, below)) {
        return Err(ResolveError::Unreadable { line });
    }
    if (adds_answer || adds_time) && cuts_table(text, list, block, below) {
        return Err(ResolveError::ChangesOthers { line });
    }
    Ok(())
}

/// Whether a line that is added to `text` would be taken for code.
fn ends_in_open_fence(text: &str) -> bool {
    let longer = format!("{text}\nanswer:");
    markdown::lines(&longer)
        .last()
        .is_some_and(|line| line.fenced)
}

/// Whether the text `below` the fields of `block` starts indented, and would run on from a new one.
fn would_continue_answer(text: &str, block: &Block, below: &str) -> bool {
    let Some(next) = below.lines().find(|line| !line.trim().is_empty()) else {
        return false;
    };
    Span::locate(next, text).start < Span::locate(block.extent, text).end
        && indent(next) > block.indent_of_new_field().len()
}

/// Whether the last field of `block` ends in a row, as when a register's header is indented under
/// it, and that table goes on with questions in the text `below`.
fn cuts_table(text: &str, list: QuestionList, block: &Block, below: &str) -> bool {
    let is_row = |line: &str| Row::parse_lenient(line).is_some();
    let Some(last_row) = below.lines().take_while(|line| is_row(line)).last() else {
        return false;
    };
    let rest_of_table = Span::locate(below, text).to(Span::locate(last_row, text));
    let mut rows = list.iter().filter_map(|question| question.row.as_ref());
    is_row(block.last_field_line().text)
        && rows.any(|row| rest_of_table.covers(Span::locate(row.row.text, text)))
}
