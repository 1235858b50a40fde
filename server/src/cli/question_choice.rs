//! Which question an ID means: `QID` in our own root, or `SLUG/QID` in any worktree.
//!
//! Ids repeat from one workspace to the next. Where that leaves a doubt, a person is asked.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::output::{CliError, Exit};
use super::places::Places;
use super::prompts::{can_prompt, is_person_at_terminal};
use super::prompts::{cancelled, select};
use super::words::Words;
use super::workspace_choice::{
    Standing, WorkspaceChoice, choose_workspace, standing, workspace_variable,
};
use super::worktrees::{find_worktrees, from_anywhere};
use crate::disk::{self, Deadline, Worktrees, WriteError};
use crate::model::question_id::has_question_prefix;
use crate::model::questions::Name;
use crate::project::copies;
use crate::text::{excerpt, listed, nearest, one_line, shell_word};
use crate::views::copies::Copies;
use crate::workspace::Links;
use crate::workspace::layout::{self, WORK};

/// What the question is wanted for, which tells the one that is meant from its namesakes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Show,
    Close,
    Supersede,
    Restore,
    ClearPause,
    Agree,
}

impl Purpose {
    /// The standings in which a question serves. Each group counts only if those before are absent.
    fn suitable(self) -> &'static [&'static [Standing]] {
        match self {
            Self::Show => &[&[Standing::Open]],
            Self::Close => &[&[Standing::Open], &[Standing::Paused]],
            Self::Supersede => &[&[Standing::Paused, Standing::Closed]],
            Self::Restore | Self::Agree => &[&[Standing::Open, Standing::Paused, Standing::Closed]],
            Self::ClearPause => &[&[Standing::Paused]],
        }
    }

    fn command(self) -> &'static str {
        match self {
            Self::Show => "show",
            Self::Agree => "review --agree",
            Self::Close => "resolve",
            Self::Supersede => "resolve --supersede",
            Self::Restore => "resolve --again",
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
        let worktrees = find_worktrees()?;
        let all = all_workspaces(&worktrees);
        let mut namesakes = all.clone();
        namesakes.retain(|folder| layout::name_of(folder) == prefix);
        if !namesakes.is_empty() {
            let folder = choose_namesake(&worktrees, &namesakes, id, purpose)?;
            return Ok((WorkspaceChoice::named(folder), id));
        }
        // Nothing forbids a slash in a question's own id.
        if !has_question_prefix(prefix) {
            return Err(unknown_slug(prefix, &all));
        }
    }
    Ok((choose_for_ids(&[written], slug, purpose)?, written))
}

/// The workspace that the bare `ids` mean. A script gets the default one, whatever the others hold.
pub fn choose_for_ids(
    ids: &[&str],
    slug: Option<&str>,
    purpose: Purpose,
) -> Result<WorkspaceChoice, CliError> {
    let default = choose_workspace(slug, ids, Deadline::from_now());
    let is_named = slug.is_some() || workspace_variable().is_some();
    // Every worktree has a copy of the closed questions, so those raise no doubt.
    if is_named || !matches!(purpose, Purpose::Close | Purpose::Restore) || !is_person_at_terminal()
    {
        return default;
    }
    let worktrees = find_worktrees().unwrap_or_default();
    let all = all_workspaces(&worktrees);
    let copies = copies::compare(&worktrees, &all);
    let default_folder = default.as_ref().ok().map(|choice| &choice.folder);
    let mut folders = Vec::new();
    for folder in all {
        let is_meant = Some(&folder) == default_folder
            || is_named_by_directory(&worktrees, &folder)
            || ids
                .iter()
                .any(|id| is_no_copy(&copies, &folder, id, purpose));
        if is_meant && awaits_answer(&folder, ids, purpose) {
            folders.push(folder);
        }
    }
    if folders
        .iter()
        .any(|it| is_named_by_directory(&worktrees, it))
    {
        folders.retain(|it| is_named_by_directory(&worktrees, it));
    }
    if folders.iter().all(|folder| Some(folder) == default_folder) {
        return default;
    }
    folders.sort_by_key(|folder| Some(folder) != default_folder);
    let folders: Vec<&Path> = folders.iter().map(PathBuf::as_path).collect();
    let folder = ask_which(&folders, ids, purpose)?;
    Ok(WorkspaceChoice::named(folder))
}

/// Rewords the `error` about an `id` that the default workspace lacks and another has. To suggest
/// the nearest id instead would lead the user to answer the wrong question.
pub fn point_elsewhere(mut error: CliError, choice: &WorkspaceChoice, id: &str) -> CliError {
    let has_id = |folder: &Path| {
        let workspace = disk::load_for_context(folder);
        workspace.question_list().get(id).is_some() || Links::new(&workspace).get(id).is_some()
    };
    if error.exit != Exit::NoSuchQuestion || !choice.is_default || has_id(&choice.folder) {
        return error;
    }
    let mut full_ids = Vec::new();
    for folder in all_workspaces(&find_worktrees().unwrap_or_default()) {
        if has_id(&folder) {
            full_ids.push(format!("{}/{id}", layout::name_of(&folder)));
        }
    }
    full_ids.sort();
    full_ids.dedup();
    if !full_ids.is_empty() {
        error.message = format!(
            "{} has no {}; to mean another workspace's, put its slug in front: {}",
            excerpt(&layout::name_of(&choice.folder)),
            excerpt(id),
            listed(full_ids)
        );
    }
    error
}

/// `-C` means that very worktree, whatever copies the others have.
fn is_named_by_directory(worktrees: &Worktrees, folder: &Path) -> bool {
    layout::root_of(folder).is_some_and(|root| worktrees.is_own(root))
        && Words::of_process().has_directory()
}

/// Whether the question `id` in `folder` is more than a copy of one in another worktree.
fn is_no_copy(copies: &Copies, folder: &Path, id: &str, purpose: Purpose) -> bool {
    // A lost answer is missed where it was given, whoever else still has it.
    copies.shows_question(folder, (purpose != Purpose::Restore).then_some(id))
}

/// Whether one of the `ids` is open in `folder`, or for a restore, has lost its answer there. It does
/// not wait for the files to settle: some agent in some worktree may well be writing.
fn awaits_answer(folder: &Path, ids: &[&str], purpose: Purpose) -> bool {
    let workspace = disk::load_cursor_files(folder);
    if purpose == Purpose::Restore {
        let earlier_answers = workspace.earlier_answers();
        return ids.iter().any(|id| earlier_answers.contains_key(id));
    }
    let questions = workspace.question_list();
    let mut found = ids.iter().filter_map(|id| questions.get(id));
    found.any(|question| question.outcome().is_none())
}

/// Lets a person choose among the workspaces in `folders`. Anyone else gets a command for each.
fn ask_which<'a>(
    folders: &[&'a Path],
    ids: &[&str],
    purpose: Purpose,
) -> Result<&'a Path, CliError> {
    if purpose == Purpose::Show || !is_person_at_terminal() || !can_prompt() {
        return Err(ambiguous(folders, ids, purpose));
    }
    let places = Places::new();
    let mut labels = Vec::new();
    for folder in folders {
        let workspace = disk::load_for_context(folder);
        let question = ids.iter().find_map(|id| workspace.question_list().get(id));
        let wording = question.and_then(|it| it.text(Name::Question));
        let record = ids.iter().find_map(|id| workspace.record(id));
        let wording = wording
            .or(record.map(|it| it.gist().into()))
            .unwrap_or_default();
        labels.push(format!("{wording}\n  {}", places.name(folder)));
    }
    let what = match ids {
        [id] => excerpt(id),
        _ => "The batch".into(),
    };
    let message = match folders {
        [_] => format!("{what} is open only in another workspace. Answer it there?"),
        _ => format!("{what} fits {} workspaces. Which one?", folders.len()),
    };
    match select(&message, &labels, "Enter to choose, Esc to cancel")? {
        Some(index) => Ok(folders[index]),
        None => Err(cancelled()),
    }
}

/// The workspaces of every worktree, those of our own first.
pub fn all_workspaces(worktrees: &Worktrees) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for root in &worktrees.roots {
        folders.extend(disk::workspace_folders(&root.join(WORK)));
    }
    folders
}

fn choose_namesake<'a>(
    worktrees: &Worktrees,
    folders: &'a [PathBuf],
    id: &str,
    purpose: Purpose,
) -> Result<&'a Path, CliError> {
    if let [only] = folders {
        return Ok(only.as_path());
    }
    if !has_question_prefix(id) {
        match find_definitions(worktrees, folders, id)[..] {
            [] => {}
            [only] => return Ok(only),
            ref several => return ask_which(several, &[id], purpose),
        }
    }
    let deadline = Deadline::from_now();
    let mut standings: Vec<(&'a Path, Standing)> = Vec::new();
    let copies = copies::compare(worktrees, folders);
    for folder in folders {
        let is_named = is_named_by_directory(worktrees, folder);
        if !is_named && !is_no_copy(&copies, folder, id, purpose) {
            continue;
        }
        match standing(folder, &[id], deadline) {
            Ok(found) if is_named && found != Standing::Unknown => return Ok(folder),
            Ok(found) => standings.push((folder.as_path(), found)),
            // One worktree that cannot be read must not hide the others.
            Err(WriteError::Unreadable(..) | WriteError::Empty(_)) => {}
            Err(error) => return Err(error.into()),
        }
    }
    for group in purpose.suitable() {
        let mut matches: Vec<&'a Path> = Vec::new();
        for &(folder, found) in &standings {
            if group.contains(&found)
                && (purpose != Purpose::Restore || awaits_answer(folder, &[id], purpose))
            {
                matches.push(folder);
            }
        }
        match matches[..] {
            [] => {}
            [only] => return Ok(only),
            _ => return ask_which(&matches, &[id], purpose),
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

/// Those of the `folders` that define `id`, which is no question, each in another way. Of copies that
/// agree, the one that the inbox prefers stands for all.
fn find_definitions<'a>(worktrees: &Worktrees, folders: &'a [PathBuf], id: &str) -> Vec<&'a Path> {
    let mut texts = HashSet::new();
    let mut found = Vec::new();
    for (root, checkout) in copies::read_checkouts(worktrees) {
        let Some(folder) = folders.iter().find(|folder| folder.starts_with(root)) else {
            continue;
        };
        let workspace = disk::load_for_context(folder);
        let links = Links::new(&workspace);
        let Some(node) = links
            .get(id)
            .filter(|_| workspace.question_list().get(id).is_none())
        else {
            continue;
        };
        if is_named_by_directory(worktrees, folder) {
            return vec![folder];
        }
        if texts.insert((checkout.family, one_line(node.extent))) {
            found.push(folder.as_path());
        }
    }
    found
}

fn ambiguous(folders: &[&Path], ids: &[&str], purpose: Purpose) -> CliError {
    let (what, arguments) = match ids {
        [id] => (excerpt(id), shell_word(id)),
        _ => ("the batch".into(), "--batch FILE".into()),
    };
    let message = match folders {
        [_] => format!("{what} is open only in another workspace; to answer it there, name it:"),
        _ => format!(
            "{what} could mean a question in any of {} workspaces; choose one:",
            folders.len()
        ),
    };
    let mut error = CliError::new(Exit::CannotStart, message);
    for folder in folders {
        let command = format!(
            "{} {} --workspace {} {arguments}",
            from_anywhere(folder).program(),
            purpose.command(),
            shell_word(&layout::name_of(folder)),
        );
        error.details.push(command);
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
