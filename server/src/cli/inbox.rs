//! The `inbox` command.

use std::path::Path;

use serde::Serialize;

use super::arguments::InboxFormat;
use super::output::{self, CliError, Exit};
use super::question_text::{
    in_listed_order, option_line, restoring_command, state_and_age, wording,
};
use super::style::{BOLD, DIM, PLAIN, paint, paragraph, state_style};
use super::worktrees::{find_worktrees, find_worktrees_for_prompt, from_anywhere, project_label};
use crate::disk;
use crate::project::inbox::{self, Inbox};
use crate::views::inbox::Counts;
use crate::views::{AgentState, AttentionKind, InboxItem, QuestionView};
use crate::workspace::layout::project_holding;

#[derive(Serialize)]
struct InboxJson<'a> {
    version: u32,
    items: Vec<ItemJson<'a>>,
}

#[derive(Serialize)]
pub struct ItemJson<'a> {
    state: AgentState,
    kind: AttentionKind,
    project: String,
    slug: Option<&'a str>,
    phase: Option<&'static str>,
    reason: &'a str,
    command: Option<String>,
    /// Its keys stand beside those above, so a key that it has must not be added there.
    #[serde(flatten)]
    question: Option<&'a QuestionView>,
}

impl<'a> ItemJson<'a> {
    pub fn new(item: &'a InboxItem) -> Self {
        Self {
            state: item.state,
            kind: item.kind,
            project: project_holding(&item.folder).display().to_string(),
            slug: item.slug.as_deref(),
            phase: item.phase,
            reason: &item.reason,
            command: next_command(item),
            question: item.question.as_ref(),
        }
    }
}

pub fn run(format: InboxFormat) -> Result<Exit, CliError> {
    if !matches!(format, InboxFormat::Short) {
        return print(&inbox::read(&find_worktrees()?), format);
    }
    let counts = inbox::counts(&find_worktrees_for_prompt(), |_| true);
    output::print(&as_short(&counts))?;
    Ok(Exit::Success)
}

pub fn print(inbox: &Inbox, format: InboxFormat) -> Result<Exit, CliError> {
    let items = &inbox.items;
    let counts = Counts::new(items.iter().map(|item| item.state));
    let text = match format {
        InboxFormat::Text => as_text(items, &counts),
        InboxFormat::Json => as_json(items),
        InboxFormat::Short => as_short(&counts),
    };
    output::print(&text)?;
    Ok(Exit::Success)
}

fn as_short(counts: &Counts) -> String {
    let line = counts.short();
    if line.is_empty() { line } else { line + "\n" }
}

fn as_json(items: &[InboxItem]) -> String {
    output::json(&InboxJson {
        version: 1,
        items: items.iter().map(ItemJson::new).collect(),
    })
}

fn next_command(item: &InboxItem) -> Option<String> {
    Some(from_anywhere(&item.folder).command(item.next.as_ref()?))
}

fn as_text(items: &[InboxItem], counts: &Counts) -> String {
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
    text += &counts.summary();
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
        paint(PLAIN, &project_label(&item.folder, here)),
    );
    let next = next_command(item);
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
        if let Some(command) = restoring_command(&item.folder, question)
            && next.as_ref() != Some(&command)
        {
            text += &format!("  {}\n", paint(DIM, &command));
        }
    }
    // A command is never wrapped, so that it can be copied.
    if let Some(command) = &next {
        text += &format!("  {}\n", paint(DIM, command));
    }
    text
}
