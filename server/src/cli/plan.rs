//! The `plan` and `trace` commands.

use std::path::{Path, PathBuf};

use clap::builder::styling::{AnsiColor, Style};
use clap::{Args, ValueEnum};
use clap_complete::ArgValueCandidates;
use serde::Serialize;

use super::completions;
use super::output::{self, CliError, Exit};
use super::places::Places;
use super::style::{self, BOLD, CYAN, DIM, GREEN, PLAIN, RED, paint};
use super::workspace_choice::{
    cannot_start, choose_workspace, no_such_workspace, workspace_variable,
};
use super::worktrees::find_worktrees;
use crate::disk::{self, Deadline};
use crate::project::copies::read_checkouts;
use crate::project::plan::PlanReader;
use crate::text::{excerpt, listed};
use crate::views::plan::text::{Line, Tone, plan_lines, trace_lines};
use crate::views::plan::{Plan, Trace, markup};
use crate::workspace::Workspace;
use crate::workspace::layout::{self, ARCHIVE, WORK};

#[derive(Debug, Args)]
pub struct PlanOptions<F: ValueEnum + Send + Sync + 'static> {
    /// A workspace of any worktree, also an archived one [default: the one that you are in, else
    /// the active one]
    #[arg(add = ArgValueCandidates::new(completions::slugs))]
    slug: Option<String>,
    /// How to print it
    #[arg(long, value_enum, default_value = "text")]
    format: F,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum PlanFormat {
    /// The graph, drawn
    Text,
    /// One JSON object
    Json,
    /// A Mermaid flowchart, for a pull request
    Mermaid,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum TraceFormat {
    /// A list
    Text,
    /// One JSON object
    Json,
    /// A table, for a pull request
    Markdown,
}

/// `docs/plan.md` describes the keys.
#[derive(Serialize)]
struct Json<'a, T> {
    version: u32,
    slug: &'a str,
    #[serde(flatten)]
    view: &'a T,
}

pub fn plan(options: &PlanOptions<PlanFormat>) -> Result<Exit, CliError> {
    let reader = open(options.slug.as_deref())?;
    let (workspace, plan) = (&reader.workspace, reader.plan());
    output::print(&match options.format {
        PlanFormat::Text => painted(&plan_lines(&plan, &label(workspace), style::text_width())),
        PlanFormat::Json => json(workspace, &plan),
        PlanFormat::Mermaid => markup::mermaid(&plan),
    })?;
    fail_if_unreadable(workspace, &Plan::FILES)
}

pub fn trace(options: &PlanOptions<TraceFormat>) -> Result<Exit, CliError> {
    let reader = open(options.slug.as_deref())?;
    let (workspace, trace) = (&reader.workspace, reader.trace());
    output::print(&match options.format {
        TraceFormat::Text => painted(&trace_lines(&trace, &label(workspace), style::text_width())),
        TraceFormat::Json => json(workspace, &trace),
        TraceFormat::Markdown => markup::markdown(&trace, &workspace.slug),
    })?;
    fail_if_unreadable(workspace, &Trace::FILES)
}

fn json(workspace: &Workspace, view: &impl Serialize) -> String {
    output::json(&Json {
        version: 1,
        slug: &workspace.slug,
        view,
    })
}

/// A script must not take an empty list for a plan with nothing left to do.
fn fail_if_unreadable(workspace: &Workspace, names: &[&str]) -> Result<Exit, CliError> {
    match workspace.read_errors(names).first() {
        Some((name, error)) => {
            let message = format!("{name} {error}; {}", error.remedy());
            Err(CliError::new(Exit::Failure, message))
        }
        None => Ok(Exit::Success),
    }
}

fn painted(lines: &[Line]) -> String {
    let mut text = String::new();
    for line in lines {
        for piece in line {
            text += &paint(tone_style(piece.tone), &piece.text);
        }
        text.push('\n');
    }
    text
}

fn tone_style(tone: Tone) -> Style {
    match tone {
        Tone::Plain => PLAIN,
        Tone::Strong => BOLD,
        Tone::Faint => DIM,
        Tone::Good => GREEN,
        Tone::Active => CYAN,
        Tone::Warning => AnsiColor::Yellow.on_default(),
        Tone::Bad => RED,
    }
}

/// The slug, and where the workspace is unless that is our own `work/`.
fn label(workspace: &Workspace) -> String {
    let name = Places::new().name(&workspace.folder);
    if layout::is_archived(&workspace.folder) {
        return format!("{name} (archived)");
    }
    name
}

fn open(slug: Option<&str>) -> Result<PlanReader, CliError> {
    let Some(slug) = slug else {
        let folder = default_folder()?;
        return PlanReader::open(&folder).ok_or_else(|| {
            let name = layout::name_of(&folder);
            cannot_start(format!("`{}` has no state.md yet", excerpt(&name)))
        });
    };
    let folders = all_folders()?;
    let mut namesakes = folders.iter().filter(|it| layout::name_of(it) == slug);
    if let Some(reader) = namesakes.find_map(|folder| PlanReader::open(folder)) {
        return Ok(reader);
    }
    let mut slugs: Vec<String> = folders.iter().map(|it| layout::name_of(it)).collect();
    slugs.retain(|it| it != slug);
    Err(no_such_workspace(slug, &slugs))
}

/// The folders of every worktree, in the order in which a slug is looked up. Our own archive comes
/// early, since another worktree may still have an old copy of what was shipped here.
fn all_folders() -> Result<Vec<PathBuf>, CliError> {
    let worktrees = find_worktrees()?;
    let mut parents = Vec::new();
    for (root, checkout) in read_checkouts(&worktrees) {
        parents.push(((!checkout.is_own, false), root.join(WORK)));
        parents.push(((!checkout.is_own, true), root.join(ARCHIVE)));
    }
    parents.sort_by_key(|(rank, _)| *rank);
    let mut folders = Vec::new();
    for (_, parent) in parents {
        folders.extend(disk::workspace_folders(&parent));
    }
    Ok(folders)
}

/// The workspace that we are in, else that of `DEVRITES_WORKSPACE`, the active one or the only one.
fn default_folder() -> Result<PathBuf, CliError> {
    let here = disk::working_directory()?;
    let root = disk::default_root(&here)?;
    if let Some(folder) = layout::workspace_of(&here)
        && layout::root_of(&folder) == Some(&root)
    {
        return Ok(folder);
    }
    if workspace_variable().is_some() || disk::load_root_files(&root).active().is_some() {
        return Ok(choose_workspace(None, &[], Deadline::from_now())?.folder);
    }
    only_folder(&root)
}

fn only_folder(root: &Path) -> Result<PathBuf, CliError> {
    match &disk::workspace_folders(&root.join(WORK))[..] {
        [only] => Ok(only.clone()),
        [] => Err(cannot_start(".devrites/work/ has no workspace".into())),
        all => Err(cannot_start(format!(
            "no workspace is active; name one of {}",
            listed(all.iter().map(|it| layout::name_of(it)))
        ))),
    }
}
