//! What each file under `.devrites/` says. Reading never fails: a model holds what could be read.
//!
//! Models borrow slices of their file's text instead of copying it.

pub mod afk;
pub mod artifact;
mod batch;
pub mod config;
mod cursor_field;
pub mod cursor_key;
pub mod ids;
mod near_miss;
mod pause;
mod phase;
pub mod questions;
mod state;

pub use batch::BatchLine;
pub use cursor_field::CursorField;
pub use cursor_key::Key;
pub use near_miss::NearMiss;
pub use pause::Pause;
pub use phase::{Phase, SECTIONS};
pub use state::{Schema, State, is_digits};
