//! A bare `resolve`: one question after another, from any worktree, until none is left.

use super::dialog::Dialog;
use super::recorder::Recorder;
use crate::cli::arguments::InboxFormat;
use crate::cli::inbox::print as print_inbox;
use crate::cli::output::{self, CliError, Exit};
use crate::cli::places::Places;
use crate::cli::prompts::select;
use crate::cli::question_text::{state_and_age, wording};
use crate::cli::workspace_choice::WorkspaceChoice;
use crate::cli::worktrees::find_worktrees;
use crate::disk::Deadline;
use crate::project::inbox;
use crate::text::one_line;
use crate::views::{InboxItem, QuestionView};

pub fn run(recorder: Recorder) -> Result<Exit, CliError> {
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
        let Some(index) = select("Which question?", &labels(&questions), help)? else {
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

/// Two lines for each question: what it asks, and then how long it has waited, and where.
fn labels(questions: &[(&InboxItem, &QuestionView)]) -> Vec<String> {
    let places = Places::new();
    let mut labels = Vec::new();
    for &(item, question) in questions {
        let mut facts = vec![state_and_age(item.state, question)];
        if question.earlier_answer.is_some() {
            facts.push("lost answer".into());
        }
        facts.push(question.gate.unwrap_or("no gate").into());
        facts.push(places.name(&item.folder));
        let wording = one_line(wording(question));
        labels.push(format!("{wording}\n  {}", facts.join(", ")));
    }
    labels
}
