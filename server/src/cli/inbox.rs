//! The `inbox` command.

use serde::Serialize;

use super::arguments::InboxFormat;
use super::inbox_text::inbox_text;
use super::output::{self, CliError, Exit};
use super::worktrees::{find_worktrees, find_worktrees_for_prompt, from_anywhere};
use crate::model::time;
use crate::project::inbox::{self, Inbox};
use crate::project::review::read_contexts;
use crate::views::inbox::Counts;
use crate::views::{AgentState, AttentionKind, InboxItem, QuestionView, Reference};
use crate::workspace::SliceProgress;
use crate::workspace::layout::{name_of, project_holding};

#[derive(Serialize)]
struct InboxJson<'a> {
    version: u32,
    items: Vec<ItemJson<'a>>,
    running: Vec<RunningJson>,
    unreviewed: usize,
}

#[derive(Serialize)]
struct RunningJson {
    project: String,
    slug: String,
    phase: Option<&'static str>,
    slices: Option<SliceProgress>,
    last_change: Option<String>,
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
    command_reason: Option<&'a str>,
    since: Option<String>,
    /// Its keys stand beside those above, so a key that it has must not be added there.
    #[serde(flatten)]
    question: Option<&'a QuestionView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    context: Option<Vec<Reference>>,
}

impl<'a> ItemJson<'a> {
    pub fn list(items: &'a [InboxItem]) -> Vec<Self> {
        let pairs = items.iter().zip(read_contexts(items));
        pairs
            .map(|(item, context)| Self::new(item, context))
            .collect()
    }

    fn new(item: &'a InboxItem, context: Option<Vec<Reference>>) -> Self {
        Self {
            state: item.state,
            kind: item.kind,
            project: project_holding(&item.folder).display().to_string(),
            slug: item.slug.as_deref(),
            phase: item.phase,
            reason: &item.reason,
            command: next_command(item),
            command_reason: item.next_reason.as_deref(),
            since: item.since.map(time::format),
            question: item.question.as_ref(),
            context,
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
    let counts = Counts::new(inbox.items.iter().map(|item| item.state));
    let text = match format {
        InboxFormat::Text => inbox_text(inbox),
        InboxFormat::Json => as_json(inbox),
        InboxFormat::Short => as_short(&counts),
    };
    output::print(&text)?;
    Ok(Exit::Success)
}

fn as_short(counts: &Counts) -> String {
    let line = counts.short();
    if line.is_empty() { line } else { line + "\n" }
}

fn as_json(inbox: &Inbox) -> String {
    let mut running = Vec::new();
    for workspace in &inbox.running {
        running.push(RunningJson {
            project: project_holding(&workspace.folder).display().to_string(),
            slug: name_of(&workspace.folder),
            phase: workspace.phase,
            slices: workspace.slices,
            last_change: workspace.last_change.map(time::format),
        });
    }
    output::json(&InboxJson {
        version: 1,
        items: ItemJson::list(&inbox.items),
        running,
        unreviewed: inbox.unreviewed,
    })
}

fn next_command(item: &InboxItem) -> Option<String> {
    Some(from_anywhere(&item.folder).command(item.next.as_ref()?))
}
