//! Deciding, request by request, what may be done.

use std::collections::{HashMap, HashSet};

use super::{Request, ResolveError, Step, Texts};
use crate::markdown::{Scan, conflict_markers};
use crate::model::artifact::{QUESTIONS, STATE};
use crate::model::questions::{
    Gate, Name, Outcome, Question, QuestionList, Status, is_placeholder,
};
use crate::model::{Key, Schema, State};
use crate::text::{line_number, one_line};

/// The two files as the requests so far have left them.
pub(super) struct RequestValidator<'a> {
    texts: &'a Texts,
    question_list: QuestionList<'a>,
    /// The status field's value, while it is `awaiting_human`.
    awaiting: Option<&'a str>,
    paused: HashSet<&'a str>,
    /// How many of `paused` are open questions.
    open_pauses: usize,
    closed: HashMap<&'a str, &'a Outcome>,
}

impl<'a> RequestValidator<'a> {
    pub fn new(texts: &'a Texts, state: &State<'a>, question_list: QuestionList<'a>) -> Self {
        Self {
            texts,
            question_list,
            awaiting: if state.is_awaiting() {
                state.value(Key::Status)
            } else {
                None
            },
            paused: state.pauses.iter().map(|pause| pause.id).collect(),
            open_pauses: question_list.open_pauses(state).count(),
            closed: HashMap::new(),
        }
    }

    /// Refuses `request`, or notes what it does so that it counts for the next.
    pub fn validate(&mut self, request: &'a Request) -> Result<Step, ResolveError> {
        let (question, status) = self.find(&request.id)?;
        let is_paused = self.paused.contains(question.id);
        let mut step = Step::new(request, status);
        step.cleared_pause = is_paused;
        match &request.outcome {
            None if status == Status::Open => return Err(ResolveError::StillOpen(step.id)),
            None if !is_paused => return Err(ResolveError::NotPaused(step.id)),
            None => {}
            Some(outcome) if status == Status::Open => {
                self.check_is_as_seen(question, request)?;
                self.check_no_drift()?;
                self.closed.insert(question.id, outcome);
                self.open_pauses -= usize::from(is_paused);
                let typed = question.typed_answers();
                step.status = outcome.status;
                step.closed = true;
                step.question = question.text(Name::Question);
                step.raised_at = question.text(Name::RaisedAt);
                step.superseded = match self.question_list.predecessor_of(question) {
                    Some(earlier) => Some(earlier.id.into()),
                    None => question.replaced_record().map(|(id, _)| id),
                };
                step.may_overturn =
                    step.superseded.is_some() || question.gate() < Some(Gate::Blocking);
                if request.kept_lines.is_empty() || has_only_a_cell_for_its_answer(question) {
                    step.recorded = Some(outcome.text.clone());
                    step.joined_lines = request.had_line_breaks;
                } else {
                    step.recorded = Some(request.kept_lines.join("\n"));
                }
                step.kept_draft = typed.iter().any(|text| !request.may_replace(text));
            }
            // A repeat finishes a write that was interrupted, or passes over a line of a batch.
            Some(outcome)
                if (is_paused || request.may_repeat) && self.is_recorded(outcome, question) =>
            {
                let was_closed_before = self.closed.insert(question.id, outcome).is_none();
                step.is_left_unmarked =
                    was_closed_before && request.is_human && !question.is_answered_by_human();
            }
            Some(_) => return Err(self.already_closed(question, status)),
        }
        self.paused.remove(question.id);
        if is_paused && self.paused.is_empty() {
            self.awaiting = None;
        }
        Ok(step)
    }

    /// The one question called `id`, if it is open.
    pub fn find_open(&self, id: &str) -> Result<&'a Question<'a>, ResolveError> {
        match self.find(id)? {
            (question, Status::Open) => Ok(question),
            (question, status) => Err(self.already_closed(question, status)),
        }
    }

    fn already_closed(&self, question: &Question, status: Status) -> ResolveError {
        ResolveError::Closed {
            id: question.id.into(),
            status: status.as_str(),
            line: self.line_of(question.anchor()),
        }
    }

    /// The one question called `id`, and its status by now.
    pub fn find(&self, id: &str) -> Result<(&'a Question<'a>, Status), ResolveError> {
        let Some(question) = self.question_list.get(id) else {
            return Err(ResolveError::unknown_question(id, self.question_list));
        };
        if let Some(place) = question.merged_at() {
            return Err(ResolveError::MergedQuestions {
                id: id.into(),
                line: self.line_of(place),
            });
        }
        if let Some(repeat) = question.repeats.first() {
            return Err(ResolveError::DuplicatedId {
                id: id.into(),
                line: self.line_of(repeat),
            });
        }
        let closed_before = self.closed.get(id).map(|outcome| outcome.status);
        match closed_before.or(question.status()) {
            Some(status) => Ok((question, status)),
            None => Err(ResolveError::InvalidStatus {
                id: id.into(),
                line: self.line_of(question.anchor()),
            }),
        }
    }

    /// Refuses a `request` that rests on a wording, an option or a typed answer that does not hold.
    fn check_is_as_seen(&self, question: &Question, request: &Request) -> Result<(), ResolveError> {
        if let Some(shown) = &request.shown_question {
            let wording = question.text(Name::Question).unwrap_or_default();
            if wording != one_line(shown) {
                let place = question.values(Name::Question).into_iter().flatten().next();
                let line = self.line_of(place.unwrap_or(question.anchor()));
                return Err(ResolveError::Reworded {
                    id: request.id.clone(),
                    question: wording,
                    line,
                });
            }
        }
        if request.is_option {
            check_is_offered(question, request)?;
        }
        if request.is_typed {
            self.check_typed_is_clear(question)?;
        }
        Ok(())
    }

    pub fn check_no_drift(&self) -> Result<(), ResolveError> {
        if let Some(status) = self.awaiting
            && self.open_pauses == 0
        {
            return Err(ResolveError::Drift {
                line: line_number(&self.texts.state, status),
            });
        }
        Ok(())
    }

    fn check_typed_is_clear(&self, question: &Question) -> Result<(), ResolveError> {
        if question.typed_answers().len() > 1 {
            return Err(ResolveError::TwoTypedAnswers(question.id.into()));
        }
        if let Some(row) = &question.row
            && row.has_unclear_answer()
        {
            return Err(ResolveError::SurplusCells {
                id: question.id.into(),
                line: self.line_of(row.row.text),
            });
        }
        let field = question.block.as_ref().and_then(|it| it.get(Name::Answer));
        match field {
            Some(field) if field.is_followed_by_prose && !is_placeholder(&field.text()) => {
                let last = self.line_of(field.last.text);
                let below = self.texts.questions.lines().skip(last);
                let line = last + 1 + below.take_while(|line| line.trim().is_empty()).count();
                Err(ResolveError::UnclearEnd { line })
            }
            _ => Ok(()),
        }
    }

    fn is_recorded(&self, outcome: &Outcome, question: &Question) -> bool {
        match self.closed.get(question.id) {
            Some(&earlier) => earlier == outcome,
            None => outcome.is_recorded_in(question),
        }
    }

    fn line_of(&self, part: &str) -> usize {
        line_number(&self.texts.questions, part)
    }
}

pub(super) fn check_files(texts: &Texts, state: &State) -> Result<(), ResolveError> {
    check_no_conflict(QUESTIONS, &texts.questions)?;
    check_no_conflict(STATE, &texts.state)?;
    if let Some(value) = state.value(Key::Schema)
        && matches!(state.schema(), Schema::Newer | Schema::Malformed)
    {
        return Err(ResolveError::InvalidSchema {
            value: value.into(),
            line: line_number(&texts.state, value),
        });
    }
    Ok(())
}

pub(super) fn check_no_conflict(file: &'static str, text: &str) -> Result<(), ResolveError> {
    match conflict_markers(&Scan::new(text)).first() {
        Some(marker) => Err(ResolveError::MergeConflict {
            file,
            line: line_number(text, marker),
        }),
        None => Ok(()),
    }
}

fn check_is_offered(question: &Question, request: &Request) -> Result<(), ResolveError> {
    let picked = request.outcome.as_ref().map_or("", |it| &it.text);
    if question.choices().iter().any(|it| it.text == picked) {
        return Ok(());
    }
    Err(ResolveError::WithdrawnOption {
        id: request.id.clone(),
        option: picked.into(),
    })
}

fn has_only_a_cell_for_its_answer(question: &Question) -> bool {
    let row = question.row.as_ref();
    question.block.is_none() && row.is_some_and(|row| row.can_hold(Name::Answer))
}
