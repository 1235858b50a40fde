//! Which question an ID means: `QID` in our own root, or `SLUG/QID` in any worktree.

use std::path::{Path, PathBuf};

use super::output::{CliError, Exit};
use super::workspace_choice::{Standing, WorkspaceChoice, choose_workspace, standing};
use super::worktrees::find_worktrees;
use crate::disk::{self, Deadline, WriteError};
use crate::model::question_id::has_question_prefix;
use crate::project::inbox::{aimed_at, project_holding};
use crate::text::{excerpt, nearest, shell_word};
use crate::workspace::layout::{self, WORK};

/// What the question is wanted for, which tells the one that is meant from its namesakes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Show,
    Close,
    Supersede,
    ClearPause,
}

impl Purpose {
    /// The standings in which a question serves. Each group counts only if those before are absent.
    fn suitable(self) -> &'static [&'static [Standing]] {
        match self {
            Self::Show => &[&[Standing::Open]],
            Self::Close => &[&[Standing::Open], &[Standing::Paused]],
            Self::Supersede => &[&[Standing::Paused, Standing::Closed]],
            Self::ClearPause => &[&[Standing::Paused]],
        }
    }

    fn command(self) -> &'static str {
        match self {
            Self::Show => "show",
            Self::Close => "resolve",
            Self::Supersede => "resolve --supersede",
            Self::ClearPause => "resolve --clear-pause",
        }
    }
}

/// The workspace that `written` means, and the question's own id. `slug` is that of `--workspace`.
pub fn choose_question<'a>(
    written: &'a str,
    slug: Option<&str>,
    purpose: Purpose,
) -> Result<(WorkspaceChoice, &'a str), CliError> {
    let written = written.trim();
    if slug.is_none()
        && let Some((prefix, id)) = written.split_once('/')
    {
        let all = all_workspaces()?;
        let namesakes: Vec<&PathBuf> = all
            .iter()
            .filter(|folder| layout::name_of(folder) == prefix)
            .collect();
        if !namesakes.is_empty() {
            let folder = choose_namesake(&namesakes, id, purpose)?;
            let choice = WorkspaceChoice {
                folder: folder.into(),
                is_default: false,
                deadline: Deadline::from_now(),
            };
            return Ok((choice, id));
        }
        // Nothing forbids a slash in a question's own id.
        if !has_question_prefix(prefix) {
            return Err(unknown_slug(prefix, &all));
        }
    }
    let choice = choose_workspace(slug, &[written], Deadline::from_now())?;
    Ok((choice, written))
}

/// The workspaces of every worktree, those of our own first.
pub fn all_workspaces() -> Result<Vec<PathBuf>, CliError> {
    let mut folders = Vec::new();
    for root in find_worktrees()?.roots {
        folders.extend(disk::workspace_folders(&root.join(WORK)));
    }
    Ok(folders)
}

fn choose_namesake<'a>(
    folders: &[&'a PathBuf],
    id: &str,
    purpose: Purpose,
) -> Result<&'a Path, CliError> {
    if let [only] = folders {
        return Ok(only.as_path());
    }
    let deadline = Deadline::from_now();
    let mut standings: Vec<(&'a Path, Standing)> = Vec::new();
    for &folder in folders {
        match standing(folder, &[id], deadline) {
            Ok(found) => standings.push((folder.as_path(), found)),
            // One worktree that cannot be read must not hide the others.
            Err(WriteError::Unreadable(..) | WriteError::Empty(_)) => {}
            Err(error) => return Err(error.into()),
        }
    }
    for group in purpose.suitable() {
        let mut matches: Vec<&'a Path> = Vec::new();
        for &(folder, found) in &standings {
            if group.contains(&found) {
                matches.push(folder);
            }
        }
        match matches[..] {
            [] => {}
            [only] => return Ok(only),
            _ => return Err(ambiguous(&matches, id, purpose)),
        }
    }
    // None serves. One that at least has the question gives the most telling result.
    for &(folder, found) in &standings {
        if found != Standing::Unknown {
            return Ok(folder);
        }
    }
    Ok(folders[0].as_path())
}

fn ambiguous(folders: &[&Path], id: &str, purpose: Purpose) -> CliError {
    let slug = layout::name_of(folders[0]);
    let message = format!(
        "{}/{} could mean a question in any of {} worktrees; choose one:",
        excerpt(&slug),
        excerpt(id),
        folders.len()
    );
    let command = format!(
        "devrites-lsp {} --workspace {} {}",
        purpose.command(),
        shell_word(&slug),
        shell_word(id)
    );
    let mut error = CliError::new(Exit::CannotStart, message);
    for folder in folders {
        error
            .details
            .push(aimed_at(project_holding(folder), &command));
    }
    error
}

fn unknown_slug(slug: &str, folders: &[PathBuf]) -> CliError {
    let slugs: Vec<String> = folders.iter().map(|it| layout::name_of(it)).collect();
    let help = match nearest(slug, slugs.iter().map(String::as_str)) {
        Some(guess) => format!("did you mean `{guess}`?"),
        None => "`devrites-lsp inbox` lists the questions".into(),
    };
    let message = format!("no worktree has a workspace `{}`; {help}", excerpt(slug));
    CliError::new(Exit::CannotStart, message)
}
