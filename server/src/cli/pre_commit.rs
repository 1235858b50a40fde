//! What `--check --pre-commit` checks: each workspace that a commit touches.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::Command;
use std::{env, io};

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
        (Ok(from), Ok(to)) => deletions_between(&from, &to),
        _ => staged_deletions(),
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

/// The files under the working directory whose deletion is staged.
fn staged_deletions() -> io::Result<Vec<PathBuf>> {
    deletions(&["--cached"])
}

/// The files under the working directory that `to` has deleted since it parted from `from`.
fn deletions_between(from: &str, to: &str) -> io::Result<Vec<PathBuf>> {
    // A shallow clone may lack the commit at which they parted. Then compare the two directly.
    deletions(&["--end-of-options", &format!("{from}...{to}")])
        .or_else(|_| deletions(&["--end-of-options", &format!("{from}..{to}")]))
}

fn deletions(comparison: &[&str]) -> io::Result<Vec<PathBuf>> {
    // With `--no-renames`, a file that moved away counts as deleted.
    let output = Command::new("git")
        .args(["diff", "--name-only", "-z", "--relative"])
        .args(["--no-renames", "--diff-filter=D"])
        .args(comparison)
        .output()?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr);
        return Err(io::Error::other(message.lines().next().unwrap_or_default()));
    }
    let names = String::from_utf8_lossy(&output.stdout);
    Ok(names.split_terminator('\0').map(PathBuf::from).collect())
}
