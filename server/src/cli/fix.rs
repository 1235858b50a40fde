//! `check --fix` and `check --diff`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::diff;
use super::output::{self, CliError, Exit};
use super::selection::Selection;
use crate::project::Project;
use crate::project::fix::{FixScope, Fixes, apply_fixes, plan_fixes};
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
    if fixes.withheld > 0 {
        output::note(&format!(
            "Left out {} that would make a recorded review stale.",
            fix_count(fixes.withheld)
        ));
    }
}

fn fix_count(count: usize) -> String {
    match count {
        1 => "1 fix".into(),
        _ => format!("{count} fixes"),
    }
}
