//! What goes into a resolve, and what became of each request.

use super::{ResolveError, kept_lines};
use crate::model::BatchLine;
use crate::model::questions::{Outcome, Status, is_placeholder};
use crate::text::one_line;

/// The words that stand for the user's own in the commands that we advise.
const ADVICE_PLACEHOLDERS: [&str; 2] = ["<answer>", "<reason>"];

/// The two files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Texts {
    pub state: String,
    pub questions: String,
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
    /// Typed answers that the user has edited in a prompt. Any other is kept as a draft.
    pub edited_answers: Vec<String>,
    /// Answers that are typed in an editor's buffer and not saved. Those that are not recorded
    /// become drafts too.
    pub unsaved_answers: Vec<String>,
    /// Whether the text came on several lines.
    pub had_line_breaks: bool,
    /// The lines of the text, if it has several and they are to be kept.
    pub kept_lines: Vec<String>,
    /// Whether `id` is a closed question, and the outcome goes to a new one that supersedes it.
    /// Such a request stands alone, never in a list.
    pub supersedes: bool,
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
            kept_lines: kept_lines::split(text)?,
            ..request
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
                .edited_answers
                .iter()
                .any(|edited| one_line(edited) == typed)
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
    /// The text as it was written. Only known if this request closed the question.
    pub recorded: Option<String>,
    pub joined_lines: bool,
    pub kept_draft: bool,
    /// The earlier question, if this one was raised to supersede it.
    pub superseded: Option<String>,
}
