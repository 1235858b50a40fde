//! What each file under `.devrites/` says. Reading never fails: a model holds what could be read.
//!
//! Models borrow slices of their file's text instead of copying it.

pub mod afk;
pub mod agent_command;
pub mod agreements;
pub mod artifact;
mod attribute;
pub mod budget;
pub mod config;
mod cursor_field;
pub mod cursor_key;
pub mod definition;
pub mod digest;
pub mod dispatch;
pub mod gates;
pub mod hidden;
pub mod ids;
pub mod journal;
pub mod lease;
pub mod leftovers;
pub mod manifest;
pub mod next_action;
pub mod notes;
mod parse_problem;
mod pause;
mod phase;
pub mod predecessors;
pub mod question_id;
pub mod questions;
pub mod records;
pub mod relative_path;
pub mod release;
pub mod spec;
mod state;
mod state_sections;
pub mod stops;
pub mod tasks;
pub mod time;
pub mod verdict;
pub mod workflow;

pub use cursor_field::CursorField;
pub use cursor_key::Key;
pub use ids::IdSet;
pub use parse_problem::{NearMiss, ParseProblem, Replacement};
pub use pause::{Pause, appended_text, joined_lines, pause_key};
pub use phase::{Phase, SECTIONS};
pub use questions::BatchLine;
pub use state::{Schema, State};
