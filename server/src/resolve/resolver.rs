//! Deciding, request by request, what may be done, and doing it to the two texts.

use std::collections::{HashMap, HashSet};

use super::{Next, ResolveError, clear_pauses, questions};
use crate::model::artifact::{MAX_FILE_BYTES, QUESTIONS, STATE};
use crate::model::questions::{Outcome, Questions, RegisterRow, Roster, Status};
use crate::model::{BatchLine, Key, Schema, State};
use crate::text::excerpt;

/// The two files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Texts {
    pub state: String,
    pub questions: String,
}

/// One thing to do to one question.
#[derive(Clone, Debug)]
pub struct Request {
    pub id: String,
    /// None only clears the pause of a question that is closed already.
    outcome: Option<Outcome>,
    /// Whether finding the outcome recorded already is no failure.
    may_repeat: bool,
}

impl Request {
    pub fn close(id: &str, status: Status, text: &str) -> Result<Self, ResolveError> {
        if text.contains('\0') {
            return Err(ResolveError::NulInText);
        }
        let outcome = Outcome::new(status, text).ok_or(ResolveError::BlankAnswer)?;
        Ok(Self { id: id.trim().into(), outcome: Some(outcome), may_repeat: false })
    }

    pub fn clear_pause(id: &str) -> Self {
        Self { id: id.into(), outcome: None, may_repeat: false }
    }

    pub fn from_batch(line: &BatchLine) -> Result<Self, ResolveError> {
        let request = Self::close(line.id, line.outcome, line.text.ok_or(ResolveError::NoColon)?)?;
        Ok(Self { may_repeat: true, ..request })
    }
}

/// What became of one request.
#[derive(Clone, Debug)]
pub struct Step {
    pub id: String,
    pub status: Status,
    /// Whether this request closed the question, and did not find it closed.
    pub closed: bool,
    pub cleared_pause: bool,
}

impl Step {
    pub fn describe(&self) -> String {
        let (id, status) = (excerpt(&self.id), self.status.as_str());
        match (self.closed, self.cleared_pause) {
            (true, true) => format!("{id} is {status}, and its pause is cleared."),
            (true, false) => format!("{id} is {status}."),
            (false, true) => format!("{id} was already {status}; its pause in state.md is now cleared."),
            (false, false) => format!("{id} is already applied: it is {status} with this text."),
        }
    }
}

/// The outcome of a list of requests.
#[derive(Debug)]
pub struct Resolution {
    pub texts: Texts,
    /// One for each request that was carried out.
    pub steps: Vec<Step>,
    /// Why the request after those was not.
    pub refusal: Option<ResolveError>,
    pub next: Next,
}

impl Resolution {
    pub fn cleared_ids(&self) -> Vec<&str> {
        cleared_ids(&self.steps)
    }
}

/// Carries out `requests` in order, up to the first that must be refused. Each text is edited once, however many.
pub fn resolve(before: &Texts, requests: &[Request], time: &str) -> Result<Resolution, ResolveError> {
    let (state, parsed) = (State::parse(&before.state), Questions::parse(&before.questions));
    if matches!(state.schema(), Schema::Newer | Schema::Malformed) {
        return Err(ResolveError::InvalidSchema(state.value(Key::Schema).unwrap_or_default().into()));
    }
    let mut judge = Judge::new(&state, parsed.roster(Some(&state)));
    let mut steps = Vec::new();
    let refusal = requests.iter().try_for_each(|request| judge.admit(request).map(|step| steps.push(step))).err();

    let closing = requests.iter().zip(&steps).filter(|(_, step)| step.closed);
    let outcomes: Vec<_> = closing.filter_map(|(request, _)| Some((&*request.id, request.outcome.as_ref()?))).collect();
    let texts = Texts {
        questions: questions::close(&before.questions, &state, &outcomes, time),
        state: clear_pauses(&before.state, &cleared_ids(&steps), time),
    };
    for (name, text) in [(QUESTIONS, &texts.questions), (STATE, &texts.state)] {
        if text.len() > MAX_FILE_BYTES {
            return Err(ResolveError::TooLarge(name));
        }
    }
    let written = Questions::parse(&texts.questions);
    let roster = written.roster(Some(&state));
    if !ids_of(roster).eq(ids_of(judge.roster)) {
        return Err(ResolveError::ChangesOthers);
    }
    if !outcomes.iter().all(|(id, outcome)| roster.get(id).is_some_and(|question| outcome.is_recorded_in(question))) {
        return Err(ResolveError::Unreadable);
    }
    let next = Next::after(&State::parse(&texts.state), roster, &steps);
    Ok(Resolution { texts, steps, refusal, next })
}

fn ids_of(roster: Roster<'_>) -> impl Iterator<Item = (&str, usize)> {
    roster.iter().map(|question| (question.id, question.repeats.len()))
}

fn cleared_ids(steps: &[Step]) -> Vec<&str> {
    steps.iter().filter(|step| step.cleared_pause).map(|step| step.id.as_str()).collect()
}

/// The two files as the requests so far have left them.
struct Judge<'a> {
    roster: Roster<'a>,
    is_awaiting: bool,
    paused: HashSet<&'a str>,
    /// How many of `paused` are open questions.
    sound_pauses: usize,
    closed: HashMap<&'a str, &'a Outcome>,
}

impl<'a> Judge<'a> {
    fn new(state: &State<'a>, roster: Roster<'a>) -> Self {
        let paused: HashSet<&str> = state.pauses.iter().map(|pause| pause.id).collect();
        let sound_pauses = roster.sound_pauses(state).count();
        Self { roster, is_awaiting: state.is_awaiting(), paused, sound_pauses, closed: HashMap::new() }
    }

    fn admit(&mut self, request: &'a Request) -> Result<Step, ResolveError> {
        let id = || request.id.clone();
        let unknown =
            || ResolveError::UnknownQuestion { id: id(), nearest: self.roster.nearest(&request.id).map(Into::into) };
        let question = self.roster.get(&request.id).ok_or_else(unknown)?;
        if !question.repeats.is_empty() {
            return Err(ResolveError::DuplicatedId(id()));
        }
        let earlier = self.closed.get(question.id).copied();
        let status = earlier.map(|outcome| outcome.status).or_else(|| question.status());
        let status = status.ok_or_else(|| ResolveError::InvalidStatus(id()))?;
        let is_paused = self.paused.contains(question.id);
        let is_repeat =
            |outcome: &Outcome| earlier.map_or_else(|| outcome.is_recorded_in(question), |first| first == outcome);
        let (status, closed) = match (&request.outcome, status) {
            (None, Status::Open) => return Err(ResolveError::StillOpen(id())),
            (None, _) if !is_paused => return Err(ResolveError::NotPaused(id())),
            (None, _) => (status, false),
            (Some(_), Status::Open) if self.is_awaiting && self.sound_pauses == 0 => return Err(ResolveError::Drift),
            (Some(_), Status::Open) if question.row.as_ref().is_some_and(RegisterRow::has_unclear_answer) => {
                return Err(ResolveError::SurplusCells(id()));
            }
            (Some(outcome), Status::Open) => {
                self.closed.insert(question.id, outcome);
                self.sound_pauses -= usize::from(is_paused);
                (outcome.status, true)
            }
            (Some(outcome), _) if is_repeat(outcome) && (is_paused || request.may_repeat) => {
                self.closed.insert(question.id, outcome);
                (status, false)
            }
            (Some(_), _) => return Err(ResolveError::Closed { id: id(), status: status.as_str() }),
        };
        if self.paused.remove(question.id) && self.paused.is_empty() {
            self.is_awaiting = false;
        }
        Ok(Step { id: id(), status, closed, cleared_pause: is_paused })
    }
}
