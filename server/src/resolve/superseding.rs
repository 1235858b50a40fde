//! Asking a closed question again. History is never overwritten, so this is how a mind is changed.

use super::{Request, ResolveError};
use crate::model::questions::{Name, Question, QuestionList};
use crate::text::{Edit, line_ending, line_number};

/// The id of a new open question that asks the closed `question` again, and the edit that adds it
/// at the end of `text`. The edit ends with the line of its `answer:`.
pub fn superseding_draft(
    text: &str,
    questions: QuestionList,
    question: &Question,
    now: &str,
    retired_ids: &[String],
) -> (String, Edit) {
    let mut fields = String::from("status: open\n");
    for name in [Name::Slice, Name::Gate, Name::Question] {
        match question.text(name) {
            Some(value) => fields += &format!("{}: {value}\n", name.as_str()),
            None if name == Name::Gate => fields += "gate: blocking\n",
            None => {}
        }
    }
    let options = question.option_items();
    if !options.is_empty() {
        fields += "options:\n";
    }
    for option in options {
        fields += &format!("  {}. {}\n", option.number, option.text);
    }
    if let Some(proposed) = question.text(Name::Proposed) {
        fields += &format!("proposed: {proposed}\n");
    }
    fields += &format!(
        "supersedes: {}\nraised_at: {now}\nanswered_at:\nanswer:\n",
        question.id
    );
    let id = questions.next_id(now, retired_ids);
    let edit = append_block(text, &id, &fields);
    (id, edit)
}

/// A block at the end of `text`, after a blank line.
pub fn append_block(text: &str, id: &str, fields: &str) -> Edit {
    let gap = if text.ends_with('\n') { "\n" } else { "\n\n" };
    Edit::insert(
        text.len(),
        format!("{gap}## {id}\n{fields}").replace('\n', line_ending(text)),
    )
}

/// Refuses to supersede `question` unless it is the latest decision on its matter.
pub(super) fn check_is_latest(
    text: &str,
    questions: QuestionList,
    question: &Question,
) -> Result<(), ResolveError> {
    if question.is_open() {
        return Err(ResolveError::NothingToSupersede(question.id.into()));
    }
    match questions.successors().get(question.id) {
        Some(successor) => Err(ResolveError::Superseded {
            id: question.id.into(),
            successor: successor.id.into(),
            line: line_number(text, successor.anchor()),
        }),
        None => Ok(()),
    }
}

/// Whether `request` would only record the answer that `question` has already. To give an agent's
/// pick the mark of a person is a change, where the request asks for that. So is to let the present
/// answer stand against a lost one.
pub(super) fn changes_nothing(
    questions: QuestionList,
    question: &Question,
    request: &Request,
) -> bool {
    let is_same = match &request.outcome {
        Some(outcome) => outcome.is_recorded_in(question),
        None => false,
    };
    let confirms = request.may_confirm && request.is_human && !question.is_answered_by_human();
    let lost_answers = request.journal.lost_answers(questions);
    is_same && !confirms && lost_answers.iter().all(|it| it.question.id != question.id)
}
