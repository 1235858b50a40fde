//! Asking a closed question again. History is never overwritten, so this is how a mind is changed.

use super::validator::{RequestValidator, check_files};
use super::{ReplacedRecord, Request, ResolveError, Texts};
use crate::model::State;
use crate::model::questions::{Name, Question, QuestionList, Questions, replacement_wording};
use crate::model::records::file_of_record;
use crate::text::{Edit, is_same_but_for_format, line_ending, line_number, one_line};

/// The id of a new open question that supersedes what `request` is about, and the edit that appends
/// it to `questions.md`. None if the outcome of the request is recorded already.
pub fn superseding_question(
    before: &Texts,
    request: &Request,
    now: &str,
) -> Result<Option<(String, Edit)>, ResolveError> {
    let state = State::parse(&before.state);
    check_files(before, &state)?;
    let text = &before.questions;
    let questions = Questions::parse(text);
    let list = questions.question_list(Some(&state));
    let retired_ids = &request.retired_ids;
    let mut earlier_id = Some(request.id.as_str());
    if let Some(record) = replaced_record(request, list)? {
        earlier_id = latest_replacement(list, &record.id).map(|it| it.id);
    }
    let mut line = text.lines().count();
    let (id, edit) = match (earlier_id, &request.record) {
        (None, Some(record)) => replacing_draft(text, list, record, now, retired_ids),
        (earlier_id, _) => {
            let validator = RequestValidator::new(before, &state, list);
            let (question, _) = validator.find(earlier_id.unwrap_or(&request.id))?;
            check_is_latest(text, list, question)?;
            if changes_nothing(list, question, request) {
                return Ok(None);
            }
            line = line_number(text, question.anchor());
            superseding_draft(text, list, question, now, retired_ids)
        }
    };
    let drafted = format!("{text}{}", edit.text);
    // A fence that is left open would take the new question for code.
    if Questions::parse(&drafted)
        .question_list(None)
        .get(&id)
        .is_none()
    {
        return Err(ResolveError::ChangesOthers { line });
    }
    Ok(Some((id, edit)))
}

/// The decision or the assumption that `request` is about, if it is not about a question.
fn replaced_record<'a>(
    request: &'a Request,
    questions: QuestionList,
) -> Result<Option<&'a ReplacedRecord>, ResolveError> {
    let Some(file) = file_of_record(&request.id) else {
        return Ok(None);
    };
    if questions.get(&request.id).is_some() {
        return Ok(None);
    }
    let id = request.id.clone();
    let Some(record) = &request.record else {
        return Err(ResolveError::UnknownRecord { id, file });
    };
    match &request.shown_question {
        Some(shown) if !is_same_but_for_format(shown, &record.text) => {
            Err(ResolveError::RewordedRecord { id, file })
        }
        _ => Ok(Some(record)),
    }
}

/// The id of a new open question that asks the closed `question` again, and the edit that adds it
/// at the end of `text`. The edit ends with the line of its `answer:`.
fn superseding_draft(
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
    for name in [Name::Proposed, Name::Impact] {
        if let Some(value) = question.text(name) {
            fields += &format!("{}: {value}\n", name.as_str());
        }
    }
    fields += &format!(
        "supersedes: {}\nraised_at: {now}\nanswered_at:\nanswer:\n",
        question.id
    );
    let id = questions.next_id(now, retired_ids);
    let edit = append_block(text, &id, &fields);
    (id, edit)
}

/// The same for a question that replaces `record`. No agent waits for it, so it is advisory.
fn replacing_draft(
    text: &str,
    questions: QuestionList,
    record: &ReplacedRecord,
    now: &str,
    retired_ids: &[String],
) -> (String, Edit) {
    let mut fields = String::from("status: open\n");
    if !record.slices.is_empty() {
        fields += &format!("slice: {}\n", record.slices.join(", "));
    }
    let gist = record.text.lines().next().unwrap_or_default();
    fields += &format!(
        "gate: advisory\nquestion: {}\nimpact: {}\nraised_at: {now}\nanswered_at:\nanswer:\n",
        replacement_wording(&record.id, &one_line(gist)),
        record.id
    );
    let id = questions.next_id(now, retired_ids);
    let edit = append_block(text, &id, &fields);
    (id, edit)
}

/// The last question that has replaced the entry `id`. It is the one to supersede from then on.
fn latest_replacement<'a>(questions: QuestionList<'a>, id: &str) -> Option<&'a Question<'a>> {
    let is_about_it = |it: &&Question| it.replaced_record().is_some_and(|(of, _)| of == id);
    questions.iter().filter(is_about_it).last()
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
fn changes_nothing(questions: QuestionList, question: &Question, request: &Request) -> bool {
    let is_same = match &request.outcome {
        Some(outcome) => outcome.is_recorded_in(question),
        None => false,
    };
    let confirms = request.may_confirm && request.is_human && !question.is_answered_by_human();
    let lost_answers = request.journal.lost_answers(questions);
    is_same && !confirms && lost_answers.iter().all(|it| it.question.id != question.id)
}
