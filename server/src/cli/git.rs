//! Asking Git which files a commit deletes.

use std::io;
use std::path::PathBuf;
use std::process::Command;

/// The files under the working directory whose deletion is staged.
pub fn staged_deletions() -> io::Result<Vec<PathBuf>> {
    deletions(&["--cached"])
}

/// The files under the working directory that `to` has deleted since it parted from `from`.
pub fn deletions_between(from: &str, to: &str) -> io::Result<Vec<PathBuf>> {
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
