//! The programs that can be set up.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Claude,
    Codex,
    Neovim,
    Helix,
    VsCode,
    Bash,
    Zsh,
    Fish,
}

impl Part {
    pub const ALL: [Self; 8] = [
        Self::Claude,
        Self::Codex,
        Self::Neovim,
        Self::Helix,
        Self::VsCode,
        Self::Bash,
        Self::Zsh,
        Self::Fish,
    ];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Neovim => "Neovim",
            Self::Helix => "Helix",
            Self::VsCode => "VS Code",
            Self::Bash => "bash",
            Self::Zsh => "zsh",
            Self::Fish => "fish",
        }
    }

    /// The names under which it may be on PATH.
    pub(super) const fn programs(self) -> &'static [&'static str] {
        match self {
            Self::Claude => &["claude"],
            Self::Codex => &["codex"],
            Self::Neovim => &["nvim"],
            Self::Helix => &["hx", "helix"],
            Self::VsCode => &["code", "code-insiders", "codium", "code-server"],
            Self::Bash => &["bash"],
            Self::Zsh => &["zsh"],
            Self::Fish => &["fish"],
        }
    }

    /// What the user does once it has been set up.
    pub const fn next_step(self) -> &'static str {
        match self {
            Self::Codex => "Start it anew, trust the project, and trust the hook with /hooks.",
            Self::Bash | Self::Zsh | Self::Fish => "Open a new shell.",
            _ => "Start it anew.",
        }
    }
}
