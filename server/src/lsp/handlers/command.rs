//! What is written for a command, and what for an automatic save: the files with the user's unsaved
//! edits. These functions read the disk, and must run in the background.

use std::path::PathBuf;

use lsp_types::{TextEdit, Url};

use crate::disk::{self, Plan, WriteError};
use crate::ide::actions::Verb;
use crate::ide::unsaved::{UnsavedBuffer, UnsavedEditsPrompt};
use crate::lsp::converter::Converter;
use crate::lsp::ext::CommandArgument;
use crate::lsp::state::OpenDocument;
use crate::lsp::to_proto;
use crate::model::State;
use crate::model::artifact::{QUESTIONS, STATE};
use crate::model::journal::JOURNAL;
use crate::model::questions::Status;
use crate::project::agreement::AgreeError;
use crate::resolve::{Request, ResolveError, Texts, can_close};
use crate::text::{Edit, excerpt, one_line};
use crate::workspace::ReadError;

/// Why a command was not carried out.
#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error(transparent)]
    Agree(#[from] AgreeError),
    #[error("{}; save or reload the file, and try again", .1.title)]
    Undecided(Url, Box<UnsavedEditsPrompt>),
    #[error(
        "type the answer to {} after `answer:` in questions.md (in a table, in its Answer cell), \
         then use \"Resolve question\" again",
        excerpt(.0)
    )]
    NoAnswer(String),
    #[error(
        "the typed answer changed while the command waited for the lock; try again when it is complete"
    )]
    StillTyping,
    #[error("questions.md has changed on disk; reload it, and try again")]
    Outdated,
    #[error(
        "the new question could not be drafted; open questions.md and try again, or use \
         `devrites-lsp resolve --supersede`"
    )]
    NoDraft,
    #[error("{0} is not a file of a workspace in .devrites/work/")]
    NoWorkspace(String),
}

impl From<ResolveError> for CommandError {
    fn from(error: ResolveError) -> Self {
        Self::Write(error.into())
    }
}

/// None if `open` is no buffer of the two files, or is far too large.
fn unsaved_buffer(open: &OpenDocument) -> Option<UnsavedBuffer<'_>> {
    let mut names = [QUESTIONS, STATE].into_iter();
    Some(UnsavedBuffer {
        name: names.find(|name| open.address.path.ends_with(name))?,
        text: open.document()?.text(),
        bases: open.sync.merge_bases(),
    })
}

/// Copies of the buffers of `questions.md` and `state.md`.
pub struct Buffers {
    pub open: Vec<OpenDocument>,
    /// Whether the client reloads a buffer that has no edits as soon as its file changes.
    pub are_managed: bool,
}

impl Buffers {
    /// The two files with the unsaved edits merged in, and the buffers of which they then hold all.
    pub fn merged(
        &self,
        on_disk: &Texts,
        decisions: &[String],
    ) -> Result<(Texts, Vec<OpenDocument>), CommandError> {
        let mut texts = on_disk.clone();
        let mut settled = Vec::new();
        for open in &self.open {
            let is_state = open.address.path.ends_with(STATE);
            let name = if is_state { STATE } else { QUESTIONS };
            let open = open.compared_with(on_disk.get(name));
            let Some(buffer) = unsaved_buffer(&open) else {
                let path = open.address.path.clone();
                return Err(WriteError::Unreadable(path, ReadError::TooLarge).into());
            };
            let may_have_edits = open.may_have_come_with_edits();
            if open.sync.state().has_unsaved_edits() || (may_have_edits && self.are_managed) {
                match buffer.merged(&texts, decisions) {
                    Ok(text) => texts.set(name, text),
                    Err(prompt) => {
                        return Err(CommandError::Undecided(open.uri.clone(), prompt.into()));
                    }
                }
            } else if may_have_edits && !buffer.adds_nothing(&texts) {
                // It may hold edits, or only be old. It is neither written nor reloaded.
                continue;
            }
            settled.push(open);
        }
        Ok((texts, settled))
    }

    /// The texts that the editor has last saved. A file that has one of them is whole.
    pub fn saved_texts(&self) -> Vec<String> {
        let mut texts = Vec::new();
        for open in &self.open {
            if let Some(saved) = open.sync.last_saved() {
                texts.push(saved.text().into());
            }
        }
        texts
    }

    /// `texts` with the buffer of `questions.md` in the place of that file, as the user sees it.
    pub fn laid_over(&self, mut texts: Texts) -> Texts {
        for open in &self.open {
            if open.address.path.ends_with(QUESTIONS)
                && let Some(document) = open.document()
            {
                texts.questions = document.text().into();
            }
        }
        texts
    }
}

/// A command, with what the user saw on giving it.
pub struct ResolveCommand {
    pub verb: Verb,
    pub argument: CommandArgument,
    pub folder: PathBuf,
    /// The buffers when the command came.
    pub shown: Buffers,
}

impl ResolveCommand {
    /// The plan for the files as they are `on_disk`, and the buffers whose edits it takes in. It is
    /// made anew for each attempt to write.
    pub fn plan(
        &self,
        on_disk: &Texts,
        buffers: &Buffers,
    ) -> Result<(Plan, Vec<OpenDocument>), CommandError> {
        let id = &self.argument.id;
        let (texts, settled) = match buffers.merged(on_disk, &self.argument.decisions) {
            Ok(merged) => merged,
            Err(error) => return Err(self.refusal_on_disk(on_disk).unwrap_or(error)),
        };
        let request = self.request(&texts)?;
        if request.is_typed && self.has_been_edited(buffers) {
            let typed_in = |buffers: &Buffers| {
                let shown = buffers.laid_over(on_disk.clone());
                shown.read(id, |question| question.typed_answers())
            };
            if typed_in(&self.shown) != typed_in(buffers) {
                return Err(CommandError::StillTyping);
            }
        }
        let plan = Plan {
            texts,
            requests: vec![request],
        };
        Ok((plan, settled))
    }

    /// Nobody should decide about their edits only to hear that the question is closed already.
    fn refusal_on_disk(&self, on_disk: &Texts) -> Option<CommandError> {
        if !matches!(self.verb, Verb::Resolve | Verb::Drop) {
            return None;
        }
        match can_close(on_disk, &self.argument.id) {
            Err(error @ ResolveError::Closed { .. }) => Some(error.into()),
            _ => None,
        }
    }

    /// Whether one of the `buffers` has changed since the command came.
    fn has_been_edited(&self, buffers: &Buffers) -> bool {
        buffers.open.iter().any(|open| {
            let shown = self.shown.open.iter().find(|shown| shown.uri == open.uri);
            shown.is_some_and(|shown| shown.revision != open.revision)
        })
    }

    fn request(&self, texts: &Texts) -> Result<Request, CommandError> {
        let argument = &self.argument;
        let id = &argument.id;
        let status = match self.verb {
            Verb::Drop => Status::Dropped,
            _ => Status::Answered,
        };
        let mut request = match (self.verb, &argument.text) {
            (Verb::ClearPause, _) => Request::clear_pause(id),
            (Verb::RecordAgain, _) => {
                let journal = disk::read_journal(&self.folder)
                    .map_err(|error| WriteError::Unreadable(self.folder.join(JOURNAL), error))?;
                Request::again(texts, id, &journal)?
            }
            (Verb::Resolve | Verb::Drop, None) => self.typed_request(texts, status)?,
            (_, Some(text)) if argument.keep_lines == Some(true) => {
                Request::close_keeping_lines(id, status, text)?
            }
            (_, text) => Request::close(id, status, text.as_deref().unwrap_or_default())?,
        };
        request.supersedes |= self.verb == Verb::Supersede;
        request.is_human |= argument.human == Some(true);
        request.is_option = argument.option == Some(true);
        request.shown_question.clone_from(&argument.question);
        request.edited_answer.clone_from(&argument.typed);
        // The prompt showed the typed answer as far as we could read it, and the user took it so.
        if let (Some(typed), Some(text)) = (&argument.typed, &argument.text) {
            request.is_typed = !typed.trim().is_empty() && one_line(typed) == one_line(text);
        }
        Ok(request)
    }

    /// The request of a command that has no text.
    fn typed_request(&self, texts: &Texts, status: Status) -> Result<Request, CommandError> {
        let id = &self.argument.id;
        let has_typed_answer = texts.read(id, |it| it.typed_answer().is_some())?;
        if has_typed_answer {
            return Ok(texts.read(id, |it| Request::typed(it, status))??);
        }
        // A command that was half done has recorded the typed answer, and its repeat finishes it.
        if texts.read(id, |it| it.status() == Some(status))?
            && State::parse(&texts.state).is_paused_on(id)
        {
            return Ok(Request::clear_pause(id));
        }
        if status == Status::Dropped {
            return Ok(Request::close(id, status, "")?);
        }
        // Nobody should type an answer only to hear that it could never have been recorded.
        can_close(texts, id)?;
        Err(CommandError::NoAnswer(id.clone()))
    }
}

/// The edit that keeps an automatic save of `open` from writing an undone reload over the agent's
/// work, and what to tell the user.
pub fn before_automatic_save(
    open: &OpenDocument,
    converter: &Converter,
) -> Option<(TextEdit, String)> {
    let name = unsaved_buffer(open)?.name;
    let workspace = disk::load_cursor_files(open.address.path.parent()?);
    let on_disk = Texts::saved_in(&workspace);
    let open = open.compared_with(on_disk.get(name));
    let (text, notice) =
        unsaved_buffer(&open)?.with_undo_taken_back(&on_disk, &workspace.journal)?;
    let document = open.document()?;
    let edit = Edit::difference(document.text(), &text);
    let range = to_proto::range(converter, document, edit.span);
    Some((TextEdit::new(range, edit.text), notice))
}
