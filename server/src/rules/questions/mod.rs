//! The questions of `questions.md`: which are open, and whether each is well formed.
//!
//! A long file holds hundreds of closed, valid questions, and is checked on every keystroke. So
//! each function first rules out the valid case, and builds text only for a finding.

mod check;
mod fields;
mod message;
mod open;
mod structure;

pub(super) use check::check;
pub use open::is_unpaused;
