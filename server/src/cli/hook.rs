//! The `hook` command, with `hook install` and `hook uninstall`.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, ValueEnum};

use super::output::{self, CliError, Exit};
use crate::disk;
use crate::hook::install::{self, SettingsError};
use crate::hook::{self, Host};
use crate::text::escape_controls;
use crate::workspace::layout;

/// A larger event is passed over.
const MAX_EVENT_BYTES: u64 = 64 << 20;

#[derive(Debug, Args)]
#[command(
    after_help = "With no command it reads one event of the host on stdin, and always exits 0."
)]
pub struct HookOptions {
    #[command(subcommand)]
    command: Option<HookCommand>,
}

#[derive(Debug, Subcommand)]
enum HookCommand {
    /// Add the hook to this project's settings for an agent's host
    Install {
        /// The program in which the agent runs
        host: HostName,
    },
    /// Take the hook out of this project's settings
    Uninstall {
        /// The program in which the agent runs [default: both]
        host: Option<HostName>,
    },
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum HostName {
    /// Claude Code, in .claude/settings.json
    Claude,
    /// Codex, in .codex/hooks.json
    Codex,
}

impl From<HostName> for Host {
    fn from(name: HostName) -> Self {
        match name {
            HostName::Claude => Self::Claude,
            HostName::Codex => Self::Codex,
        }
    }
}

pub fn run(options: &HookOptions) -> Result<Exit, CliError> {
    match options.command {
        None => serve_event(),
        Some(HookCommand::Install { host }) => install(host.into())?,
        Some(HookCommand::Uninstall { host: Some(host) }) => uninstall(host.into())?,
        Some(HookCommand::Uninstall { host: None }) => {
            uninstall(Host::Claude)?;
            uninstall(Host::Codex)?;
        }
    }
    Ok(Exit::Success)
}

/// No failure of ours may get in the agent's way, so none is passed on, not even a panic.
fn serve_event() {
    if io::stdin().is_terminal() {
        output::note(
            "an agent's host runs this command; to set that up, see `devrites-lsp hook install --help`",
        );
        return;
    }
    let reply = std::panic::catch_unwind(|| hook::handle(&String::from_utf8_lossy(&read_event()?)));
    if let Ok(Some(reply)) = reply {
        output::print(&(reply + "\n")).ok();
    }
}

fn read_event() -> Option<Vec<u8>> {
    let mut input = io::stdin().lock();
    let mut bytes = Vec::new();
    input
        .by_ref()
        .take(MAX_EVENT_BYTES)
        .read_to_end(&mut bytes)
        .ok()?;
    // The rest is read too, or the host's write would fail.
    let excess = io::copy(&mut input, &mut io::sink()).ok()?;
    (excess == 0).then_some(bytes)
}

fn install(host: Host) -> Result<(), CliError> {
    let project = project_folder()?;
    let command = hook::hook_command(host, &project);
    let path = project.join(host.settings_file());
    let has_changed = edit_settings(&path, |text| install::with_hook(text, host, &command))?;
    let result = if has_changed {
        format!(
            "Added the hook to {}. It runs: {}",
            shown(&path),
            escape_controls(&command)
        )
    } else {
        format!("The hook is already in {}.", shown(&path))
    };
    let next_step = match host {
        Host::Claude => "Start Claude Code anew in this project, so that it reads the hook.",
        Host::Codex => {
            "Codex skips the hook until you trust it: start Codex in this project, trust the \
             project, and then trust the hook with /hooks."
        }
    };
    let caveat =
        "Keep devrites-lsp on PATH. Where the program is not found, the hook does nothing.";
    output::print(&format!("{result}\n{next_step}\n{caveat}\n"))
}

fn uninstall(host: Host) -> Result<(), CliError> {
    let path = project_folder()?.join(host.settings_file());
    if edit_settings(&path, install::without_hook)? {
        output::print(&format!("Removed the hook from {}.\n", shown(&path)))
    } else {
        output::print(&format!("The hook is not in {}.\n", shown(&path)))
    }
}

fn project_folder() -> Result<PathBuf, CliError> {
    let root = disk::default_root(&disk::working_directory()?)?;
    Ok(layout::project_of(&root).into())
}

/// Whether `edit` has changed the file. One that is absent is taken for empty.
fn edit_settings(
    path: &Path,
    edit: impl FnOnce(&str) -> Result<String, SettingsError>,
) -> Result<bool, CliError> {
    let refusal = |cause: String| {
        CliError::new(
            Exit::Failure,
            format!("{} is left as it was, since it {cause}", shown(path)),
        )
    };
    let old = disk::read_named(path)
        .transpose()
        .map_err(|error| refusal(error.to_string()))?
        .unwrap_or_default();
    let new = edit(&old).map_err(|error| refusal(error.to_string()))?;
    if new == old {
        return Ok(false);
    }
    disk::settings::write(path, &new)
        .map_err(|error| refusal(format!("cannot be written: {error}")))?;
    Ok(true)
}

fn shown(path: &Path) -> String {
    escape_controls(&path.to_string_lossy()).into()
}
