//! Carrying out a command under the lock, unless that would lose something that was typed.

use std::path::PathBuf;
use std::sync::Arc;

use super::buffer::Relation;
use super::session::Session;
use crate::disk::{Committed, Deadline, Transaction, WriteError};
use crate::ide::actions::{Invocation, Verb};
use crate::model::State;
use crate::model::artifact::{QUESTIONS, STATE};
use crate::model::questions::{Question, Questions, Status};
use crate::project::ResolveOutcome;
use crate::resolve::{
    Context, Request, ResolveError, Texts, differs_only_in_typed_answer, resolve,
};
use crate::text::{excerpt, one_line};
use crate::workspace::Document;

/// Why a command was not carried out.
#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    #[error(transparent)]
    Failed(#[from] WriteError),
    #[error("{0} has unsaved edits; save it, or undo them, and try again")]
    Unsaved(&'static str),
    #[error("{0} has unsaved edits and has changed on disk; copy them, reload it, and try again")]
    Diverged(&'static str),
    #[error("type the answer to {} after `answer:` in questions.md (in a table, in its Answer cell), then use \"Resolve question\" again", excerpt(.0))]
    NoAnswer(String),
    #[error("{} has one answer typed in its block and another in its row; keep one, and try again", excerpt(.0))]
    TwoAnswers(String),
    #[error("questions.md on disk has a typed answer to {} that this buffer lacks; reload it, and try again", excerpt(.0))]
    UnseenAnswer(String),
    #[error(
        "the typed answer changed while the command waited for the lock; try again when it is complete"
    )]
    StillTyping,
    #[error("{0} is not a file of a workspace in .devrites/work/")]
    NoWorkspace(String),
}

impl From<ResolveError> for CommandError {
    fn from(refusal: ResolveError) -> Self {
        Self::Failed(refusal.into())
    }
}

/// A command, with what the user saw on giving it.
pub struct Order {
    pub folder: PathBuf,
    invocation: Invocation,
    questions_shown: Option<Arc<Document>>,
}

/// The two files by name.
pub fn files(texts: &Texts) -> [(&'static str, &str); 2] {
    [(QUESTIONS, &texts.questions), (STATE, &texts.state)]
}

impl Order {
    pub fn new(session: &Session, folder: PathBuf, invocation: Invocation) -> Self {
        let questions_shown = session
            .buffers
            .get_mut(&folder.join(QUESTIONS))
            .and_then(|mut buffer| buffer.document());
        Self {
            folder,
            invocation,
            questions_shown,
        }
    }

    /// Also gives the revision at which each of the two buffers was found to hold nothing that would be lost.
    pub fn write(
        self,
        session: &Session,
    ) -> Result<(Committed, [Option<u64>; 2], ResolveOutcome), CommandError> {
        let mut revisions = [None; 2];
        let plan = |on_disk: &Texts| {
            let [questions, state] = files(on_disk).map(|(name, text)| {
                let Some(mut buffer) = session.buffers.get_mut(&self.folder.join(name)) else {
                    return (Relation::InSync, None);
                };
                buffer.confirm_save();
                (buffer.relation(Some(text)), Some(buffer.revision))
            });
            revisions = [questions.1, state.1];
            let typed = self.typed_in(&questions.0, on_disk)?;
            require_saved(STATE, &state.0)?;
            let mut request = self.request(typed.clone(), on_disk)?;
            request.is_human = self.invocation.is_human;
            request.shown_question.clone_from(&self.invocation.question);
            match &self.invocation.typed {
                Some(edited) => request.edited_answers = vec![edited.clone()],
                None if session.profile().manages_buffers => {
                    request.edited_answers.clone_from(&typed)
                }
                None => {}
            }
            request.unsaved_answers = typed;
            Ok::<_, CommandError>(vec![request])
        };
        let mut committed = Transaction::begin(&self.folder, Deadline::from_now())?.commit(plan)?;
        committed.resolution.refusal.take().map_or(Ok(()), Err)?;
        let is_active = session
            .active_beside(&self.folder)
            .is_some_and(|slug| self.folder.ends_with(slug));
        let outcome = ResolveOutcome::new(&self.folder, &committed, is_active);
        Ok((committed, revisions, outcome))
    }

    /// The answers typed into the question, given how the buffer of `questions.md` stands to the disk.
    fn typed_in(&self, buffer: &Relation, on_disk: &Texts) -> Result<Vec<String>, CommandError> {
        let Invocation { verb, id, text, .. } = &self.invocation;
        let typed = |questions: &str| {
            let (questions, state) = (Questions::parse(questions), State::parse(&on_disk.state));
            Vec::from_iter(
                questions
                    .question_list(Some(&state))
                    .get(id)
                    .into_iter()
                    .flat_map(Question::typed_answers),
            )
        };
        let saved = typed(&on_disk.questions);
        let shown = self
            .questions_shown
            .as_ref()
            .map(|shown| typed(shown.text()));
        // Whether recording `text` would erase a saved answer that is not among those that the user has `seen`.
        let erases = |text: &str, seen: &[String]| {
            saved
                .iter()
                .any(|old| *old != one_line(text) && !seen.contains(old))
        };
        match buffer {
            _ if *verb == Verb::ClearPause => require_saved(QUESTIONS, buffer).map(|()| Vec::new()),
            Relation::Behind
                if text
                    .as_ref()
                    .zip(shown.as_ref())
                    .is_some_and(|(text, seen)| erases(text, seen)) =>
            {
                Err(CommandError::UnseenAnswer(id.clone()))
            }
            Relation::Edited { unsaved, base, .. } => {
                let mut bases = base
                    .iter()
                    .map(|base| base.text())
                    .chain([&*on_disk.questions]);
                let Some(base) =
                    bases.find(|base| differs_only_in_typed_answer(unsaved.text(), base, id))
                else {
                    return require_saved(QUESTIONS, buffer).map(|()| Vec::new());
                };
                let now = typed(unsaved.text());
                if shown.is_some_and(|shown| shown != now) {
                    Err(CommandError::StillTyping)
                } else if erases(
                    text.as_ref().or(now.first()).map_or("", String::as_str),
                    &typed(base),
                ) {
                    Err(CommandError::UnseenAnswer(id.clone()))
                } else {
                    Ok(now)
                }
            }
            _ => require_saved(QUESTIONS, buffer).map(|()| saved),
        }
    }

    fn request(&self, mut typed: Vec<String>, on_disk: &Texts) -> Result<Request, CommandError> {
        let Invocation { verb, id, text, .. } = &self.invocation;
        typed.dedup();
        if text.is_none() && typed.len() > 1 {
            return Err(CommandError::TwoAnswers(id.clone()));
        }
        Ok(match (verb, text.clone().or(typed.pop())) {
            (Verb::ClearPause, _) => Request::clear_pause(id),
            (Verb::Drop, text) => Request::close(id, Status::Dropped, &text.unwrap_or_default())?,
            (Verb::Resolve, Some(text)) => Request::close(id, Status::Answered, &text)?,
            (Verb::Resolve, None) => {
                // Nobody should type an answer only to hear that it could never have been recorded.
                let trial = resolve(
                    on_disk,
                    &[Request::close(id, Status::Answered, "?")?],
                    Context { slug: "", time: "" },
                );
                return Err(trial
                    .refusal
                    .map_or(CommandError::NoAnswer(id.clone()), CommandError::from));
            }
        })
    }
}

fn require_saved(name: &'static str, buffer: &Relation) -> Result<(), CommandError> {
    match buffer {
        Relation::InSync | Relation::Behind => Ok(()),
        Relation::Edited {
            has_diverged: true, ..
        } => Err(CommandError::Diverged(name)),
        Relation::Edited { .. } | Relation::TooLarge => Err(CommandError::Unsaved(name)),
    }
}
