//! The `status` command.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;

use super::arguments::TextOrJson;
use super::output::{self, CliError, Exit};
use super::places::Places;
use super::question_choice::all_workspaces;
use super::question_text::{age, time_and_age};
use super::style::{BOLD, PLAIN, paint, paragraph, state_style};
use super::workspace_choice::{default_slug, no_such_workspace};
use super::worktrees::{find_worktrees, from_anywhere};
use crate::disk::{self, Worktrees};
use crate::project::{CheckedWorkspace, Project};
use crate::project::{copies, inbox};
use crate::rules::catalog::{OPEN_QUESTION, UNPAUSED_QUESTION};
use crate::text::counted;
use crate::views::status::{STATUS_VERSION, SectionStatus, WorkspaceStatus};
use crate::views::{AgentState, AttentionKind, NextStep};
use crate::workspace::Location;
use crate::workspace::layout::{self, WORK};

#[derive(Serialize)]
struct Status {
    version: u32,
    active: Option<String>,
    afk: bool,
    workspaces: Vec<StatusEntry>,
}

#[derive(Serialize)]
struct StatusEntry {
    #[serde(flatten)]
    status: WorkspaceStatus<()>,
    project: String,
    #[serde(skip)]
    folder: PathBuf,
    #[serde(skip)]
    is_active: bool,
}

/// Our own root. Where there is none, or it lacks the workspace `slug`, the other worktrees.
pub fn run(slug: Option<&str>, format: TextOrJson) -> Result<Exit, CliError> {
    let here = disk::working_directory()?;
    let own_root = disk::default_root(&here).ok();
    let mut status = Status {
        version: STATUS_VERSION,
        active: None,
        afk: false,
        workspaces: Vec::new(),
    };
    if let Some(root) = &own_root {
        let project = Project::open_for_status(root);
        status.active = project.shared.active().map(String::from);
        status.afk = project.shared.is_afk();
        status.workspaces = entries(&project, slug, default_slug(&project.shared, &here));
    }
    if own_root.is_none() || (slug.is_some() && status.workspaces.is_empty()) {
        let worktrees = find_worktrees()?;
        let copies = copies::compare(&worktrees, &all_workspaces(&worktrees));
        for root in &worktrees.roots {
            let project = Project::open_for_status(root);
            for mut entry in entries(&project, slug, None) {
                let step = entry.status.next.as_ref();
                entry.status.next_command = step.map(|it| from_anywhere(&entry.folder).command(it));
                if copies.shows_workspace(&entry.folder) {
                    status.workspaces.push(entry);
                }
            }
        }
    }
    if let Some(slug) = slug
        && status.workspaces.is_empty()
    {
        let folders = all_workspaces(&find_worktrees()?);
        let slugs = Vec::from_iter(folders.iter().map(|it| layout::name_of(it)));
        return Err(no_such_workspace(slug, &slugs));
    }
    let text = match (format, &own_root) {
        (TextOrJson::Json, _) => output::json(&status),
        (TextOrJson::Text, Some(root)) if slug.is_none() => {
            let afk = if status.afk { "on" } else { "off" };
            let count = counted(status.workspaces.len(), "workspace");
            let others = other_worktrees(root);
            format!("{}{count}; AFK is {afk}.\n{others}", as_text(status))
        }
        (TextOrJson::Text, _) => as_text(status).trim_end().to_owned() + "\n",
    };
    output::print(&text)?;
    Ok(Exit::Success)
}

fn entries(project: &Project, slug: Option<&str>, default_slug: Option<&str>) -> Vec<StatusEntry> {
    let mut folders = disk::workspace_folders(&project.shared.root.join(WORK));
    folders.retain(|folder| slug.is_none_or(|slug| layout::name_of(folder) == slug));
    folders
        .par_iter()
        .filter_map(|folder| entry(project, folder, default_slug))
        .collect()
}

fn entry(project: &Project, folder: &Path, default_slug: Option<&str>) -> Option<StatusEntry> {
    let CheckedWorkspace { workspace, report } = project.check(folder, false)?;
    let no_locations = |_: &Location| None;
    let is_default = default_slug == Some(&workspace.slug);
    let situation = project.situation(&workspace);
    Some(StatusEntry {
        status: WorkspaceStatus::new(&situation, &report, is_default, &no_locations),
        project: layout::project_holding(folder).display().to_string(),
        folder: folder.into(),
        is_active: project.shared.active() == Some(&workspace.slug),
    })
}

fn as_text(mut status: Status) -> String {
    // The active workspace comes first. The sort is stable, so the rest stay in order.
    status.workspaces.sort_by_key(|entry| !entry.is_active);
    let places = Places::new();
    let mut text = String::new();
    for entry in &status.workspaces {
        let workspace = &entry.status;
        let mark = if entry.is_active { " (active)" } else { "" };
        text += &paragraph(BOLD, "", &(places.name(&entry.folder) + mark));
        for (label, value) in labelled_facts(workspace) {
            let style = match (label, workspace.state) {
                ("State", Some(state)) => state_style(state),
                _ => PLAIN,
            };
            text += &paragraph(style, &format!("  {label:10} "), &value);
        }
        if let Some(step) = &workspace.next {
            let is_unique =
                matches!(step, NextStep::Agent(_)) || places.has_unique_slug(&entry.folder);
            let command = places.command(&entry.folder, step, is_unique);
            text += &format!("  {:10} {}\n", "Next", paint(BOLD, &command));
        }
        if let Some(reason) = &workspace.next_reason
            && workspace.next_reason != workspace.state_reason
            && workspace.state != Some(AgentState::Stuck)
        {
            text += &paragraph(PLAIN, &format!("  {:10} ", "Why"), reason);
        }
        text.push('\n');
    }
    text
}

/// A line on the agents that are held up in other worktrees, if any is.
fn other_worktrees(own_root: &Path) -> String {
    let counts = inbox::counts(&Worktrees::find(own_root), |root| root != own_root);
    match counts.short().as_str() {
        "" => String::new(),
        counts => format!("In other worktrees: {counts}; see `devrites-lsp inbox`.\n"),
    }
}

fn labelled_facts(workspace: &WorkspaceStatus<()>) -> Vec<(&'static str, String)> {
    let phase = workspace.phase.unwrap_or("unknown");
    let status = workspace.status.as_deref().unwrap_or("no status");
    let mut facts = vec![("Phase", format!("{phase}, {status}"))];
    if let Some(state) = describe_state(workspace) {
        facts.push(("State", state));
    }
    if let Some(slices) = workspace.slices {
        facts.push((
            "Slices",
            format!("{} of {} built", slices.built, slices.total),
        ));
    }
    if let Some(time) = workspace.last_change {
        facts.push(("Changed", time_and_age(time)));
    }
    facts.push(("Sections", section_checklist(&workspace.sections)));
    for open in workspace.open_questions.iter().map(|it| &it.brief) {
        let is_paused_on = workspace.paused_on.contains(&open.id);
        let label = if is_paused_on { "Waits on" } else { "Open" };
        let gate = open.gate.unwrap_or("no gate");
        let question = open.question.as_deref().unwrap_or("");
        facts.push((label, format!("{question} ({}, {gate})", open.id)));
    }
    if workspace.unreviewed > 0 {
        let count = counted(workspace.unreviewed, "decision");
        facts.push(("To review", format!("{count} made without you")));
    }
    if let Some(left) = workspace.afk_slices_remaining {
        facts.push(("AFK budget", format!("{left} left")));
    }

    if let Some(verdict) = workspace.verdict {
        facts.push(("Verdict", verdict.into()));
    }
    if !workspace.finished {
        let gate = match workspace.gate.blocker_count {
            0 => "would pass".to_owned(),
            count => format!("blocked by {}", counted(count, "finding")),
        };
        facts.push(("Phase gate", gate));
    }
    for blocker in &workspace.gate.blockers {
        let is_question = [OPEN_QUESTION.code, UNPAUSED_QUESTION.code].contains(&blocker.code);
        // The question's wording has a line of its own above.
        let message = match blocker.message.split_once(": ") {
            Some((problem, _wording)) if is_question => problem,
            _ => blocker.message.as_str(),
        };
        facts.push(("", format!("{}:{}: {message}", blocker.file, blocker.line)));
    }

    if !workspace.finished {
        facts.push(("Engine", workspace.engine_description.clone()));
    }

    facts
}

/// None while the agent can work on. Its open questions have lines of their own.
fn describe_state(workspace: &WorkspaceStatus<()>) -> Option<String> {
    match workspace.state? {
        AgentState::Open => None,
        // A prompt has no question whose line would say what is waited for.
        AgentState::Waiting if workspace.kind != Some(AttentionKind::Prompt) => {
            match workspace.waiting_since {
                Some(since) => Some(format!("waiting for {}", age(since))),
                None => Some("waiting".into()),
            }
        }
        state => {
            let reason = workspace.state_reason.as_deref()?;
            Some(format!("{}: {reason}", state.as_str()))
        }
    }
}

/// The required sections, as in `[x] spec  [ ] plan`.
fn section_checklist(sections: &[SectionStatus<()>]) -> String {
    let mut items = Vec::new();
    for section in sections {
        if section.required {
            let tick = if section.present { 'x' } else { ' ' };
            items.push(format!("[{tick}] {}", section.name));
        }
    }
    if items.is_empty() {
        return "none required".into();
    }
    items.join("  ")
}
