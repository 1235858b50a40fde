//! Each rule, where it fires and where it must not. One file holds one family.

mod afk;
mod conflicts;
mod current;
mod cursor;
mod damaged_questions;
mod drift;
mod fences;
mod files;
mod gate;
mod ids;
mod lanes;
mod leftovers;
mod lineages;
mod newer_engines;
mod pages;
mod questions;
mod registers;
mod releases;
mod requirements;
mod sequence;
mod shared;
mod table;
mod tuning;
mod typing;
mod unread;
mod verdicts;

use crate::support::Project;

/// Changes that put the base workspace in `phase`.
fn in_phase(phase: &str) -> String {
    format!("//- state.md edit\n- | phase | build |\n+ | phase | {phase} |\n")
}

/// The base project with one more row in its cursor.
fn with_row(key: &str, value: &str) -> Project {
    Project::new(&format!(
        "//- state.md edit\n  | schema | 4 |\n+ | {key} | {value} |"
    ))
}

/// What [`Project::faults`] gives for a sound project.
const NONE: [&str; 0] = [];
