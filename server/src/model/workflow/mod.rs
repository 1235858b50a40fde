//! Work that changes only workflow files, and so has behaviours in the place of slices.

mod admission;
mod rows;

pub use admission::Admission;
pub use rows::{BehaviorRow, behavior_rows};
