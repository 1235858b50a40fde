//! What both test targets share: projects written as one string, and what to expect of a run. Each
//! target adds its own `Project::run` and `Project::temporary_folder`.

#![allow(dead_code, unused_imports, reason = "each target uses only a part")]

mod examples;
mod findings;
mod fixture;
mod outcome;
pub mod pages;
mod project;
pub mod repository;

pub use devrites_lsp::invariants::NOW;
pub use findings::{Finding, check, check_with};
pub use outcome::Outcome;
pub use project::{Project, files_under};
