//! The hosts: what each sends, and which settings it reads.

use std::path::{Path, PathBuf};

use crate::disk::{self, settings};

/// A program in which an agent runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    Claude,
    Codex,
}

/// Whom an entry serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// This user, in every folder and worktree of this repository.
    Personal,
    /// Whoever checks the project out.
    Shared,
    /// This user, in every project.
    User,
}

const COMMON_EVENTS: [&str; 8] = [
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PermissionRequest",
    "PostToolUse",
    "SubagentStop",
    "Stop",
    "SessionEnd",
];

/// Claude Code's personal settings, from the top of the main checkout.
pub(super) const CLAUDE_PERSONAL: &str = ".claude/settings.local.json";
pub(super) const CLAUDE_SHARED: &str = ".claude/settings.json";
pub(super) const CODEX_FOLDER: &str = ".codex";
pub(super) const CODEX_HOOKS: &str = ".codex/hooks.json";

impl Host {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
        }
    }

    /// The events that the hook asks for, of every tool: any call may end a prompt.
    pub(super) fn events(self) -> Vec<&'static str> {
        let mut events = Vec::from(COMMON_EVENTS);
        match self {
            Self::Claude => events.extend(["PostToolUseFailure", "Notification"]),
            Self::Codex => events.push("Interrupt"),
        }
        events
    }

    /// The settings file for `scope`. None for the user's own, if there is no home folder.
    pub(super) fn settings_file(self, scope: Scope, project: &Path) -> Option<PathBuf> {
        let file = match (self, scope) {
            (Self::Claude, Scope::User) => settings::claude_folder()?.join("settings.json"),
            (Self::Codex, Scope::User) => settings::codex_folder()?.join("hooks.json"),
            // It reads this file only if it is started in that very folder.
            (Self::Claude, Scope::Shared) => project.join(CLAUDE_SHARED),
            (Self::Claude, Scope::Personal) => match disk::git_top_level(project) {
                Some(top) => disk::in_main_checkout(top).join(CLAUDE_PERSONAL),
                None => project.join(CLAUDE_PERSONAL),
            },
            // It has no personal file, and never reads that of a linked worktree.
            (Self::Codex, _) => disk::in_main_checkout(project).join(CODEX_HOOKS),
        };
        Some(file)
    }
}
