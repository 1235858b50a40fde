//! The shared support, and ways to run the real program on a project.

pub mod client;
mod program;
#[path = "../../support/mod.rs"]
mod shared;

#[cfg(unix)]
pub use program::BINARY;
pub use shared::*;
