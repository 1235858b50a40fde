//! Noticing changes: by the system's events, or by comparing fingerprints.

pub mod fingerprint;
pub mod head;
pub mod inbox;
mod merge;
mod watcher;

pub use watcher::{Change, Watcher, wait_for_renames};
