//! The rules: a workspace goes in and findings come out.
//!
//! `catalog` lists the codes, `checks` lists the functions that report them, and `policy` decides
//! what is shown. Most other files hold one family of checks.

mod active;
mod afk;
mod batch;
pub mod catalog;
mod checks;
mod config;
mod conflicts;
mod context;
mod cursor;
mod drift;
mod fences;
mod files;
mod finding;
mod gate;
pub mod guards;
mod history;
mod ids;
mod leftovers;
mod levels;
mod links;
mod next_action;
mod policy;
mod questions;
mod requirements;
mod returns;
mod sequence;
mod severity;
mod slices;
mod suggestions;
mod traceability;
mod unread;
mod verdicts;

pub use catalog::Rule;
pub use checks::{check_drift, check_shared, check_workspace};
pub use files::stale_buffer;
pub use finding::Finding;
pub use levels::level_names;
pub use policy::{Policy, Report};
pub use questions::is_unpaused;
pub use severity::Severity;
