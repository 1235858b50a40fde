//! The inbox of all the worktrees that a command covers: read once, or followed as it changes.

mod follow;
mod gather;
mod workspace;

pub use follow::Follower;
pub use gather::{Inbox, counts, read};
pub use workspace::{item_about, items_of};
