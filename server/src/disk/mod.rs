//! Everything that touches the file system.

pub mod clock;
mod discover;
mod external_inputs;
mod load;
mod lock;
mod project;
mod read;
mod relatives;
mod staged;
mod transaction;
mod watch;

pub use discover::{
    DiscoveryError, Target, default_root, git_top_level, real_root, root_at_or_above, working_directory,
};
pub use external_inputs::read_external_inputs;
pub use load::{load_shared, load_workspace, workspace_folders};
pub use read::{read_named, read_text};
pub use relatives::Relatives;
pub use transaction::{Committed, Transaction, WriteError};
pub use watch::{Change, Watcher};
