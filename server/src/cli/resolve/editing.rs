//! Writing an answer in the user's editor, like a commit message.

use super::template::{EditedAnswer, Template};
use crate::cli::interruption;
use crate::cli::output::{CliError, Exit};
use crate::disk::AnswerFile;
use crate::project::question_report::QuestionReport;

/// If the editor fails, the error names the file that has what was saved in it.
pub fn write_answer(report: &QuestionReport, draft: &str) -> Result<EditedAnswer, CliError> {
    let failure = |error| CliError::new(Exit::Failure, format!("{error}; nothing is recorded"));
    let template = Template::new(report);
    let offered = template.around(draft);
    let file = AnswerFile::create(&offered).map_err(failure)?;
    let ending = interruption::while_editing(file.path(), || file.edit());

    let saved = file.read();
    let is_untouched = saved.as_ref().is_ok_and(|text| *text == offered);
    match ending.and(saved) {
        Ok(text) => Ok(template.answer_in(&text)),
        Err(cause) => {
            let mut error = failure(cause);
            if !is_untouched {
                error.details.push(interruption::kept_in(&file.keep()));
            }
            Err(error)
        }
    }
}
