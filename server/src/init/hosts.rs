//! The hook in Claude Code and Codex, as `hook install` puts it there.

use std::path::Path;

use super::launcher::Launcher;
use super::plan::Plan;
use super::receipt::Share;
use crate::hook::install::{Change, Host, InstallError, Installer, Scope};

/// Serves `project`. With none, or if the user's own settings have the hook, it serves all.
pub fn plan(host: Host, project: Option<&Path>, launcher: &Launcher) -> Result<Plan, InstallError> {
    let installer = Installer {
        host,
        project: project.unwrap_or(Path::new("")).into(),
        program: (!launcher.is_name_enough()).then(|| launcher.path().into()),
    };
    let (scope, subject) = if project.is_none() || installer.serves_every_project()? {
        (Scope::User, "the hook for every project")
    } else {
        (Scope::Personal, "the hook for this repository")
    };
    let (changes, draft) = installer.draft(scope)?;
    let mut plan = Plan {
        subject,
        place: installer.settings_file(scope),
        needs_launcher: installer.program.is_some(),
        ..Plan::default()
    };
    for change in &changes {
        plan.is_present |= matches!(change, Change::AlreadyThere(_) | Change::Updated { .. });
    }
    for (file, text) in draft.files {
        let is_git_list = |it: &Change| matches!(it, Change::Excluded(list) if *list == file);
        if changes.iter().any(is_git_list) {
            plan.edit(&file, Share::Lines, text);
        } else {
            plan.edit(&file, Share::Hook, text);
        }
    }
    if let Some(file) = installer.file_that_disables_hooks() {
        let note = format!(
            "No hook runs while {} sets disableAllHooks.",
            file.display()
        );
        plan.obstacles.push(note);
    }
    Ok(plan)
}
