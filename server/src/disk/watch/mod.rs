//! Watching folders for changes.

mod merge;
mod watcher;

pub use watcher::{Change, Watcher, wait_for_renames};
