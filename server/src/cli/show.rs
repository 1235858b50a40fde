//! The `show` command.

use std::path::Path;

use super::arguments::{ShowOptions, TextOrJson};
use super::output::{self, CliError, Exit};
use super::question_choice::{Purpose, choose_question};
use super::question_text::{self, restoring_command};
use super::style::{PLAIN, paint};
use crate::disk::{self, WriteError};
use crate::model::artifact::QUESTIONS;
use crate::project::question_report::QuestionReport;

pub fn run(options: &ShowOptions) -> Result<Exit, CliError> {
    let (choice, id) = choose_question(&options.id, options.workspace.as_deref(), Purpose::Show)?;
    let report = read_report(&choice.folder, id)?;
    let text = match options.format {
        TextOrJson::Json => output::json(&report),
        TextOrJson::Text => {
            let mut text = question_text::in_full(&report, &disk::working_directory()?);
            let restoring = restoring_command(&report.project, &report.slug, &report.summary);
            if let Some(command) = &restoring {
                let command = paint(PLAIN, command);
                text += &format!("\nTo record the earlier answer again: {command}\n");
            }
            if let Some(command) = &report.command {
                text += &format!("\nNext: {}\n", paint(PLAIN, command));
            }
            text
        }
    };
    output::print(&text)?;
    Ok(Exit::Success)
}

/// The question `id` of the workspace in `folder`.
pub fn read_report(folder: &Path, id: &str) -> Result<QuestionReport, CliError> {
    let workspace = disk::load_cursor_files(folder);
    let Some(file) = workspace.files.get(QUESTIONS) else {
        return Err(WriteError::Absent(folder.join(QUESTIONS)).into());
    };
    if let Some(error) = &file.read_error {
        return Err(WriteError::Unreadable(file.path().into(), error.clone()).into());
    }
    Ok(QuestionReport::new(&workspace, id)?)
}
