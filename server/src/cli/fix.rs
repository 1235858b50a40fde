//! `check --fix` and `check --diff`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::diff;
use super::output::{self, CliError, Exit};
use super::selection::Selection;
use crate::project::Project;
use crate::project::fix::{FixScope, Fixes, LeftOut, apply_fixes, plan_fixes};
use crate::text::counted;

/// Writes the fixes. Fails if some could not be written, after it has written the others.
pub fn apply(selections: &BTreeMap<PathBuf, Selection>) -> Exit {
    let mut fixes = Fixes::default();
    let mut exit = Exit::Success;
    for_each_workspace(selections, |project, scope| {
        match apply_fixes(project, scope) {
            Ok(applied) => fixes.merge(applied),
            Err(error) => exit = CliError::new(Exit::Failure, error).report(),
        }
    });
    summarize("Applied", &fixes);
    exit
}

/// Prints what the fixes would change. Fails if that is anything.
pub fn preview(selections: &BTreeMap<PathBuf, Selection>, here: &Path) -> Result<Exit, CliError> {
    let mut fixes = Fixes::default();
    for_each_workspace(selections, |project, scope| {
        fixes.merge(plan_fixes(project, scope));
    });
    for change in &fixes.changes {
        output::print(&diff::render(
            &change.path,
            here,
            &change.before,
            &change.after,
        ))?;
    }
    summarize("Would apply", &fixes);
    if fixes.changes.is_empty() {
        Ok(Exit::Success)
    } else {
        Ok(Exit::Failure)
    }
}

fn for_each_workspace(
    selections: &BTreeMap<PathBuf, Selection>,
    mut visit: impl FnMut(&Project, FixScope),
) {
    for (root, selection) in selections {
        let project = Project::open(root, false);
        for folder in selection.workspace_folders(root) {
            let scope = FixScope {
                folder: &folder,
                is_named: selection.names(&folder),
                includes: &|path| selection.contains(path),
            };
            visit(&project, scope);
        }
    }
}

/// This goes to stderr, since stdout holds a report or a diff that a program may read.
fn summarize(verb: &str, fixes: &Fixes) {
    let files = counted(fixes.changes.len(), "file");
    output::note(&format!("{verb} {} to {files}.", fix_count(fixes.applied)));
    for (reason, &count) in &fixes.left_out {
        let why = match reason {
            LeftOut::LosesText => "that would lose a word or a tick",
            LeftOut::ChangesMeaning => "that could change a question, a pause or the cursor",
            LeftOut::VoidsReview => "that would make a recorded review stale",
            LeftOut::InMergeConflict => "in a file that has conflict markers",
            LeftOut::TooLarge => "that would make a file too large to read",
        };
        output::note(&format!("Left out {} {why}.", fix_count(count)));
    }
}

fn fix_count(count: usize) -> String {
    match count {
        1 => "1 fix".into(),
        _ => format!("{count} fixes"),
    }
}
