//! A bare `resolve`: one question after another, from any worktree, until none is left.

use std::path::Path;

use super::dialog::Dialog;
use super::recorder::Recorder;
use crate::cli::arguments::InboxFormat;
use crate::cli::inbox::print as print_inbox;
use crate::cli::output::{self, CliError, Exit};
use crate::cli::prompts::select;
use crate::cli::question_text::{state_and_age, wording};
use crate::cli::workspace_choice::WorkspaceChoice;
use crate::cli::worktrees::{find_worktrees, project_label};
use crate::disk::{self, Deadline};
use crate::project::inbox;
use crate::views::{InboxItem, QuestionView};

pub fn run(recorder: Recorder) -> Result<Exit, CliError> {
    let here = disk::working_directory()?;
    let only_slug = &recorder.options.workspace;
    loop {
        // The agents work on meanwhile, so the inbox is read anew each time.
        let mut inbox = inbox::read(&find_worktrees()?);
        inbox
            .items
            .retain(|item| only_slug.is_none() || item.slug == *only_slug);
        let mut questions = Vec::new();
        for item in &inbox.items {
            if let Some(question) = &item.question {
                questions.push((item, question));
            }
        }
        if questions.is_empty() {
            output::print("No question is open.\n")?;
            if inbox.items.is_empty() {
                return Ok(Exit::Success);
            }
            output::print("\n")?;
            return print_inbox(&inbox, InboxFormat::Text);
        }

        let help = "↑↓ to move, type to filter, Enter to read, Esc to stop";
        let Some(index) = select("Which question?", &labels(&questions, &here), help)? else {
            return Ok(Exit::Success);
        };
        let (item, question) = questions[index];
        let choice = WorkspaceChoice {
            folder: item.folder.clone(),
            is_default: false,
            deadline: Deadline::from_now(),
        };
        match Dialog::open(&choice, &question.id, recorder).and_then(Dialog::ask) {
            Ok(_) => {}
            Err(error) if error.is_interruption => return Err(error),
            // One question that cannot be answered must not keep the user from the others.
            Err(error) => {
                error.report();
            }
        }
        output::print("\n")?;
    }
}

/// A row for each question, in columns: how long it has waited, where, and what it asks.
fn labels(questions: &[(&InboxItem, &QuestionView)], here: &Path) -> Vec<String> {
    let mut rows = Vec::new();
    for &(item, question) in questions {
        let slug = item.slug.as_deref().unwrap_or_default();
        let place = format!("{slug} in {}", project_label(&item.folder, here));
        let text = match question.earlier_answer {
            Some(_) => format!("(lost answer) {}", wording(question)),
            None => wording(question).into(),
        };
        rows.push((state_and_age(item.state, question), place, text));
    }
    let state_width = rows.iter().map(|row| row.0.len()).max().unwrap_or(0);
    let place_width = rows
        .iter()
        .map(|row| row.1.chars().count())
        .max()
        .unwrap_or(0);
    let mut labels = Vec::new();
    for (state, place, text) in rows {
        labels.push(format!(
            "{state:state_width$}  {place:place_width$}  {text}"
        ));
    }
    labels
}
