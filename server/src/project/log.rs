//! What was decided and done in all the worktrees, in the public JSON shape of `log`.

use jiff::Timestamp;
use serde::Serialize;

use super::inbox::{project_holding, unreadable_roots};
use crate::disk::{self, Worktrees, clock};
use crate::markdown::{indent, list_item};
use crate::model::State;
use crate::model::questions::Name;
use crate::workspace::Workspace;
use crate::workspace::layout::WORK;

#[derive(Debug, Default)]
pub struct Log {
    /// The newest comes last.
    pub entries: Vec<LogEntry>,
    /// A sentence on each file or worktree whose entries are missing, since it cannot be read.
    pub gaps: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct LogEntry {
    #[serde(skip)]
    pub time: Timestamp,
    pub at: String,
    pub project: String,
    pub slug: String,
    /// `answered`, `dropped` or `log`.
    pub kind: &'static str,
    pub text: String,
    #[serde(flatten)]
    pub question: Option<ClosedQuestion>,
}

#[derive(Debug, Serialize)]
pub struct ClosedQuestion {
    pub id: String,
    pub question: Option<String>,
    pub answered_by: Option<String>,
}

impl Log {
    /// The entries from the time `since` on. One with no time that can be read has no place here.
    pub fn read(worktrees: &Worktrees, since: Timestamp) -> Self {
        let mut log = Self::default();
        for unreadable in unreadable_roots(worktrees) {
            let project = project_holding(&unreadable.root).display();
            log.gaps.push(format!("{project}: {}", unreadable.reason));
        }
        for root in &worktrees.roots {
            for folder in disk::workspace_folders(&root.join(WORK)) {
                log.add_workspace(&disk::load_cursor_files(&folder));
            }
        }
        log.entries.retain(|entry| entry.time >= since);
        log.entries.sort_by_key(|entry| entry.time);
        log
    }

    fn add_workspace(&mut self, workspace: &Workspace) {
        for file in workspace.files.values() {
            if let Some(error) = &file.read_error {
                self.gaps.push(format!("{} {error}", file.path().display()));
            }
        }
        for question in workspace.question_list().iter() {
            if let Some(status) = question.outcome()
                && let Some(written) = question.text(Name::AnsweredAt)
                && let Some((time, _)) = split_time(&written)
            {
                let text = question.answer_with_lines().unwrap_or_default();
                let mut entry = LogEntry::new(workspace, time, status.as_str(), text);
                entry.question = Some(ClosedQuestion {
                    id: question.id.into(),
                    question: question.text(Name::Question),
                    answered_by: question.answered_by(),
                });
                self.entries.push(entry);
            }
        }
        let Some(state) = workspace.state() else {
            return;
        };
        for item in log_items(state.model) {
            if let Some((time, text)) = split_time(&item) {
                let entry = LogEntry::new(workspace, time, "log", text.into());
                self.entries.push(entry);
            }
        }
    }
}

impl LogEntry {
    fn new(workspace: &Workspace, time: Timestamp, kind: &'static str, text: String) -> Self {
        Self {
            time,
            at: clock::format(time),
            project: project_holding(&workspace.folder).display().to_string(),
            slug: workspace.slug.clone(),
            kind,
            text,
            question: None,
        }
    }
}

/// The items and dated lines under `## Log`, each joined with the indented lines below it.
fn log_items(state: &State) -> Vec<String> {
    let mut items: Vec<String> = Vec::new();
    for number in state.log.clone().unwrap_or_default() {
        let Some(line) = state.lines[number].prose() else {
            continue;
        };
        let item = list_item(line);
        if let Some(item) = item
            && (indent(line) == 0 || split_time(item).is_some())
        {
            items.push(item.trim_end().into());
        } else if indent(line) == 0 && split_time(line).is_some() {
            items.push(line.trim_end().into());
        } else if indent(line) > 0
            && !line.trim().is_empty()
            && let Some(last) = items.last_mut()
        {
            last.push(' ');
            last.push_str(line.trim());
        }
    }
    items
}

/// The time that `text` starts with, and what follows it. A blank may part the date from the hour,
/// and brackets or emphasis may stand around them.
fn split_time(text: &str) -> Option<(Timestamp, &str)> {
    let mut word_ends = text.match_indices([' ', '\t']).map(|(offset, _)| offset);
    let first_end = word_ends.next().unwrap_or(text.len());
    let second_end = word_ends.next().unwrap_or(text.len());
    for end in [second_end, first_end] {
        let written = text[..end].trim_matches(|c: char| !c.is_alphanumeric());
        // In `2026-03-06 12 tests pass`, the number is no hour.
        let is_bare_number = end > first_end && !text[first_end..end].contains(':');
        if !is_bare_number && let Some(time) = clock::parse(written) {
            return Some((time, text[end..].trim_start()));
        }
    }
    None
}
