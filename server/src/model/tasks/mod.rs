//! `tasks.md`: slices and what they depend on.

mod built;
mod check;
pub mod contract;
mod cycles;
mod dependencies;
mod graph;
mod headers;
mod outline;
mod scan;
mod syntax;

pub use built::{
    SliceSet, SliceTicks, blocking_slices, checkpointed_slices, named_slices,
    slice_number_at_start, unticked_slices,
};
pub use check::Tasks;
pub use cycles::{Edge, find_cycles};
pub use outline::{SliceOutline, slice_outlines};
pub use scan::Dialect;
pub use syntax::{DEPENDENCY_KEYS, all_allowed_paths};
