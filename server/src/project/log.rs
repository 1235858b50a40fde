//! What was decided and done in all the worktrees, in the public JSON shape of `log`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rayon::prelude::*;
use serde::Serialize;

use super::copies::read_checkouts;
use crate::disk::{self, Worktrees};
use crate::markdown::{indent, list_item};
use crate::model::questions::Name;
use crate::model::{State, time};
use crate::workspace::Workspace;
use crate::workspace::layout::{WORK, project_holding};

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
        let mut log = Self {
            gaps: worktrees.gaps(),
            ..Self::default()
        };
        // The copies of a workspace share their past, even once one of them has moved on.
        let mut listed: HashMap<_, HashSet<_>> = HashMap::new();
        for (root, checkout) in read_checkouts(worktrees) {
            let in_earlier_copies = listed.entry(checkout.family).or_default();
            let folders = disk::workspace_folders(&root.join(WORK));
            let read = |folder: &PathBuf| Self::read_workspace(folder, since);
            let mut entries = Vec::new();
            for part in folders.par_iter().map(read).collect::<Vec<_>>() {
                entries.extend(part.entries);
                log.gaps.extend(part.gaps);
            }
            entries.retain(|it| !in_earlier_copies.contains(&it.identity()));
            in_earlier_copies.extend(entries.iter().map(LogEntry::identity));
            log.entries.append(&mut entries);
        }
        log.entries.sort_by_key(|entry| entry.time);
        log
    }

    fn read_workspace(folder: &Path, since: Timestamp) -> Self {
        let mut log = Self::default();
        log.add_workspace(&disk::load_cursor_files(folder), since);
        log
    }

    fn add_workspace(&mut self, workspace: &Workspace, since: Timestamp) {
        for file in workspace.files.values() {
            if let Some(error) = &file.read_error {
                self.gaps.push(format!("{} {error}", file.path().display()));
            }
        }
        for question in workspace.question_list().iter() {
            if let Some(status) = question.outcome()
                && let Some(written) = question.text(Name::AnsweredAt)
                && let Some((time, _)) = time::split(&written)
                && time >= since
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
            if let Some((time, text)) = time::split(&item)
                && time >= since
            {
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
            at: time::format(time),
            project: project_holding(&workspace.folder).display().to_string(),
            slug: workspace.slug.clone(),
            kind,
            text,
            question: None,
        }
    }

    /// What it is in whichever worktree it lies.
    fn identity(&self) -> (Timestamp, String, Option<String>, String) {
        let id = self.question.as_ref().map(|question| question.id.clone());
        (self.time, self.slug.clone(), id, self.text.clone())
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
            && (indent(line) == 0 || time::split(item).is_some())
        {
            items.push(item.trim_end().into());
        } else if indent(line) == 0 && time::split(line).is_some() {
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
