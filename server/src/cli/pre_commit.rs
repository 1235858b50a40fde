//! What `--check --pre-commit` checks: each workspace that a commit touches.

use std::collections::BTreeSet;
use std::env;
use std::io::ErrorKind;
use std::path::PathBuf;

use super::git;
use super::output::{CliError, Exit};
use crate::disk::{DiscoveryError, Target};
use crate::workspace::layout;

/// `changed` has the files that pre-commit passes, which never include a deleted one.
pub fn targets(changed: &[PathBuf]) -> Result<Vec<Target>, CliError> {
    let mut targets = Vec::new();
    for path in changed {
        // An edit to one file can break another: an answer in `questions.md` leaves a pause behind
        // in `state.md`.
        let mut target = Target::new(path)?;
        if let Some(folder) = layout::workspace_of(&target.scope) {
            target.scope = folder;
        }
        targets.push(target);
    }
    for folder in workspaces_with_deletions()? {
        match Target::new(&folder) {
            Ok(target) => targets.push(target),
            // The whole workspace was deleted, or moved to the archive.
            Err(DiscoveryError::Io(_, error)) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(targets)
}

fn workspaces_with_deletions() -> Result<BTreeSet<PathBuf>, CliError> {
    // pre-commit sets these before a push, and when it is given `--from-ref` and `--to-ref`.
    let from = env::var("PRE_COMMIT_FROM_REF");
    let to = env::var("PRE_COMMIT_TO_REF");
    let deleted = match (from, to) {
        (Ok(from), Ok(to)) => git::deletions_between(&from, &to),
        _ => git::staged_deletions(),
    };
    let deleted = deleted.map_err(|error| {
        let message = format!("cannot ask Git which files are deleted: {error}");
        CliError::new(Exit::CannotStart, message)
    })?;
    let folders = deleted.iter().filter_map(|path| layout::workspace_of(path));
    Ok(folders
        .filter(|folder| !layout::is_archived(folder))
        .collect())
}
