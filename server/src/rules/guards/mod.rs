//! The guards: rules about a change that an agent makes, and not about a text. Only the hook runs
//! them.
//!
//! A guard's finding has the text from before the change as its related place.

mod check;
mod copies;
mod counters;
mod questions;
mod revision;

pub use check::check;
pub use revision::{Revision, Tool};
