//! `status`.

use rayon::prelude::*;
use serde::Serialize;

use super::arguments::StatusFormat;
use super::output::{self, CliError, Exit};
use super::workspace_choice::default_slug;
use crate::disk;
use crate::project::Project;
use crate::project::status::{STATUS_VERSION, WorkspaceStatus};
use crate::text::{counted, escape_controls};
use crate::workspace::layout::WORK;

#[derive(Serialize)]
struct Status<'a> {
    version: u32,
    active: Option<&'a str>,
    afk: bool,
    workspaces: Vec<WorkspaceStatus<()>>,
}

pub fn run(format: StatusFormat) -> Result<Exit, CliError> {
    let here = disk::working_directory()?;
    let root = Project::open(&disk::default_root(&here)?, false);
    let default_slug = default_slug(&root.shared, &here);
    let folders = disk::workspace_folders(&root.shared.root.join(WORK));
    let checked = folders
        .par_iter()
        .filter_map(|folder| root.check(folder, false));
    let active = root.shared.active();
    let workspaces = checked
        .map(|checked| {
            WorkspaceStatus::new(
                &root.shared,
                &checked.workspace,
                &checked.report,
                default_slug,
                &|_| None,
            )
        })
        .collect();
    let status = Status {
        version: STATUS_VERSION,
        active,
        afk: root.shared.is_afk(),
        workspaces,
    };
    output::print(&match format {
        StatusFormat::Json => output::json(&status),
        StatusFormat::Text => as_text(status),
    })?;
    Ok(Exit::Success)
}

fn as_text(mut status: Status) -> String {
    status
        .workspaces
        .sort_by_key(|workspace| Some(&*workspace.slug) != status.active);
    let mut lines = Vec::new();
    for workspace in &status.workspaces {
        let mark = if Some(&*workspace.slug) == status.active {
            " (active)"
        } else {
            ""
        };
        lines.push(format!("{}{mark}", workspace.slug));
        lines.extend(
            facts(workspace)
                .into_iter()
                .map(|(label, fact)| format!("  {label:10} {fact}")),
        );
        lines.push(String::new());
    }
    let afk = if status.afk { "on" } else { "off" };
    lines.push(format!(
        "{}; AFK is {afk}.",
        counted(status.workspaces.len(), "workspace")
    ));
    lines
        .iter()
        .map(|line| format!("{}\n", escape_controls(line)))
        .collect()
}

fn facts(workspace: &WorkspaceStatus<()>) -> Vec<(&'static str, String)> {
    let phase = workspace.phase.unwrap_or("unknown");
    let mut facts = vec![(
        "Phase",
        format!(
            "{phase}, {}",
            workspace.status.as_deref().unwrap_or("no status")
        ),
    )];
    let required = workspace.sections.iter().filter(|section| section.required);
    let sections: Vec<_> = required
        .map(|section| {
            format!(
                "[{}] {}",
                if section.present { 'x' } else { ' ' },
                section.name
            )
        })
        .collect();
    facts.push((
        "Sections",
        if sections.is_empty() {
            "none required".into()
        } else {
            sections.join("  ")
        },
    ));
    facts.extend(workspace.open_questions.iter().map(|open| {
        let label = if workspace.paused_on.contains(&open.id) {
            "Waits on"
        } else {
            "Open"
        };
        (
            label,
            format!(
                "{} ({}) {}",
                open.id,
                open.gate.unwrap_or("no gate"),
                open.question.as_deref().unwrap_or("")
            ),
        )
    }));
    facts.extend(
        workspace
            .afk_slices_remaining
            .map(|left| ("AFK budget", format!("{left} left"))),
    );
    let gate = &workspace.gate;
    facts.push(match gate.blocker_count {
        0 => ("Gate", "would pass".into()),
        count => ("Gate", format!("blocked by {}", counted(count, "finding"))),
    });
    facts.extend(gate.blockers.iter().map(|cause| {
        (
            "",
            format!("{}:{}: {}", cause.file, cause.line, cause.message),
        )
    }));
    facts.extend(
        workspace
            .next_action
            .clone()
            .map(|action| ("Cursor", action)),
    );
    facts.extend(
        workspace
            .next_command
            .clone()
            .map(|command| ("Next", command)),
    );
    facts.extend(workspace.next_reason.clone().map(|reason| ("Why", reason)));
    facts
}
