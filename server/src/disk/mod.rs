//! Everything that touches the file system.

pub mod clock;
mod discover;
mod load;
mod lock;
mod project;
mod read;
mod relatives;
mod staged;
mod surroundings;
mod transaction;
mod watch;

pub use discover::{
    DiscoveryError, Target, default_root, git_top_level, real_root, root_at_or_above, working_directory,
};
pub use load::{load_shared, load_workspace, workspace_folders};
pub use read::{read_named, read_text};
pub use relatives::Relatives;
pub use surroundings::surroundings;
pub use transaction::{Committed, Failure, Transaction};
pub use watch::{Change, Watcher};
