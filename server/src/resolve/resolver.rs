//! Carrying out a list of requests on the two texts, and checking the result before anybody writes
//! it.

use super::superseding::superseding_question;
use super::validator::{RequestValidator, check_files, check_no_conflict};
use super::{Context, Request, ResolveError, Step, Texts, questions, state};
use crate::model::State;
use crate::model::agreements::JOURNAL_VERSION;
use crate::model::artifact::{MAX_FILE_BYTES, QUESTIONS, STATE};
use crate::model::journal::{EntryKind, JournalEntry};
use crate::model::questions::{QuestionList, Questions, Status};
use crate::text::line_number;

/// The outcome of a list of requests.
#[derive(Debug)]
pub struct Resolution {
    pub texts: Texts,
    /// One for each request that was carried out.
    pub steps: Vec<Step>,
    /// Why the request after those was not.
    pub refusal: Option<ResolveError>,
}

impl Resolution {
    pub fn cleared_ids(&self) -> Vec<&str> {
        cleared_ids(&self.steps)
    }

    /// What a person has decided, for the journal.
    pub fn journal_entries(&self, time: &str) -> Vec<JournalEntry> {
        self.entries_of(time, |step| step.is_human)
    }

    /// The answers that overturn something, whoever gave them.
    pub fn overturning_entries(&self, time: &str) -> Vec<JournalEntry> {
        self.entries_of(time, |step| step.overturns.is_some())
    }

    fn entries_of(&self, time: &str, is_wanted: fn(&Step) -> bool) -> Vec<JournalEntry> {
        let mut entries = Vec::new();
        for step in &self.steps {
            if is_wanted(step)
                && let Some(text) = &step.recorded
            {
                entries.push(JournalEntry {
                    version: JOURNAL_VERSION,
                    kind: match step.status {
                        Status::Dropped => EntryKind::Dropped,
                        Status::Open | Status::Answered => EntryKind::Answered,
                    },
                    id: step.id.clone(),
                    question: step.question.clone(),
                    text: text.clone(),
                    at: time.into(),
                    raised_at: step.raised_at.clone(),
                    supersedes: step.superseded.clone(),
                    overturns: step.overturns.clone(),
                });
            }
        }
        entries
    }
}

fn cleared_ids(steps: &[Step]) -> Vec<&str> {
    steps
        .iter()
        .filter(|step| step.cleared_pause)
        .map(|step| step.id.as_str())
        .collect()
}

/// Carries out `requests` in order, up to the first that must be refused. Each text is edited once,
/// however many.
pub fn resolve(before: &Texts, requests: &[Request], context: Context) -> Resolution {
    match requests {
        [request] if request.supersedes => supersede(before, request, context),
        _ => close_all(before, requests, context),
    }
}

/// Raises a question that supersedes the one of `request`, and closes it.
fn supersede(before: &Texts, request: &Request, context: Context) -> Resolution {
    let refused = |error| Resolution {
        texts: before.clone(),
        steps: Vec::new(),
        refusal: Some(error),
    };
    let (id, edit) = match superseding_question(before, request, context.time) {
        Ok(Some(draft)) => draft,
        Ok(None) => return unchanged(before, request),
        Err(error) => return refused(error),
    };
    let drafted = Texts {
        state: before.state.clone(),
        questions: format!("{}{}", before.questions, edit.text),
    };
    let mut closing = Request {
        id,
        ..request.clone()
    };
    // What was shown of an entry is its text, which has been compared already.
    if request.record.is_some() {
        closing.shown_question = None;
    }
    let resolution = close_all(&drafted, &[closing], context);
    if let Some(error) = resolution.refusal {
        return refused(error);
    }
    resolution
}

/// The result of a `request` whose outcome is recorded already.
fn unchanged(texts: &Texts, request: &Request) -> Resolution {
    let mut steps = Vec::new();
    if let Some(outcome) = &request.outcome {
        steps.push(Step::new(request, outcome.status));
    }
    Resolution {
        texts: texts.clone(),
        steps,
        refusal: None,
    }
}

fn close_all(before: &Texts, requests: &[Request], context: Context) -> Resolution {
    let state = State::parse(&before.state);
    let questions = Questions::parse(&before.questions);
    let question_list = questions.question_list(Some(&state));

    let mut steps = Vec::new();
    let mut refusal = check_files(before, &state).err();
    if refusal.is_none() {
        let mut validator = RequestValidator::new(before, &state, question_list);
        for request in requests {
            match validator.validate(request) {
                Ok(step) => steps.push(step),
                Err(error) => {
                    refusal = Some(error);
                    break;
                }
            }
        }
    }

    // Some problems show only in the result, such as a file grown too large. A binary search then
    // finds the first request that causes one, so that a batch keeps the lines before it. Nearly
    // always the first try succeeds.
    let mut texts = before.clone();
    let mut most_that_work = 0;
    let mut fewest_that_fail = steps.len() + 1;
    let mut count = steps.len();
    while count > most_that_work {
        match apply(
            before,
            &state,
            question_list,
            &requests[..count],
            &steps[..count],
            context,
        ) {
            Ok(result) => {
                texts = result;
                most_that_work = count;
            }
            Err(error) => {
                refusal = Some(error);
                fewest_that_fail = count;
            }
        }
        count = most_that_work.midpoint(fewest_that_fail);
    }
    steps.truncate(most_that_work);
    Resolution {
        texts,
        steps,
        refusal,
    }
}

/// The `state.md` half alone, for a file that has changed since `questions.md` was written.
pub fn clear_pauses(text: &str, ids: &[&str], context: Context) -> Result<String, ResolveError> {
    check_no_conflict(STATE, text)?;
    let result = state::clear_pauses(text, ids, context)?;
    check_size(STATE, &result)?;
    Ok(result)
}

fn check_size(file: &'static str, text: &str) -> Result<(), ResolveError> {
    if text.len() > MAX_FILE_BYTES {
        Err(ResolveError::TooLarge(file))
    } else {
        Ok(())
    }
}

/// The two texts after `requests`, each of which the validator has admitted with the step of the
/// same index.
fn apply(
    before: &Texts,
    state: &State,
    question_list: QuestionList,
    requests: &[Request],
    steps: &[Step],
    context: Context,
) -> Result<Texts, ResolveError> {
    let closing: Vec<&Request> = requests
        .iter()
        .zip(steps)
        .filter(|(_, step)| step.closed)
        .map(|(request, _)| request)
        .collect();
    let questions = questions::close(&before.questions, state, &closing, context.time)?;
    check_size(QUESTIONS, &questions)?;
    check_reads_back(
        &before.questions,
        question_list,
        Questions::parse(&questions).question_list(Some(state)),
        &closing,
    )?;
    Ok(Texts {
        questions,
        state: clear_pauses(&before.state, &cleared_ids(steps), context)?,
    })
}

/// Checks that the file has the same questions `after` as `before`, and that each outcome is
/// recorded.
fn check_reads_back(
    text: &str,
    before: QuestionList,
    after: QuestionList,
    closing: &[&Request],
) -> Result<(), ResolveError> {
    let line_of = |request: &Request| {
        before
            .get(&request.id)
            .map_or(1, |old| line_number(text, old.anchor()))
    };
    let Some(last) = closing.last() else {
        return Ok(());
    };
    let old_ids = before
        .iter()
        .map(|question| (question.id, question.repeats.len()));
    let new_ids = after
        .iter()
        .map(|question| (question.id, question.repeats.len()));
    if !old_ids.eq(new_ids) || after.unread_row_count() > before.unread_row_count() {
        return Err(ResolveError::ChangesOthers {
            line: line_of(last),
        });
    }
    for request in closing {
        let is_recorded = match (after.get(&request.id), &request.outcome) {
            (Some(question), Some(outcome)) => outcome.is_recorded_in(question),
            _ => false,
        };
        if !is_recorded {
            return Err(ResolveError::Unreadable {
                line: line_of(request),
            });
        }
    }
    Ok(())
}
