//! What the tests share: projects written as one string, and ways to run the program on them.

pub mod client;
mod examples;
mod findings;
mod fixture;
mod program;
mod project;

pub use findings::{Finding, check, check_with};
#[cfg(unix)]
pub use program::BINARY;
pub use program::{NOW, Outcome};
pub use project::{Project, files_under};
