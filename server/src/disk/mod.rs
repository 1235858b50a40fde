//! Everything that touches the file system.

pub mod cache;
pub mod clock;
mod deadline;
mod discover;
mod editor;
mod external_inputs;
pub mod fingerprint;
mod inbox_watcher;
mod inherited;
mod inputs;
mod journal;
mod load;
mod lock;
mod parents;
mod probe;
mod read;
mod relatives;
mod rewrite;
pub mod settings;
mod settle;
mod sharing;
mod sources;
mod spelling;
mod staged;
mod transaction;
mod transcripts;
mod tree;
mod watch;
mod worktrees;
mod write_error;
mod writers;

pub use deadline::Deadline;
pub use discover::{
    DiscoveryError, Target, change_directory, default_root, git_top_level, has_root_variable,
    real_root, root_at_or_above, working_directory,
};
pub use editor::edit_text;
pub use external_inputs::read_external_inputs;
pub use inbox_watcher::InboxWatcher;
pub use journal::{add_history, read_journal, retired_ids};
pub use load::{
    load_cursor_files, load_root_files, load_shared, load_workspace, workspace_folders,
};
pub use parents::Parents;
pub use probe::{link_target, modification_time};
pub use read::{read_limited, read_named, read_text};
pub use relatives::Relatives;
pub use rewrite::{FileChange, rewrite_files};
pub use settle::read_settled_texts;
pub use spelling::respelt;
pub use transaction::{Committed, Plan, Transaction};
pub use watch::{Change, Watcher, wait_for_renames};
pub use worktrees::{UnreadableRoot, Worktrees};
pub use write_error::WriteError;
