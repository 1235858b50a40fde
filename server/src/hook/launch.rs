//! The hosts, and the shell command by which they start the hook.

use std::path::Path;

use crate::disk::settings;
use crate::workspace::layout;

/// Teammates share the settings file. One of them may lack the program, or have a version from
/// before the hook, whose exit status 2 would block every call. `exit 0` is known to every shell.
pub(super) const PLAIN_COMMAND: &str = "devrites-lsp hook || exit 0";

/// A program in which an agent runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    Claude,
    Codex,
}

impl Host {
    /// The settings file, from the project's top.
    pub const fn settings_file(self) -> &'static str {
        match self {
            Self::Claude => ".claude/settings.json",
            Self::Codex => ".codex/hooks.json",
        }
    }

    /// Each event that the hook serves, and the tools for which it does.
    pub(super) fn events(self) -> Vec<(&'static str, Option<&'static str>)> {
        let tools = match self {
            Self::Claude => "Write|Edit|Bash",
            Self::Codex => "apply_patch|Bash",
        };
        let mut events = vec![
            ("SessionStart", None),
            ("PreToolUse", Some(tools)),
            ("PostToolUse", Some(tools)),
        ];
        // Codex sends `PostToolUse` after a failure too.
        if self == Self::Claude {
            events.push(("PostToolUseFailure", Some(tools)));
        }
        events.push(("Stop", None));
        events
    }
}

/// The command to install in `project`.
///
/// From npm, what is on PATH is a Node.js launcher, which takes far longer to start than the hook
/// takes to run. Then the command tries the binary itself first, and PATH where that is absent.
pub fn hook_command(host: Host, project: &Path) -> String {
    let is_from_npm = std::env::var_os("DEVRITES_LSP_LAUNCHER").is_some_and(|name| name == "npm");
    if is_from_npm && let Some(program) = own_program_as_word(host, project) {
        format!("{program} hook || {PLAIN_COMMAND}")
    } else {
        PLAIN_COMMAND.into()
    }
}

/// This program's path for a shell, from a folder that teammates have too if it lies in one.
fn own_program_as_word(host: Host, project: &Path) -> Option<String> {
    let program = settings::own_program()?;
    let (start, path) = if program.starts_with(project) {
        let start = match host {
            Host::Claude => "\"$CLAUDE_PROJECT_DIR\"/",
            Host::Codex => "./",
        };
        (start, layout::relative(&program, project))
    } else if let Some(home) = settings::home_folder().filter(|home| program.starts_with(home)) {
        ("\"$HOME\"/", layout::relative(&program, &home))
    } else {
        (
            "",
            program.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"),
        )
    };
    Some(format!("{start}{}", shlex::try_quote(&path).ok()?))
}

/// Whether `command` is one that we install, or the bare one that a user may have written.
pub(super) fn is_ours(command: &str) -> bool {
    let command = command.trim();
    match command.strip_suffix(PLAIN_COMMAND) {
        Some(first_try) => first_try.is_empty() || first_try.ends_with(" hook || "),
        None => command == "devrites-lsp hook",
    }
}
