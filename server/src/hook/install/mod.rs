//! Putting the hook into a host's settings, and taking it out.
//!
//! `host` knows which file a host reads from where, `command` what the entry runs, and `settings`
//! edits a file's text.

mod command;
mod host;
mod installer;
pub mod settings;

pub use host::{Host, Scope};
pub use installer::{Change, InstallError, Installer, is_unserved_worktree};
