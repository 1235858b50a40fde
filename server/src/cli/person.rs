//! Whether a person has started the command, and whether they can be asked.

use crate::disk::process;

/// What the hosts of coding agents set for the commands that they run, some of them on a
/// pseudo-terminal. `CODEX_HOME` and the like are absent, since people set those in their own shells.
const AGENT_VARIABLES: [&str; 11] = [
    "AI_AGENT",
    "CLAUDECODE",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLINE_ACTIVE",
    "CODEX_CI",
    "CODEX_SANDBOX",
    "CODEX_SANDBOX_NETWORK_DISABLED",
    "CODEX_THREAD_ID",
    "CURSOR_AGENT",
    "GEMINI_CLI",
    "OPENCODE",
];

pub fn is_person_at_terminal() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    process::is_terminal(std::io::stdin()) && !AGENT_VARIABLES.into_iter().any(is_set)
}

/// Whether a prompt can be shown. It is drawn on stderr, so it works in `resolve ... | tee log`.
pub fn can_prompt() -> bool {
    process::is_terminal(std::io::stdin()) && process::is_terminal(std::io::stderr())
}

/// Whether there is someone to ask, who sees all that we print.
pub fn is_interactive() -> bool {
    can_prompt() && process::is_terminal(std::io::stdout())
}
