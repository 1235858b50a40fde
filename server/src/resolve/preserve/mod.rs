//! The check before every write: that no line is lost which a resolve has no right to change.
//!
//! This is the net under the parsers, so it does not use them. It marks the few lines of the old
//! text that may change, by looking at little more than each line itself, and then finds all the
//! others in the new text, in order. When in doubt it protects a line: a needless refusal costs
//! less than a lost decision.

mod compare;
mod questions;
mod state;

pub(super) use questions::check_questions;
pub(super) use state::check_state;

#[cfg(test)]
mod tests;
