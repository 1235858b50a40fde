//! Everything that touches the file system. `read`, `write` and `watch` deal with a project, and
//! `cache`, `draft`, `editor`, `machine` and `settings` with the user's own files.

pub mod cache;
pub mod clock;
mod draft;
mod editor;
mod file;
pub mod host_process;
mod journal;
pub mod machine;
pub mod process;
mod read;
pub mod settings;
pub mod turns;
mod waiting;
mod watch;
mod write;

pub use draft::{Draft, Refusal, read_settings};
pub use editor::AnswerFile;
pub use file::{link_target, modification_time, read_limited, read_named, read_text};
pub use journal::{read_journal, retired_ids};
pub use read::activity::read_activity;
pub use read::discover::{
    DiscoveryError, Target, change_directory, default_root, git_top_level, has_root_variable,
    real_root, root_at_or_above, working_directory,
};
pub use read::external_inputs::read_external_inputs;
pub use read::load::{
    add_records, load_cursor_files, load_for_context, load_for_inbox, load_root_files, load_shared,
    load_workspace, workspace_folders,
};
pub use read::relatives::Relatives;
pub use read::release::read_release;
pub use read::repository::{checkout_time, in_main_checkout};
pub use read::spelling::respelt;
pub use read::worktrees::{UnreadableRoot, Worktrees};
pub use waiting::Deadline;
pub use watch::head::HeadMark;
pub use watch::inbox::{InboxChanges, InboxWatcher};
pub use watch::{Change, Watcher, fingerprint, wait_for_renames};
pub use write::error::WriteError;
pub use write::preparation::{add_history, load_with_texts};
pub use write::rewrite::{FileChange, rewrite_files};
pub use write::settle::read_settled_texts;
pub use write::transaction::{Committed, JournalLock, Plan, Transaction};
