//! The `inbox` and `wait` commands.

use std::path::Path;
use std::time::Instant;

use serde::Serialize;

use super::arguments::{InboxFormat, WaitOptions};
use super::output::{self, CliError, Exit};
use super::question_text::{
    in_listed_order, option_line, restoring_command, state_and_age, wording,
};
use super::style::{BOLD, DIM, PLAIN, paint, paragraph, state_style};
use super::worktrees::{find_worktrees, project_label, starting_point};
use crate::disk;
use crate::project::AgentState;
use crate::project::inbox::{self, InboxItem};
use crate::project::wait::wait_for_inbox;

/// The states in which an agent is not getting on. A prompt counts only these.
const HELD_UP: [AgentState; 3] = [AgentState::Waiting, AgentState::Stuck, AgentState::Stopped];

#[derive(Serialize)]
struct Inbox<'a> {
    version: u32,
    items: &'a [InboxItem],
}

pub fn run(format: InboxFormat) -> Result<Exit, CliError> {
    if !matches!(format, InboxFormat::Short) {
        return print(&inbox::list(&find_worktrees()?), format);
    }
    // A prompt is drawn in every folder, so to be outside a project is no error.
    if let Ok(worktrees) = find_worktrees() {
        output::print(&as_short(&inbox::states(&worktrees)))?;
    }
    Ok(Exit::Success)
}

pub fn wait(options: &WaitOptions) -> Result<Exit, CliError> {
    let deadline = options
        .timeout
        .and_then(|timeout| Instant::now().checked_add(timeout));
    let start = starting_point()?;
    if find_worktrees().is_err() {
        output::note("No worktree of this repository has a .devrites folder yet.");
    }
    match wait_for_inbox(&start, options.new, deadline) {
        Some(items) => print(&items, options.format),
        None => {
            output::note("The timeout has passed.");
            Ok(Exit::Failure)
        }
    }
}

pub fn print(items: &[InboxItem], format: InboxFormat) -> Result<Exit, CliError> {
    let states: Vec<AgentState> = items.iter().map(|item| item.state).collect();
    let text = match format {
        InboxFormat::Text => as_text(items, &states),
        InboxFormat::Json => output::json(&Inbox { version: 1, items }),
        InboxFormat::Short => as_short(&states),
    };
    output::print(&text)?;
    Ok(Exit::Success)
}

pub fn as_short(states: &[AgentState]) -> String {
    let counts = counts(states, &HELD_UP);
    if counts.is_empty() {
        return String::new();
    }
    counts.join(", ") + "\n"
}

/// As in `2 waiting`, for each of `kinds` that is among `states`.
fn counts(states: &[AgentState], kinds: &[AgentState]) -> Vec<String> {
    let mut counts = Vec::new();
    for kind in kinds {
        let count = states.iter().filter(|state| *state == kind).count();
        if count > 0 {
            counts.push(format!("{count} {}", kind.as_str()));
        }
    }
    counts
}

fn as_text(items: &[InboxItem], states: &[AgentState]) -> String {
    if items.is_empty() {
        return "No agent needs you.\n".into();
    }
    // A long wait may outlast the folder in which it began. Paths are then given in full.
    let here = disk::working_directory().unwrap_or_default();
    let mut text = String::new();
    for item in items {
        text += &item_text(item, &here);
        text.push('\n');
    }
    let mut totals = counts(states, &HELD_UP);
    totals.extend(counts(states, &[AgentState::Open]));
    text += &totals.join(", ");
    if items.iter().any(|item| item.question.is_some()) {
        text += ". `devrites-lsp resolve` takes you through the questions";
    }
    text + ".\n"
}

fn item_text(item: &InboxItem, here: &Path) -> String {
    let slug = item.slug.as_deref().unwrap_or("worktree");
    let (standing, name) = match &item.question {
        Some(question) => (
            state_and_age(item.state, question),
            format!("{slug}/{}", question.id),
        ),
        None => (item.state.as_str().into(), slug.into()),
    };
    let mut text = format!(
        "{}  {} in {}\n",
        paint(state_style(item.state), &standing),
        paint(BOLD, &name),
        paint(PLAIN, &project_label(&item.project, here)),
    );
    if item.question.is_none() || item.state == AgentState::Stuck {
        text += &paragraph(PLAIN, "  ", &item.reason);
    }
    if let Some(question) = &item.question {
        text += &paragraph(PLAIN, "  ", wording(question));
        for option in in_listed_order(&question.options) {
            text += &option_line("    ", option);
        }
        if let Some(earlier) = &question.earlier_answer {
            text += &paragraph(PLAIN, "  Earlier answer: ", earlier);
        }
        // For a closed question, this is the item's own command.
        if let Some(command) = restoring_command(&item.project, slug, question)
            && item.command.as_ref() != Some(&command)
        {
            text += &format!("  {}\n", paint(DIM, &command));
        }
    }
    // A command is never wrapped, so that it can be copied.
    if let Some(command) = &item.command {
        text += &format!("  {}\n", paint(DIM, command));
    }
    text
}
