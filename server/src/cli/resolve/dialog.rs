//! Asking the user for the answer to one question: read it, choose or write, confirm.

use std::io::IsTerminal;

use inquire::{Confirm, InquireError, Select, Text};

use super::recorder::{Recorder, try_out};
use super::template::Template;
use crate::cli::output::{self, CliError, Exit};
use crate::cli::question_text::{self, option_marker};
use crate::cli::show::read_report;
use crate::cli::style::{BOLD, PLAIN, on_one_line, paragraph};
use crate::cli::workspace_choice::WorkspaceChoice;
use crate::disk::{self, Deadline};
use crate::model::questions::Status;
use crate::project::question_report::QuestionReport;
use crate::resolve::Request;

const PAGE_SIZE: usize = 12;

pub enum Ending {
    Recorded,
    Cancelled,
}

/// A line of the menu of answers.
enum Action {
    Take(String),
    Type,
    Edit,
    Drop,
}

/// A question that has been read for the user to answer.
pub struct Dialog<'a> {
    choice: &'a WorkspaceChoice,
    report: QuestionReport,
    recorder: Recorder<'a>,
}

/// Whether there is a person to ask, who sees all that we print.
pub fn is_interactive() -> bool {
    std::io::stdin().is_terminal()
        && std::io::stdout().is_terminal()
        && std::io::stderr().is_terminal()
}

pub fn cancelled() -> CliError {
    CliError::new(Exit::Failure, "cancelled; this answer is not recorded")
}

/// Ctrl-C, or a terminal that has gone, ends the command.
impl From<InquireError> for CliError {
    fn from(error: InquireError) -> Self {
        let mut converted = match error {
            InquireError::OperationInterrupted => cancelled(),
            _ => Self::new(Exit::Failure, error),
        };
        converted.is_interruption = true;
        converted
    }
}

/// Lets the user choose among `labels`, and returns the index. None if they press Escape.
pub fn select(message: &str, labels: &[String], help: &str) -> Result<Option<usize>, CliError> {
    let rows: Vec<String> = labels.iter().map(|label| on_one_line(label)).collect();
    let chosen = Select::new(message, rows)
        .with_page_size(PAGE_SIZE)
        .with_help_message(help)
        .raw_prompt();
    match chosen {
        Ok(row) => Ok(Some(row.index)),
        Err(InquireError::OperationCanceled) => Ok(None),
        Err(error) => Err(error.into()),
    }
}

impl<'a> Dialog<'a> {
    /// Fails if any answer would be refused, so that nobody writes one in vain.
    pub fn open(
        choice: &'a WorkspaceChoice,
        id: &str,
        recorder: Recorder<'a>,
    ) -> Result<Self, CliError> {
        let texts = disk::read_settled_texts(&choice.folder, choice.deadline)?;
        let mut trial = Request::close(id, Status::Answered, "trial")?;
        trial.supersedes = recorder.options.supersede;
        if let Some(refusal) = try_out(choice, &texts, &[trial]).refusal {
            return Err(refusal.into());
        }
        Ok(Self {
            choice,
            report: read_report(&choice.folder, id)?,
            recorder: Recorder {
                is_human: true,
                ..recorder
            },
        })
    }

    /// Ends once an answer is recorded or the user leaves. What they have written stays as the
    /// draft while they look again, or if it is refused.
    pub fn ask(&self) -> Result<Ending, CliError> {
        let here = disk::working_directory()?;
        output::print(&format!(
            "\n{}\n",
            question_text::in_full(&self.report, &here)
        ))?;
        let mut draft = self.first_draft();
        loop {
            let (labels, mut actions) = self.menu(&draft);
            let help = "↑↓ to move, type to filter, Enter to choose, Esc to go back";
            let Some(index) = select("Your answer:", &labels, help)? else {
                return Ok(Ending::Cancelled);
            };
            let Some((status, text)) = self.carry_out(actions.swap_remove(index), &mut draft)?
            else {
                continue;
            };
            self.show_answer(status, &text)?;
            if let Err(refusal) = Request::close_keeping_lines("", status, &text) {
                CliError::from(refusal).report();
                continue;
            }
            if !self.confirm()? {
                continue;
            }
            match self.record(status, &text) {
                Ok(_) => return Ok(Ending::Recorded),
                // The cause may pass, as a held lock does, and the user can then try again.
                Err(error) if self.is_as_shown() => {
                    error.report();
                }
                Err(error) => return Err(error),
            }
        }
    }

    /// Whether the question still has the wording and the status that the user saw.
    fn is_as_shown(&self) -> bool {
        let shown = &self.report;
        read_report(&self.choice.folder, &shown.summary.id).is_ok_and(|present| {
            present.status == shown.status && present.summary.question == shown.summary.question
        })
    }

    /// What is typed into the file, or the earlier answer that is to be superseded.
    pub fn first_draft(&self) -> String {
        let text = self.report.typed_answer.as_ref();
        text.or(self.report.answer.as_ref())
            .cloned()
            .unwrap_or_default()
    }

    fn menu(&self, draft: &str) -> (Vec<String>, Vec<Action>) {
        let mut rows = Vec::new();
        if !draft.is_empty() && self.report.answer.as_deref() != Some(draft) {
            rows.push((format!("As written: {draft}"), Action::Take(draft.into())));
        }
        for option in &self.report.summary.options {
            // The mark comes first, where the end of the line cannot cut it off.
            let mark = if option.recommended {
                "(recommended) "
            } else {
                ""
            };
            let label = format!("{} {mark}{}", option_marker(option), option.text);
            rows.push((label, Action::Take(option.text.clone())));
        }
        rows.push(("Write a line".into(), Action::Type));
        rows.push(("Write in your editor".into(), Action::Edit));
        rows.push(("Drop the question".into(), Action::Drop));
        rows.into_iter().unzip()
    }

    /// The outcome that `action` leads to. None if the user backs out.
    fn carry_out(
        &self,
        action: Action,
        draft: &mut String,
    ) -> Result<Option<(Status, String)>, CliError> {
        let written = match action {
            Action::Take(text) => return Ok(Some((Status::Answered, text))),
            Action::Drop => {
                let reason = Text::new("Why (optional):").prompt_skippable()?;
                return Ok(reason.map(|reason| (Status::Dropped, reason)));
            }
            Action::Type => Text::new("Answer:").prompt_skippable()?.unwrap_or_default(),
            Action::Edit => self.write_in_editor(draft).unwrap_or_else(|error| {
                error.report();
                String::new()
            }),
        };
        if written.trim().is_empty() {
            return Ok(None);
        }
        draft.clone_from(&written);
        Ok(Some((Status::Answered, written)))
    }

    pub fn write_in_editor(&self, draft: &str) -> Result<String, CliError> {
        let template = Template::new(&self.report);
        match disk::edit_text(&template.around(draft)) {
            Ok(edited) => Ok(template.answer_in(&edited)),
            Err(error) => Err(CliError::new(
                Exit::Failure,
                format!("{error}; nothing is recorded"),
            )),
        }
    }

    pub fn show_answer(&self, status: Status, text: &str) -> Result<(), CliError> {
        let verb = if status == Status::Dropped {
            "Drop"
        } else {
            "Answer"
        };
        let name = format!("{}/{}", self.report.slug, self.report.summary.id);
        let heading = paragraph(PLAIN, "", &format!("{verb} {name}:"));
        output::print(&(heading + &paragraph(BOLD, "    ", text)))
    }

    pub fn confirm(&self) -> Result<bool, CliError> {
        let prompt = Confirm::new("Record it?").with_default(true);
        Ok(prompt.prompt_skippable()? == Some(true))
    }

    /// It is refused if the agent has reworded the question while the user was thinking.
    pub fn record(&self, status: Status, text: &str) -> Result<Exit, CliError> {
        let summary = &self.report.summary;
        let mut request = Request::close_keeping_lines(&summary.id, status, text)?;
        request.shown_question = Some(summary.question.clone().unwrap_or_default());
        // The time that the user took does not count against the wait for the locks.
        let choice = WorkspaceChoice {
            deadline: Deadline::from_now(),
            ..self.choice.clone()
        };
        self.recorder.record_one(&choice, |_| Ok(request.clone()))
    }
}
