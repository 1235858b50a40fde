//! `tasks.md`: slices and what they depend on.

mod built;
mod check;
pub mod contract;
mod cycles;
mod dependencies;
mod graph;
mod headers;
mod scan;
mod syntax;

pub use built::{
    SliceSet, SliceTicks, blocking_slices, checkpointed_slices, slice_number_at_start,
    unticked_slices,
};
pub use check::Tasks;
pub use scan::Dialect;
pub use syntax::{DEPENDENCY_KEYS, all_allowed_paths};
