//! The hook for Claude Code and Codex: an event of the host goes in, and a reply or nothing comes
//! out.
//!
//! Follow one edit. Before it, `event` reads the call, `replay` works out the text that would
//! result, and `compare` runs the guards on that. If none is broken, `memory` keeps a `snapshot` of
//! the files that the edit names. After the edit, `compare` checks the workspace as it is and as it
//! was, and `reply` words the difference.
//!
//! A shell command cannot be replayed, so `shell` looks at the folders that `named` picks, before
//! and after it. `others` takes out what is no edit of the agent's. `session` serves the start and
//! the stop of a conversation, `conversation` notes whose turn it is, `changed_answers` adds what
//! a person has overturned, and `install` edits the settings.

mod changed_answers;
mod compare;
mod conversation;
mod difference;
mod event;
mod handle;
pub mod install;
mod memory;
mod named;
mod others;
mod patch;
mod replay;
mod reply;
mod session;
mod shell;
mod snapshot;

pub use handle::handle;
