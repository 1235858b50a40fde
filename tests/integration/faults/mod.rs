//! Faults of the disk, of other processes and of the client.

mod forms;
mod fuzzed;
mod half_written;
mod messages;
#[cfg(unix)]
mod odd_files;
#[cfg(unix)]
mod permissions;
mod races;
mod storms;
mod uris;
mod writers;

#[cfg(unix)]
use std::{ffi::OsStr, process::Command};

use crate::support::Finding;

/// `command` with another `program` in front, such as a shell that sets a limit.
#[cfg(unix)]
fn launched_by(
    program: impl AsRef<OsStr>,
    first_arguments: &[&OsStr],
    command: &Command,
) -> Command {
    let mut launcher = Command::new(program);
    launcher
        .args(first_arguments)
        .args(command.get_args())
        .current_dir(command.get_current_dir().unwrap());
    launcher.env_clear().envs(
        command
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    launcher
}

/// The code and the last part of the path of each error.
fn errors(findings: &[Finding]) -> Vec<String> {
    let errors = findings
        .iter()
        .filter(|finding| finding.severity == "error");
    errors
        .map(|finding| {
            format!(
                "{} {}",
                finding.code,
                finding.path.rsplit('/').next().unwrap()
            )
        })
        .collect()
}
