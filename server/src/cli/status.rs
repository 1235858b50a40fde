//! The `status` command.

use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;

use super::arguments::TextOrJson;
use super::output::{self, CliError, Exit};
use super::question_text::age;
use super::style::{BOLD, DIM, PLAIN, paint, state_style};
use super::workspace_choice::default_slug;
use crate::disk::{self, Worktrees};
use crate::project::inbox;
use crate::project::{CheckedWorkspace, Project};
use crate::rules::catalog::{OPEN_QUESTION, UNPAUSED_QUESTION};
use crate::text::counted;
use crate::views::AgentState;
use crate::views::status::{STATUS_VERSION, SectionStatus, WorkspaceStatus};
use crate::workspace::Location;
use crate::workspace::layout::WORK;

#[derive(Serialize)]
struct Status<'a> {
    version: u32,
    active: Option<&'a str>,
    afk: bool,
    workspaces: Vec<WorkspaceStatus<()>>,
}

pub fn run(format: TextOrJson) -> Result<Exit, CliError> {
    let here = disk::working_directory()?;
    let project = Project::open_for_status(&disk::default_root(&here)?);
    let default_slug = default_slug(&project.shared, &here);
    let workspaces = disk::workspace_folders(&project.shared.root.join(WORK))
        .par_iter()
        .filter_map(|folder| workspace_status(&project, folder, default_slug))
        .collect();
    let status = Status {
        version: STATUS_VERSION,
        active: project.shared.active(),
        afk: project.shared.is_afk(),
        workspaces,
    };
    let text = match format {
        TextOrJson::Json => output::json(&status),
        TextOrJson::Text => as_text(status) + &other_worktrees(&project.shared.root),
    };
    output::print(&text)?;
    Ok(Exit::Success)
}

fn workspace_status(
    project: &Project,
    folder: &Path,
    default_slug: Option<&str>,
) -> Option<WorkspaceStatus<()>> {
    let CheckedWorkspace { workspace, report } = project.check(folder, false)?;
    let no_locations = |_: &Location| None;
    let is_default = default_slug == Some(&workspace.slug);
    let situation = project.situation(&workspace);
    Some(WorkspaceStatus::new(
        &situation,
        &report,
        is_default,
        &no_locations,
    ))
}

fn as_text(mut status: Status) -> String {
    let active = status.active;
    let is_active = |workspace: &WorkspaceStatus<()>| Some(workspace.slug.as_str()) == active;
    // The active workspace comes first. The sort is stable, so the rest stay in order.
    status
        .workspaces
        .sort_by_key(|workspace| !is_active(workspace));

    let mut lines = Vec::new();
    for workspace in &status.workspaces {
        if is_active(workspace) {
            lines.push(format!("{} (active)", paint(BOLD, &workspace.slug)));
        } else {
            lines.push(paint(BOLD, &workspace.slug));
        }
        for (label, value) in labelled_facts(workspace) {
            let style = match (label, workspace.state) {
                ("State", Some(state)) => state_style(state),
                ("Next", _) => BOLD,
                _ => PLAIN,
            };
            let label = paint(DIM, &format!("{label:10}"));
            lines.push(format!("  {label} {}", paint(style, &value)));
        }
        lines.push(String::new());
    }
    let count = counted(status.workspaces.len(), "workspace");
    let afk = if status.afk { "on" } else { "off" };
    lines.push(format!("{count}; AFK is {afk}."));
    lines.join("\n") + "\n"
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
    facts.push(("Sections", section_checklist(&workspace.sections)));
    for open in workspace.open_questions.iter().map(|it| &it.brief) {
        let is_paused_on = workspace.paused_on.contains(&open.id);
        let label = if is_paused_on { "Waits on" } else { "Open" };
        let gate = open.gate.unwrap_or("no gate");
        let question = open.question.as_deref().unwrap_or("");
        facts.push((label, format!("{} ({gate}) {question}", open.id)));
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
        facts.push(("Gate", gate));
    }
    for blocker in &workspace.gate.blockers {
        let is_question = [OPEN_QUESTION.code, UNPAUSED_QUESTION.code].contains(&blocker.code);
        let message = if is_question {
            "a question above is open"
        } else {
            blocker.message.as_str()
        };
        facts.push(("", format!("{}:{}: {message}", blocker.file, blocker.line)));
    }

    if !workspace.finished {
        facts.push(("Engine", workspace.engine_description.clone()));
    }

    if let Some(command) = &workspace.next_command {
        facts.push(("Next", command.clone()));
    }
    if let Some(reason) = &workspace.next_reason
        && workspace.next_reason != workspace.state_reason
    {
        facts.push(("Why", reason.clone()));
    }
    facts
}

/// None while the agent can work on. Its open questions have lines of their own.
fn describe_state(workspace: &WorkspaceStatus<()>) -> Option<String> {
    match workspace.state? {
        AgentState::Open => None,
        AgentState::Waiting => match workspace.waiting_since {
            Some(since) => Some(format!("waiting for {}", age(since))),
            None => Some("waiting".into()),
        },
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
