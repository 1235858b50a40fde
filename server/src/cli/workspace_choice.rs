//! Which workspace a `resolve` means.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::output::{CliError, Exit};
use crate::disk::process;
use crate::disk::{self, Deadline, Target, WriteError};
use crate::model::State;
use crate::model::artifact::is_slug;
use crate::model::questions::Questions;
use crate::text::{excerpt, nearest, shell_word};
use crate::workspace::Shared;
use crate::workspace::layout::{self, ACTIVE, WORK};

#[derive(Clone)]
pub struct WorkspaceChoice {
    pub folder: PathBuf,
    /// Whether another `resolve` with no `--workspace` is sure to pick it too.
    pub is_default: bool,
    /// One limit covers all waiting for the files, from the start of the choice on.
    pub deadline: Deadline,
}

impl WorkspaceChoice {
    /// The workspace in `folder`, which the user has named or picked just now.
    pub fn named(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            is_default: false,
            deadline: Deadline::from_now(),
        }
    }
}

/// The workspace called `slug`, else that of `DEVRITES_WORKSPACE`, else the active one or the one
/// that we are in.
pub fn choose_workspace(
    slug: Option<&str>,
    ids: &[&str],
    deadline: Deadline,
) -> Result<WorkspaceChoice, CliError> {
    let here = disk::working_directory()?;
    let shared = disk::load_shared(&disk::default_root(&here)?);
    if let Some(slug) = slug {
        return Ok(WorkspaceChoice {
            folder: folder_of(&shared, slug)?,
            is_default: false,
            deadline,
        });
    }
    if let Some(path) = workspace_variable() {
        return Ok(WorkspaceChoice {
            folder: folder_in_variable(&shared, path)?,
            is_default: true,
            deadline,
        });
    }
    if let Some(around) = other_workspace_around(&shared, &here) {
        return Ok(WorkspaceChoice {
            folder: around_or_active(&shared, around, ids, deadline)?,
            is_default: false,
            deadline,
        });
    }
    let Some(active) = shared.active() else {
        let file = shared.files.get(ACTIVE);
        let cause = match file.and_then(|file| file.read_error.as_ref()) {
            Some(error) => error.to_string(),
            None => "names no workspace".to_owned(),
        };
        return Err(cannot_start(format!(
            ".devrites/ACTIVE {cause}; choose one with --workspace SLUG"
        )));
    };
    let folder = folder_of(&shared, active)
        .map_err(|error| cannot_start(format!("correct .devrites/ACTIVE: {}", error.message)))?;
    Ok(WorkspaceChoice {
        folder,
        is_default: true,
        deadline,
    })
}

/// The slug that a `resolve` in the folder `here` picks whatever its question, if there is one.
pub fn default_slug<'a>(shared: &'a Shared, here: &Path) -> Option<&'a str> {
    if workspace_variable().is_some() || other_workspace_around(shared, here).is_some() {
        return None;
    }
    shared.active()
}

pub fn workspace_variable() -> Option<OsString> {
    process::variable("DEVRITES_WORKSPACE")
}

fn folder_in_variable(shared: &Shared, path: OsString) -> Result<PathBuf, CliError> {
    match Target::new(&layout::project_of(&shared.root).join(&path)) {
        Ok(target) if target.scope.parent() == Some(&shared.root.join(WORK)) => Ok(target.scope),
        _ => Err(cannot_start(format!(
            "DEVRITES_WORKSPACE is {}, which is not the path of a folder in .devrites/work/",
            path.display()
        ))),
    }
}

fn folder_of(shared: &Shared, slug: &str) -> Result<PathBuf, CliError> {
    // If `work/` itself cannot be listed, the transaction says why.
    let may_exist = shared.slugs.contains(slug) || shared.files.contains_key(WORK);
    if is_slug(slug) && may_exist {
        return Ok(shared.workspace_folder(slug));
    }
    Err(no_such_workspace(slug, shared.slugs.iter()))
}

pub fn no_such_workspace<'a>(slug: &str, slugs: impl IntoIterator<Item = &'a String>) -> CliError {
    let help = match nearest(slug, slugs.into_iter().map(String::as_str)) {
        Some(guess) => format!("did you mean `{guess}`?"),
        None => "`devrites-lsp status` lists them".into(),
    };
    cannot_start(format!(
        "there is no workspace `{}` in .devrites/work/; {help}",
        excerpt(slug)
    ))
}

/// The workspace that holds the folder `here`, unless it is the active one.
fn other_workspace_around(shared: &Shared, here: &Path) -> Option<PathBuf> {
    let folder = layout::workspace_of(here)?;
    let is_active = shared
        .active()
        .is_some_and(|active| folder.ends_with(active));
    (folder.parent() == Some(&shared.root.join(WORK)) && !is_active).then_some(folder)
}

/// Ids repeat from one workspace to the next, so it is the open question that tells which of the
/// two is meant.
fn around_or_active(
    shared: &Shared,
    around: PathBuf,
    ids: &[&str],
    deadline: Deadline,
) -> Result<PathBuf, CliError> {
    let Some(active) = shared.active().map(|slug| shared.workspace_folder(slug)) else {
        return Ok(around);
    };
    let in_around = standing(&around, ids, deadline)?;
    let in_active = standing(&active, ids, deadline)?;
    if in_around == Standing::Open && in_active == Standing::Open {
        let [around, active] = [around, active].map(|folder| shell_word(&layout::name_of(&folder)));
        let what = if let [id] = ids {
            excerpt(id)
        } else {
            "a question of the batch".into()
        };
        return Err(cannot_start(format!(
            "{what} is open both in {around}, which you are in, and in {active}, the active \
             workspace; choose with --workspace {around} or --workspace {active}"
        )));
    }
    Ok(if in_active > in_around {
        active
    } else {
        around
    })
}

/// How much a workspace has for some requests to do, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Unknown,
    Closed,
    /// Closed, but a pause still names it, which a repeated request clears.
    Paused,
    Open,
}

pub fn standing(folder: &Path, ids: &[&str], deadline: Deadline) -> Result<Standing, WriteError> {
    let texts = match disk::read_settled_texts(folder, deadline) {
        Ok(texts) => texts,
        Err(WriteError::Absent(_)) => return Ok(Standing::Unknown),
        Err(error) => return Err(error),
    };
    let state = State::parse(&texts.state);
    let questions = Questions::parse(&texts.questions);
    let mut most = Standing::Unknown;
    for id in ids {
        let Some(question) = questions.question_list(Some(&state)).get(id) else {
            continue;
        };
        // A question whose status is unclear may be the open one that was meant.
        let standing = if question.outcome().is_none() {
            Standing::Open
        } else if state.is_paused_on(id) {
            Standing::Paused
        } else {
            Standing::Closed
        };
        most = most.max(standing);
    }
    Ok(most)
}

pub fn cannot_start(message: String) -> CliError {
    CliError::new(Exit::CannotStart, message)
}
