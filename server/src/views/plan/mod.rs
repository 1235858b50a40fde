//! How far the build has come, and what proves each criterion: the facts, and the forms in which
//! they are shown.

mod lanes;
pub mod markup;
mod slices;
pub mod text;
mod trace;

pub use slices::{Plan, PlannedSlice, Reference, SliceState};
pub use trace::{Criterion, Proof, ProofCounts, Trace};
