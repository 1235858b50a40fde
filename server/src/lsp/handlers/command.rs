//! Making a request of a command, unless to carry it out would lose something that was typed.

use crate::disk::WriteError;
use crate::ide::actions::Verb;
use crate::lsp::ext::CommandArgument;
use crate::lsp::snapshot::Snapshot;
use crate::lsp::state::{DiskSync, OpenDocument};
use crate::model::State;
use crate::model::artifact::{QUESTIONS, STATE};
use crate::model::questions::{Question, Questions, Status};
use crate::resolve::{
    Context, Request, ResolveError, Texts, differs_only_in_typed_answer, resolve,
};
use crate::text::{excerpt, one_line};

/// Why a command was not carried out.
#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error("{0} has unsaved edits; save it, or undo them, and try again")]
    Unsaved(&'static str),
    #[error("{0} has unsaved edits and has changed on disk; copy them, reload it, and try again")]
    Conflicted(&'static str),
    #[error(
        "type the answer to {} after `answer:` in questions.md (in a table, in its Answer cell), \
         then use \"Resolve question\" again",
        excerpt(.0)
    )]
    NoAnswer(String),
    #[error("{} has one answer typed in its block and another in its row; keep one, and try again", excerpt(.0))]
    TwoAnswers(String),
    #[error(
        "questions.md on disk has a typed answer to {} that this buffer lacks; reload it, and try again",
        excerpt(.0)
    )]
    UnseenAnswer(String),
    #[error(
        "the typed answer changed while the command waited for the lock; try again when it is complete"
    )]
    StillTyping,
    #[error("{0} is not a file of a workspace in .devrites/work/")]
    NoWorkspace(String),
}

impl From<ResolveError> for CommandError {
    fn from(error: ResolveError) -> Self {
        Self::Write(error.into())
    }
}

/// Copies of the buffers of the two files.
pub struct Buffers {
    pub questions: Vec<OpenDocument>,
    pub state: Vec<OpenDocument>,
}

/// A command, with what the user saw on giving it.
pub struct ResolveCommand {
    pub verb: Verb,
    pub argument: CommandArgument,
    pub manages_buffers: bool,
    /// The buffers of `questions.md` when the command came.
    pub shown_buffers: Vec<OpenDocument>,
    /// What was typed into the question then.
    pub known_answers: Vec<String>,
}

impl ResolveCommand {
    pub fn note_known_answers(&mut self, snapshot: &Snapshot) {
        let question = snapshot
            .workspace
            .as_ref()
            .and_then(|workspace| workspace.question_list().get(&self.argument.id));
        self.known_answers = question.map(Question::typed_answers).unwrap_or_default();
    }

    /// The request for the files as they are `on_disk`. It is made anew for each attempt to write.
    pub fn request(&self, on_disk: &Texts, buffers: &Buffers) -> Result<Request, CommandError> {
        let typed = self.typed_answers(on_disk, &buffers.questions)?;
        for open in &buffers.state {
            require_saved(STATE, &open.compared_with(&on_disk.state))?;
        }
        let CommandArgument {
            id,
            text,
            question,
            human,
            ..
        } = &self.argument;
        if text.is_none() && typed.len() > 1 {
            return Err(CommandError::TwoAnswers(id.clone()));
        }
        // A typed answer has several lines only under `answer: |`, which asks to keep them.
        let close = if text.is_none() || self.argument.keep_lines == Some(true) {
            Request::close_keeping_lines
        } else {
            Request::close
        };
        let text = match (text, typed.first()) {
            (None, Some(typed)) => Some(self.with_its_lines(typed, on_disk, &buffers.questions)),
            _ => text.clone(),
        };
        let mut request = match (self.verb, text) {
            (Verb::ClearPause, _) => Request::clear_pause(id),
            (Verb::Drop, text) => close(id, Status::Dropped, &text.unwrap_or_default())?,
            (Verb::Resolve, None) => return Err(self.without_answer(on_disk)),
            (Verb::Resolve | Verb::Supersede, text) => {
                close(id, Status::Answered, &text.unwrap_or_default())?
            }
        };
        request.supersedes = self.verb == Verb::Supersede;
        request.is_human = *human == Some(true);
        request.shown_question.clone_from(question);
        request.unsaved_answers = typed;
        request.edited_answers = match &self.argument.typed {
            Some(edited) => vec![edited.clone()],
            None if self.manages_buffers => self.known_answers.clone(),
            None => Vec::new(),
        };
        Ok(request)
    }

    /// The `typed` answer, which is on one line, with the lines that it has in its buffer or file.
    fn with_its_lines(&self, typed: &str, on_disk: &Texts, buffers: &[OpenDocument]) -> String {
        let in_buffers = buffers
            .iter()
            .filter_map(|open| Some(open.document()?.text()));
        for text in in_buffers.chain([on_disk.questions.as_str()]) {
            if let Some(lines) =
                self.read_question(text, on_disk, |it| it.typed_answer_with_lines())
                && one_line(&lines) == typed
            {
                return lines;
            }
        }
        typed.into()
    }

    /// Nobody should type an answer only to hear that it could never have been recorded.
    fn without_answer(&self, on_disk: &Texts) -> CommandError {
        let Ok(trial) = Request::close(&self.argument.id, Status::Answered, "trial") else {
            return CommandError::NoAnswer(self.argument.id.clone());
        };
        let context = Context {
            slug: "trial",
            time: "trial",
        };
        match resolve(on_disk, &[trial], context).refusal {
            Some(refusal) => refusal.into(),
            None => CommandError::NoAnswer(self.argument.id.clone()),
        }
    }

    /// What is typed into the question: in the buffers that have unsaved edits, or else on disk.
    fn typed_answers(
        &self,
        on_disk: &Texts,
        buffers: &[OpenDocument],
    ) -> Result<Vec<String>, CommandError> {
        let is_about_closed_question = matches!(self.verb, Verb::ClearPause | Verb::Supersede);
        let mut unsaved: Option<Vec<String>> = None;
        for open in buffers {
            let open = open.compared_with(&on_disk.questions);
            if is_about_closed_question {
                require_saved(QUESTIONS, &open)?;
            } else if open.sync.state().has_unsaved_edits() {
                let answers = self.unsaved_answers(&open, on_disk)?;
                unsaved.get_or_insert_default().extend(answers);
            } else if open.sync.state() == DiskSync::Outdated
                && let Some(text) = &self.argument.text
                && let Some(seen) = self.shown_answers(&open, on_disk)
            {
                self.require_seen(on_disk, text, &seen)?;
            }
        }
        if is_about_closed_question {
            return Ok(Vec::new());
        }
        let mut typed = unsaved.unwrap_or_else(|| self.answers_in(&on_disk.questions, on_disk));
        typed.dedup();
        Ok(typed)
    }

    /// The answers in a buffer with unsaved edits. Those edits must be nothing but that answer.
    fn unsaved_answers(
        &self,
        open: &OpenDocument,
        on_disk: &Texts,
    ) -> Result<Vec<String>, CommandError> {
        let Some(buffer) = open.document() else {
            return Err(unsaved_error(QUESTIONS, open));
        };
        let has_only_an_answer =
            |base: &str| differs_only_in_typed_answer(buffer.text(), base, &self.argument.id);
        let base = match open.sync.base() {
            Some(base) if has_only_an_answer(base.text()) => base.text(),
            _ if has_only_an_answer(&on_disk.questions) => &on_disk.questions,
            _ => return Err(unsaved_error(QUESTIONS, open)),
        };
        let typed = self.answers_in(buffer.text(), on_disk);
        if let Some(shown) = self.shown_answers(open, on_disk)
            && shown != typed
        {
            return Err(CommandError::StillTyping);
        }
        let text = self.argument.text.as_ref().or(typed.first());
        let text = text.map_or("", String::as_str);
        self.require_seen(on_disk, text, &self.answers_in(base, on_disk))?;
        Ok(typed)
    }

    /// Refuses to record `text` over an answer that somebody has saved, and the user has not
    /// `seen`.
    fn require_seen(
        &self,
        on_disk: &Texts,
        text: &str,
        seen: &[String],
    ) -> Result<(), CommandError> {
        let saved = self.answers_in(&on_disk.questions, on_disk);
        // A client that says which answer it showed has any other kept as a draft.
        let has_unseen = saved
            .iter()
            .any(|answer| *answer != one_line(text) && !seen.contains(answer));
        if has_unseen && self.argument.typed.is_none() {
            return Err(CommandError::UnseenAnswer(self.argument.id.clone()));
        }
        Ok(())
    }

    /// What the buffer `open` had typed in when the command came, if it was open then.
    fn shown_answers(&self, open: &OpenDocument, on_disk: &Texts) -> Option<Vec<String>> {
        let shown = self
            .shown_buffers
            .iter()
            .find(|shown| shown.uri == open.uri)?;
        Some(self.answers_in(shown.document()?.text(), on_disk))
    }

    fn answers_in(&self, questions: &str, on_disk: &Texts) -> Vec<String> {
        self.read_question(questions, on_disk, |question| question.typed_answers())
    }

    /// What `read` finds in the command's question, in this text of `questions.md`.
    fn read_question<T: Default>(
        &self,
        questions: &str,
        on_disk: &Texts,
        read: impl FnOnce(&Question) -> T,
    ) -> T {
        let questions = Questions::parse(questions);
        let state = State::parse(&on_disk.state);
        let question = questions.question_list(Some(&state)).get(&self.argument.id);
        question.map(read).unwrap_or_default()
    }
}

fn require_saved(name: &'static str, open: &OpenDocument) -> Result<(), CommandError> {
    if open.sync.state().has_unsaved_edits() {
        Err(unsaved_error(name, open))
    } else {
        Ok(())
    }
}

fn unsaved_error(name: &'static str, open: &OpenDocument) -> CommandError {
    if open.sync.state() == DiskSync::Conflicted {
        CommandError::Conflicted(name)
    } else {
        CommandError::Unsaved(name)
    }
}
