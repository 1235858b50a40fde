//! `resolve --edit`: the answer is written in the user's editor, like a commit message.

use super::dialog::{Dialog, cancelled, is_interactive};
use super::recorder::Recorder;
use crate::cli::output::{CliError, Exit};
use crate::cli::workspace_choice::WorkspaceChoice;
use crate::resolve::ResolveError;

pub fn run(choice: &WorkspaceChoice, id: &str, recorder: Recorder) -> Result<Exit, CliError> {
    let dialog = Dialog::open(choice, id, recorder)?;
    let text = dialog.write_in_editor(&dialog.first_draft())?;
    if text.is_empty() {
        return Err(ResolveError::BlankAnswer.into());
    }
    let status = recorder.options.status();
    // The text is shown even with nobody to ask, so that it is not lost if it is refused.
    dialog.show_answer(status, &text)?;
    if is_interactive() && !dialog.confirm()? {
        return Err(cancelled());
    }
    dialog.record(status, &text)
}
