//! The `hook` command, with `hook install` and `hook uninstall`.

use std::io::{self, IsTerminal, Read};
use std::path::Path;

use clap::{Args, Subcommand, ValueEnum};

use super::output::{self, CliError, Exit};
use crate::disk;
use crate::hook;
use crate::hook::install::{Change, Host, InstallError, Installer, Scope};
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
    /// Serve only a linked worktree in which Codex does not read the project's own entry
    #[arg(long, hide = true)]
    for_worktrees: bool,
}

#[derive(Debug, Subcommand)]
enum HookCommand {
    /// Add the hook to a host's settings, for every folder and worktree of this repository
    Install {
        /// The program in which the agent runs
        host: HostName,
        #[command(flatten)]
        scope: ScopeOptions,
    },
    /// Take the hook out of this project's settings
    Uninstall {
        /// The program in which the agent runs [default: both]
        host: Option<HostName>,
        #[command(flatten)]
        scope: ScopeOptions,
    },
}

#[derive(Clone, Copy, Debug, Args)]
#[group(multiple = false)]
struct ScopeOptions {
    /// Only the settings that the team commits
    #[arg(long)]
    shared: bool,
    /// Your own settings, which cover every project
    #[arg(long)]
    user: bool,
}

impl ScopeOptions {
    const fn scope(self) -> Option<Scope> {
        if self.shared {
            Some(Scope::Shared)
        } else if self.user {
            Some(Scope::User)
        } else {
            None
        }
    }
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum HostName {
    /// Claude Code
    Claude,
    /// Codex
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

impl From<InstallError> for CliError {
    fn from(error: InstallError) -> Self {
        Self::new(Exit::Failure, error)
    }
}

pub fn run(options: &HookOptions) -> Result<Exit, CliError> {
    match options.command {
        None => serve_event(options.for_worktrees),
        Some(HookCommand::Install { host, scope }) => {
            install(host.into(), scope.scope().unwrap_or(Scope::Personal))?;
        }
        Some(HookCommand::Uninstall { host, scope }) => {
            for host in host.map_or(vec![Host::Claude, Host::Codex], |it| vec![it.into()]) {
                uninstall(host, scope.scope())?;
            }
        }
    }
    Ok(Exit::Success)
}

/// No failure of ours may get in the agent's way, so none is passed on, not even a panic.
pub fn serve_event(is_for_worktrees: bool) {
    if io::stdin().is_terminal() {
        output::note(
            "an agent's host runs this command; to set that up, see `devrites-lsp hook install --help`",
        );
        return;
    }
    let reply = std::panic::catch_unwind(|| {
        hook::handle(&String::from_utf8_lossy(&read_event()?), is_for_worktrees)
    });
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

fn install(host: Host, scope: Scope) -> Result<(), CliError> {
    let installer = installer(host, Some(scope))?;
    let mut lines = Vec::from_iter(installer.install(scope)?.iter().map(describe));
    let is_in_repository = disk::git_top_level(&installer.project).is_some();
    let reach = match (host, scope) {
        (_, Scope::User) => "It runs in every project, and does nothing outside DevRites.",
        (Host::Claude, Scope::Shared) => {
            "Commit the file. Claude Code reads it only when started in this project's top folder; \
             `devrites-lsp hook install claude` covers subfolders too."
        }
        (Host::Codex, Scope::Shared) => {
            "Commit the file: Codex reads it in each worktree that has a .codex folder."
        }
        _ if is_in_repository => "It runs in every folder and worktree of this repository.",
        _ => "Outside a Git repository, it runs only when the host is started in that folder.",
    };
    let next_step = match host {
        Host::Claude => "Start Claude Code anew, so that it reads the hook.",
        Host::Codex => {
            "Codex skips the hook until you trust it: start Codex in this project, trust the \
             project, and then trust the hook with /hooks."
        }
    };
    let caveat =
        "Keep devrites-lsp on PATH. Where the program is not found, the hook does nothing.";
    lines.extend([reach, next_step, caveat].map(String::from));
    output::print(&(lines.join("\n") + "\n"))
}

fn uninstall(host: Host, scope: Option<Scope>) -> Result<(), CliError> {
    let changes = installer(host, scope)?.uninstall(scope)?;
    if changes.is_empty() {
        let place = match scope {
            Some(Scope::User) => "your own",
            _ => "this project's",
        };
        let name = host.name();
        return output::print(&format!("The hook is not in {place} settings of {name}.\n"));
    }
    for change in &changes {
        output::print(&(describe(change) + "\n"))?;
    }
    Ok(())
}

fn installer(host: Host, scope: Option<Scope>) -> Result<Installer, CliError> {
    let mut project = disk::working_directory()?;
    if scope != Some(Scope::User) {
        project = layout::project_of(&disk::default_root(&project)?).into();
    }
    Ok(Installer {
        host,
        project,
        program: None,
    })
}

fn describe(change: &Change) -> String {
    match change {
        Change::Added { file, command } => {
            let command = escape_controls(command);
            format!("Added the hook to {}. It runs: {command}", shown(file))
        }
        Change::Updated { file, command } => {
            let command = escape_controls(command);
            format!("Updated the hook in {}. It runs: {command}", shown(file))
        }
        Change::AlreadyThere(file) => format!("The hook is already in {}.", shown(file)),
        Change::AddedForWorktrees(file) => format!(
            "Added an entry for linked worktrees to {}. It does nothing in other projects, and \
             `devrites-lsp hook uninstall codex --user` removes it.",
            shown(file)
        ),
        Change::Excluded(list) => {
            format!(
                "That file is personal, so {} now hides it from Git.",
                shown(list)
            )
        }
        Change::Removed(file) => format!("Removed the hook from {}.", shown(file)),
    }
}

fn shown(path: &Path) -> String {
    escape_controls(&path.to_string_lossy()).into()
}
