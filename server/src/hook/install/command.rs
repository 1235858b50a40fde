//! The shell command by which a host starts the hook.

use std::path::{Path, PathBuf};

use super::host::{Host, Scope};
use crate::disk::{process, settings};
use crate::workspace::layout;

const PROGRAM: &str = "devrites-lsp";
const SUBCOMMAND: &str = "hook";
const WORKTREES_FLAG: &str = "--for-worktrees";
/// Programs that only start the one that follows them.
const LAUNCHERS: [&str; 13] = [
    "env", "exec", "command", "npx", "bunx", "npm", "pnpm", "yarn", "dlx", "uvx", "uv", "pipx",
    "run",
];

/// What one of our entries runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct HookCommand {
    /// How to start the program before looking on PATH, as shell words.
    pub first_try: Option<String>,
    /// Whether it serves only the worktrees in which Codex reads no project's hooks.
    pub is_for_worktrees: bool,
}

impl HookCommand {
    /// From npm, what is on PATH is a Node.js launcher, which takes far longer to start than the
    /// hook takes to run. Then the command tries the binary itself first, if no other `program`
    /// is given.
    pub fn new(host: Host, scope: Scope, project: &Path, mut program: Option<PathBuf>) -> Self {
        if process::variable("DEVRITES_LSP_LAUNCHER").is_some_and(|name| name == "npm") {
            program = program.or_else(settings::own_program);
        }
        Self {
            first_try: program.and_then(|it| program_as_word(&it, host, scope, project)),
            is_for_worktrees: false,
        }
    }

    /// None unless `text` starts the hook and does nothing else, however it was written.
    pub fn parse(text: &str) -> Option<Self> {
        if let Some([shell, flag, script]) = shlex::split(text).as_deref()
            && matches!(program_name(shell), "sh" | "bash")
            && flag.starts_with('-')
        {
            return Self::parse(script);
        }
        let mut command = None;
        for step in text.split("||").flat_map(|part| part.split(';')) {
            if matches!(step.trim(), "exit 0" | "true" | ":" | "") {
                continue;
            }
            let parsed = Self::parse_step(step.trim())?;
            command.get_or_insert(parsed);
        }
        command
    }

    fn parse_step(step: &str) -> Option<Self> {
        let (start, rest) = step.rsplit_once(&format!(" {SUBCOMMAND}"))?;
        let mut words = rest.split_whitespace();
        if !words.all(|word| word == WORKTREES_FLAG || word.contains('>') || word == "/dev/null") {
            return None;
        }
        // A path of Windows is no string of escapes.
        let words = shlex::split(&start.replace('\\', "/"))?;
        let (program, before) = words.split_last()?;
        let only_launches = |word: &String| {
            word.contains('=') || word.starts_with('-') || LAUNCHERS.contains(&program_name(word))
        };
        if program_name(program) != PROGRAM || !before.iter().all(only_launches) {
            return None;
        }
        let is_plain = before.is_empty() && program == PROGRAM;
        Some(Self {
            first_try: (!is_plain).then(|| start.trim().into()),
            is_for_worktrees: rest.contains(WORKTREES_FLAG),
        })
    }

    /// Teammates may share the settings. One of them may lack the program, or have a version whose
    /// exit status 2 would block every call. So it ends in `exit 0`.
    pub fn text(&self) -> String {
        let mut arguments = SUBCOMMAND.to_owned();
        if self.is_for_worktrees {
            arguments += &format!(" {WORKTREES_FLAG}");
        }
        let from_path = format!("{PROGRAM} {arguments} || exit 0");
        match &self.first_try {
            Some(program) => format!("{program} {arguments} || {from_path}"),
            None => from_path,
        }
    }
}

/// `word` without its folder, its extension, or the version that a launcher takes.
fn program_name(word: &str) -> &str {
    let name = word.rsplit('/').next().unwrap_or(word);
    name.split(['.', '@']).next().unwrap_or(name)
}

/// A program's path for a shell. A shared entry starts from a folder that teammates have too. A
/// personal one must not start from the project, since the host may be started anywhere in it.
fn program_as_word(program: &Path, host: Host, scope: Scope, project: &Path) -> Option<String> {
    let (start, path) = if scope == Scope::Shared && program.starts_with(project) {
        let start = match host {
            Host::Claude => "\"$CLAUDE_PROJECT_DIR\"/",
            Host::Codex => "./",
        };
        (start, layout::relative(program, project))
    } else if let Some(home) = settings::home_folder().filter(|home| program.starts_with(home)) {
        ("\"$HOME\"/", layout::relative(program, &home))
    } else {
        let path = program.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
        ("", path)
    };
    Some(format!("{start}{}", shlex::try_quote(&path).ok()?))
}
