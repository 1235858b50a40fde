//! The rules: a workspace goes in and findings come out.
//!
//! `catalog` lists the codes, `checks` lists the functions that report them, `silencing` keeps one
//! finding for one cause, and `policy` decides what is shown. Most other files hold one family of
//! checks.

pub mod advice;
mod afk;
mod batch;
pub mod catalog;
mod checks;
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
mod policy;
mod questions;
mod requirements;
mod root_files;
mod sequence;
mod silencing;
mod slices;
#[cfg(test)]
mod tests;
mod traceability;
mod verdicts;

pub use catalog::{Rule, Severity};
pub use checks::{check_counter_under_afk, check_drift, check_shared, check_workspace};
pub use files::stale_buffer;
pub use finding::{Finding, Subject};
pub use levels::level_names;
pub use policy::{Policy, Report};
pub use questions::is_unpaused;
