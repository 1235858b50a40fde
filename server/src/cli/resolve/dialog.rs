//! Asking the user for the answer to one question: read it, choose or write, confirm.

use super::editing::write_answer;
use super::option_number::clarify_or_back_out;
use super::recorder::{Recorder, again_request};
use crate::cli::interruption;
use crate::cli::output::{self, CliError, Exit};
use crate::cli::prompts::{self, Selection, cancelled};
use crate::cli::prompts::{can_prompt, is_interactive};
use crate::cli::question_text::option_marker;
use crate::cli::show::QuestionReport;
use crate::cli::show::{in_full, read_report};
use crate::cli::style::{BOLD, PLAIN, paragraph};
use crate::cli::workspace_choice::WorkspaceChoice;
use crate::disk::{self, Deadline};
use crate::model::questions::Status;
use crate::resolve::{Request, ResolveError, can_close, can_supersede};

const FROM_HELP: &str = "some of this text was written into the lines of the help";

pub enum Ending {
    Recorded,
    Cancelled,
}

/// A line of the menu of answers.
enum Action {
    Restore,
    TakeText(String),
    TakeOption(String),
    Type,
    Edit,
    Drop,
}

/// A question that has been read for the user to answer.
pub struct Dialog<'a> {
    choice: &'a WorkspaceChoice,
    report: QuestionReport,
    recorder: Recorder<'a>,
    supersedes: bool,
    /// What the user wrote last. It stays while they look again, or if it is refused.
    draft: String,
}

impl<'a> Dialog<'a> {
    /// Fails if any answer would be refused, so that nobody writes one in vain.
    pub fn open(
        choice: &'a WorkspaceChoice,
        id: &str,
        recorder: Recorder<'a>,
    ) -> Result<Self, CliError> {
        let texts = disk::read_settled_texts(&choice.folder, choice.deadline)?;
        let report = read_report(&choice.folder, id)?;
        // A closed question that has lost a person's answer is theirs to decide again. Only the menu
        // tells them so.
        let is_open = report.question.status == Some(Status::Open.as_str());
        let is_lost = !is_open && report.question.earlier_answer.is_some();
        let supersedes = recorder.options.supersede || (is_lost && !recorder.options.edit);
        if !supersedes {
            can_close(&texts, id)?;
        } else if !report.is_record {
            can_supersede(&texts, id)?;
        }
        // What is typed into the file, or the answer that is to be superseded.
        let draft = report
            .question
            .typed_answer
            .as_ref()
            .or(report.question.answer.as_ref());
        Ok(Self {
            choice,
            draft: draft.cloned().unwrap_or_default(),
            report,
            recorder: Recorder {
                is_human: !recorder.options.no_human,
                ..recorder
            },
            supersedes,
        })
    }

    /// Shows the menu until an answer is recorded or the user leaves.
    pub fn ask(mut self) -> Result<Ending, CliError> {
        self.show_question()?;
        loop {
            let Some(action) = self.choose_action()? else {
                return Ok(Ending::Cancelled);
            };
            let error = match self.carry_out(action) {
                Ok(Ending::Recorded) => return Ok(Ending::Recorded),
                Ok(Ending::Cancelled) => continue,
                Err(error) => error,
            };
            // The cause may pass, as a held lock does, and the user can then try again.
            let present = match read_report(&self.choice.folder, &self.report.question.id) {
                Ok(present) if !error.is_interruption && self.is_same_question(&present) => present,
                _ => return Err(error),
            };
            error.report();
            let has_other_options = present.question.options != self.report.question.options;
            self.report = present;
            if has_other_options {
                self.show_question()?;
            }
        }
    }

    /// `--edit`: straight to the editor, with no menu.
    pub fn edit(mut self) -> Result<Exit, CliError> {
        let answer = write_answer(&self.report, &self.draft)?;
        if answer.text.is_empty() {
            return Err(ResolveError::BlankAnswer.into());
        }
        self.set_draft(&answer.text);
        let request = self.request(self.recorder.options.status(), &answer.text)?;
        if answer.is_from_help {
            if !can_prompt() {
                interruption::tell_unrecorded(&answer.text);
                let message = format!(
                    "{FROM_HELP}, and there is no terminal to confirm it on; write above the help"
                );
                return Err(CliError::new(Exit::BadRequest, message));
            }
            output::note(&format!("Note: {FROM_HELP}."));
        }
        match self.finish(request, is_interactive() || answer.is_from_help)? {
            Ending::Recorded => Ok(Exit::Success),
            Ending::Cancelled => Err(cancelled()),
        }
    }

    fn show_question(&self) -> Result<(), CliError> {
        output::print(&format!("\n{}\n", in_full(&self.report)))
    }

    /// Whether `present` still has the wording and the status that the user saw.
    fn is_same_question(&self, present: &QuestionReport) -> bool {
        present.question.status == self.report.question.status
            && present.question.question == self.report.question.question
    }

    /// None if the user presses Escape.
    fn choose_action(&mut self) -> Result<Option<Action>, CliError> {
        let (labels, mut actions) = self.menu();
        let help = "↑↓ to move, type to filter or to answer, Enter to choose, Esc to go back";
        let selection = prompts::select_or_type("Your answer:", &labels, help)?;
        Ok(match selection {
            Some(Selection::Row(index)) => Some(actions.swap_remove(index)),
            Some(Selection::Typed(text)) => {
                self.set_draft(&text);
                Some(Action::TakeText(text))
            }
            None => None,
        })
    }

    fn menu(&self) -> (Vec<String>, Vec<Action>) {
        let (draft, present) = (&self.draft, self.report.question.answer.as_ref());
        let earlier = self.report.question.earlier_answer.as_ref();
        let mut rows = Vec::new();
        if let Some(earlier) = earlier {
            rows.push((format!("Record it again: {earlier}"), Action::Restore));
        }
        if !draft.is_empty() && present != Some(draft) {
            let label = format!("As written: {draft}");
            rows.push((label, Action::TakeText(draft.clone())));
        }
        if let Some(present) = present
            && earlier.is_some()
            && self.report.question.status == Some(Status::Answered.as_str())
        {
            let label = format!("Keep the present answer: {present}");
            rows.push((label, Action::TakeText(present.clone())));
        }
        for option in &self.report.question.options {
            // The mark comes first, where the end of the line cannot cut it off.
            let mark = if option.recommended {
                "(recommended) "
            } else {
                ""
            };
            let label = format!("{} {mark}{}", option_marker(option), option.text);
            rows.push((label, Action::TakeOption(option.text.clone())));
        }
        rows.push(("Write a line".into(), Action::Type));
        rows.push(("Write in your editor".into(), Action::Edit));
        if !self.report.is_record {
            rows.push(("Drop the question".into(), Action::Drop));
        }
        rows.into_iter().unzip()
    }

    fn carry_out(&mut self, action: Action) -> Result<Ending, CliError> {
        let request = match action {
            Action::Restore => {
                let (folder, id) = (&self.choice.folder, &self.report.question.id);
                let texts = disk::read_settled_texts(folder, Deadline::from_now())?;
                let request = again_request(folder, &texts, id)?;
                return self.confirm_and_record(request, true);
            }
            Action::TakeOption(text) => Request {
                is_option: true,
                ..self.request(Status::Answered, &text)?
            },
            Action::TakeText(text) => Request {
                is_typed: self.report.question.typed_answer.as_ref() == Some(&text),
                ..self.request(Status::Answered, &text)?
            },
            Action::Drop => match prompts::read_line("Why (optional):")? {
                Some(reason) => self.request(Status::Dropped, &reason)?,
                None => return Ok(Ending::Cancelled),
            },
            Action::Type => {
                let text = prompts::read_line("Answer:")?.unwrap_or_default();
                return self.take_written(&text);
            }
            Action::Edit => {
                let answer = write_answer(&self.report, &self.draft)?;
                if answer.is_from_help {
                    output::note(&format!("Note: {FROM_HELP}."));
                }
                return self.take_written(&answer.text);
            }
        };
        self.finish(request, true)
    }

    fn take_written(&mut self, text: &str) -> Result<Ending, CliError> {
        if text.trim().is_empty() {
            return Ok(Ending::Cancelled);
        }
        self.set_draft(text);
        self.finish(self.request(Status::Answered, text)?, true)
    }

    fn set_draft(&mut self, text: &str) {
        self.draft = text.into();
        interruption::set_draft(text);
    }

    /// A text that cannot be an answer is shown, so that it is not lost.
    fn request(&self, status: Status, text: &str) -> Result<Request, CliError> {
        match Request::close_keeping_lines(&self.report.question.id, status, text) {
            Ok(request) => Ok(Request {
                supersedes: self.supersedes,
                ..request
            }),
            Err(refusal) => {
                interruption::tell_unrecorded(text);
                Err(refusal.into())
            }
        }
    }

    fn finish(&self, request: Request, must_confirm: bool) -> Result<Ending, CliError> {
        let mut requests = [request];
        if !clarify_or_back_out(&mut self.renewed_choice(), &mut requests)? {
            return Ok(Ending::Cancelled);
        }
        let [request] = requests;
        self.confirm_and_record(request, must_confirm)
    }

    fn confirm_and_record(
        &self,
        mut request: Request,
        must_confirm: bool,
    ) -> Result<Ending, CliError> {
        // The text is shown even with nobody to ask, so that it is not lost if it is refused.
        self.show_answer(&request)?;
        if must_confirm && !prompts::confirm("Record it?")? {
            return Ok(Ending::Cancelled);
        }
        // It is refused if the agent has reworded the question while the user was thinking.
        request.shown_question = Some(self.report.question.question.clone().unwrap_or_default());
        self.recorder
            .record_one(&self.renewed_choice(), |_| Ok(request.clone()))?;
        Ok(Ending::Recorded)
    }

    fn show_answer(&self, request: &Request) -> Result<(), CliError> {
        let Some(outcome) = &request.outcome else {
            return Ok(());
        };
        let verb = if outcome.status == Status::Dropped {
            "Drop"
        } else {
            "Answer"
        };
        let text = if request.kept_lines.is_empty() {
            outcome.text.clone()
        } else {
            request.kept_lines.join("\n")
        };
        let name = format!("{}/{}", self.report.slug, self.report.question.id);
        let heading = paragraph(PLAIN, "", &format!("{verb} {name}:"));
        let shown = output::print(&(heading + &paragraph(BOLD, "    ", &text)));
        if shown.is_err() {
            interruption::keep_unrecorded();
        }
        shown
    }

    /// The time that the user took does not count against the wait for the locks.
    fn renewed_choice(&self) -> WorkspaceChoice {
        WorkspaceChoice {
            deadline: Deadline::from_now(),
            ..self.choice.clone()
        }
    }
}

impl Drop for Dialog<'_> {
    /// By now the draft is recorded, or has been shown.
    fn drop(&mut self) {
        interruption::set_draft("");
    }
}
