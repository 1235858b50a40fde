//! What was decided and done in all the worktrees.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use rayon::prelude::*;
use serde::Serialize;

use super::copies::read_checkouts;
use crate::disk::{self, Worktrees};
use crate::markdown::{indent, list_item};
use crate::model::questions::Name;
use crate::model::{State, time};
use crate::workspace::Workspace;
use crate::workspace::layout::{WORK, name_of};

#[derive(Debug, Default)]
pub struct Log {
    /// The newest comes last.
    pub entries: Vec<LogEntry>,
    /// A sentence on each file or worktree whose entries are missing, since it cannot be read.
    pub gaps: Vec<String>,
}

#[derive(Debug)]
pub struct LogEntry {
    pub time: Timestamp,
    /// That of its workspace.
    pub folder: Arc<Path>,
    /// `answered`, `dropped` or `log`.
    pub kind: &'static str,
    pub text: String,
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
        let checkouts = read_checkouts(worktrees);
        // The copies of a workspace share their past, even once one of them has moved on.
        let mut listed: HashMap<_, HashSet<_>> = HashMap::new();
        for (root, checkout) in &checkouts {
            let folders = disk::workspace_folders(&root.join(WORK));
            let read = |folder: &PathBuf| Self::read_workspace(folder, since);
            for mut part in folders.par_iter().map(read).collect::<Vec<_>>() {
                if checkouts.len() > 1 {
                    let in_earlier_copies = listed.entry(&checkout.family).or_default();
                    let entries = &mut part.entries;
                    entries.retain(|it| !in_earlier_copies.contains(&it.identity()));
                    in_earlier_copies.extend(entries.iter().map(LogEntry::identity));
                }
                log.entries.append(&mut part.entries);
                log.gaps.append(&mut part.gaps);
            }
        }
        log.entries.sort_by_cached_key(|entry| entry.time);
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
        let folder = Arc::<Path>::from(workspace.folder.as_path());
        for question in workspace.question_list().iter() {
            if let Some(status) = question.outcome()
                && let Some(written) = question.text(Name::AnsweredAt)
                && let Some((time, _)) = time::split(&written)
                && time >= since
            {
                self.entries.push(LogEntry {
                    time,
                    folder: folder.clone(),
                    kind: status.as_str(),
                    text: question.answer_with_lines().unwrap_or_default(),
                    question: Some(ClosedQuestion {
                        id: question.id.into(),
                        question: question.text(Name::Question),
                        answered_by: question.answered_by(),
                    }),
                });
            }
        }
        let Some(state) = workspace.state() else {
            return;
        };
        for item in log_items(state.model) {
            if let Some((time, text)) = time::split(&item)
                && time >= since
            {
                self.entries.push(LogEntry {
                    time,
                    folder: folder.clone(),
                    kind: "log",
                    text: text.into(),
                    question: None,
                });
            }
        }
    }
}

impl LogEntry {
    /// What it is in whichever worktree it lies.
    fn identity(&self) -> (Timestamp, String, Option<String>, String) {
        let id = self.question.as_ref().map(|question| question.id.clone());
        (self.time, name_of(&self.folder), id, self.text.clone())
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
