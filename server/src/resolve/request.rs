//! What goes into a resolve, and what became of each request.

use std::sync::Arc;

use super::{ResolveError, multiline_answer};
use crate::model::artifact::{QUESTIONS, STATE};
use crate::model::journal::{Journal, Overturn};
use crate::model::questions::{Outcome, Question, Questions, Status, is_placeholder};
use crate::model::{BatchLine, State};
use crate::text::one_line;
use crate::workspace::{Links, Workspace};

/// The words that stand for the user's own in the commands that we advise.
const ADVICE_PLACEHOLDERS: [&str; 2] = ["<answer>", "<reason>"];

/// The two files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Texts {
    pub state: String,
    pub questions: String,
}

impl Texts {
    /// The two files of `workspace` as they are on disk. One that cannot be read counts as empty.
    pub fn saved_in(workspace: &Workspace) -> Self {
        let saved = |name| workspace.saved(name).map_or("", |it| it.text()).to_owned();
        Self {
            state: saved(STATE),
            questions: saved(QUESTIONS),
        }
    }

    /// The text of the file called `name`, which is one of the two.
    pub fn get(&self, name: &str) -> &str {
        if name == STATE {
            &self.state
        } else {
            &self.questions
        }
    }

    pub fn set(&mut self, name: &str, text: String) {
        if name == STATE {
            self.state = text;
        } else {
            self.questions = text;
        }
    }

    /// What `read` finds in the question `id`.
    pub fn read<T>(&self, id: &str, read: impl FnOnce(&Question) -> T) -> Result<T, ResolveError> {
        let state = State::parse(&self.state);
        let questions = Questions::parse(&self.questions);
        let list = questions.question_list(Some(&state));
        match list.get(id) {
            Some(question) => Ok(read(question)),
            None => Err(ResolveError::unknown_question(id, list)),
        }
    }
}

/// Where and when a resolve happens.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    pub slug: &'a str,
    pub time: &'a str,
}

/// One thing to do to one question.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub id: String,
    /// None only clears the pause of a question that is closed already.
    pub outcome: Option<Outcome>,
    /// Whether it is no failure to find this outcome recorded already, as in a batch that is run
    /// again.
    pub may_repeat: bool,
    pub is_human: bool,
    /// The wording that the user was shown. The request is refused if the question now reads
    /// otherwise.
    pub shown_question: Option<String>,
    /// Whether the text was picked from the options. It is refused if it is no longer among them.
    pub is_option: bool,
    /// Whether the text is the one typed into the file. It is refused unless that is clear and whole.
    pub is_typed: bool,
    /// The typed answer that the user has edited in a prompt. Any other is kept as a draft.
    pub edited_answer: Option<String>,
    /// Whether the text came on several lines.
    pub had_line_breaks: bool,
    /// The lines of the text, if it has several and they are to be kept.
    pub kept_lines: Vec<String>,
    /// Whether `id` is a closed question, and the outcome goes to a new one that supersedes it.
    /// Such a request stands alone, never in a list.
    pub supersedes: bool,
    /// Whether the present answer may supersede itself, so that it gains the mark of a person.
    pub may_confirm: bool,
    /// The ids of questions that have left the file. A superseding question gets none of them.
    pub retired_ids: Vec<String>,
    /// The workspace's journal. Like the retired ids, it is needed only to supersede.
    pub journal: Arc<Journal>,
    /// The decision or the assumption that is superseded, if `id` is one.
    pub record: Option<ReplacedRecord>,
}

/// An entry of `decisions.md` or `assumptions.md` that a question is to replace.
#[derive(Clone, Debug)]
pub struct ReplacedRecord {
    pub id: String,
    pub text: String,
    /// The ids of the slices that rest on it.
    pub slices: Vec<String>,
}

impl ReplacedRecord {
    pub fn find(workspace: &Workspace, id: &str) -> Option<Self> {
        let record = workspace.record(id)?;
        let links = Links::new(workspace);
        let slices = links.slices_resting_on(id).into_iter();
        Some(Self {
            id: id.into(),
            text: record.text.clone(),
            slices: slices.map(|slice| slice.id.clone()).collect(),
        })
    }
}

impl Request {
    pub fn close(id: &str, status: Status, text: &str) -> Result<Self, ResolveError> {
        if text.contains('\0') {
            return Err(ResolveError::NulInText);
        }
        let outcome = Outcome::new(status, text).ok_or(ResolveError::BlankAnswer)?;
        if ADVICE_PLACEHOLDERS
            .iter()
            .any(|placeholder| placeholder.eq_ignore_ascii_case(&outcome.text))
        {
            return Err(ResolveError::Placeholder(outcome.text));
        }
        let had_line_breaks = text.trim().contains(['\r', '\n']);
        Ok(Self {
            id: id.trim().into(),
            outcome: Some(outcome),
            had_line_breaks,
            ..Self::default()
        })
    }

    /// Like [`Self::close`], but a text of several lines keeps them.
    pub fn close_keeping_lines(id: &str, status: Status, text: &str) -> Result<Self, ResolveError> {
        let request = Self::close(id, status, text)?;
        Ok(Self {
            kept_lines: multiline_answer::split(text)?,
            ..request
        })
    }

    /// Closes `question` with the answer that is typed into it.
    pub fn typed(question: &Question, status: Status) -> Result<Self, ResolveError> {
        // A typed answer has several lines only under `answer: |`, which asks to keep them.
        let text = question.typed_answer_with_lines().unwrap_or_default();
        Ok(Self {
            is_typed: true,
            ..Self::close_keeping_lines(question.id, status, &text)?
        })
    }

    /// Restores the answer to question `id` that the `journal` has, and the `texts` have lost.
    pub fn again(texts: &Texts, id: &str, journal: &Journal) -> Result<Self, ResolveError> {
        let state = State::parse(&texts.state);
        let questions = Questions::parse(&texts.questions);
        let list = questions.question_list(Some(&state));
        if list.get(id).is_none() {
            return Err(ResolveError::unknown_question(id, list));
        }
        let lost_answers = journal.lost_answers(list);
        let Some(lost) = lost_answers.iter().find(|lost| lost.question.id == id) else {
            return Err(ResolveError::NothingLost(id.into()));
        };
        Ok(Self {
            is_human: true,
            supersedes: !lost.question.is_open(),
            ..Self::close_keeping_lines(id, lost.entry.status(), &lost.entry.text)?
        })
    }

    pub fn clear_pause(id: &str) -> Self {
        Self {
            id: id.trim().into(),
            ..Self::default()
        }
    }

    pub fn from_batch(line: &BatchLine) -> Result<Self, ResolveError> {
        let request = Self::close(
            line.id,
            line.outcome,
            line.text.ok_or(ResolveError::NoColon)?,
        )?;
        Ok(Self {
            may_repeat: true,
            ..request
        })
    }

    /// Whether the text `typed` into the question may give way to the outcome without a trace.
    pub(super) fn may_replace(&self, typed: &str) -> bool {
        is_placeholder(typed)
            || self
                .outcome
                .as_ref()
                .is_some_and(|outcome| outcome.text == typed)
            || self
                .edited_answer
                .as_ref()
                .is_some_and(|edited| one_line(edited) == typed)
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
    /// What was asked. Only known if this request closed the question.
    pub question: Option<String>,
    pub raised_at: Option<String>,
    /// The text as it was written. Only known if this request closed the question.
    pub recorded: Option<String>,
    pub joined_lines: bool,
    pub kept_draft: bool,
    /// Whether a person gave the answer.
    pub is_human: bool,
    /// Whether a person's answer was found recorded already, without the mark of a person.
    pub is_left_unmarked: bool,
    /// The earlier question, if this one was raised to supersede it.
    pub superseded: Option<String>,
    /// Whether the agent may have gone by another answer. Only the whole workspace can tell.
    pub may_overturn: bool,
    pub overturns: Option<Overturn>,
}

impl Step {
    /// A step that has done nothing yet to the question of `request`, which has this `status`.
    pub(super) fn new(request: &Request, status: Status) -> Self {
        Self {
            id: request.id.clone(),
            status,
            closed: false,
            cleared_pause: false,
            question: None,
            raised_at: None,
            recorded: None,
            joined_lines: false,
            kept_draft: false,
            is_human: request.is_human,
            is_left_unmarked: false,
            superseded: None,
            may_overturn: false,
            overturns: None,
        }
    }
}
