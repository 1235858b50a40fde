//! How far the build has come, and what proves each criterion: the facts, and the forms in which
//! they are shown.

mod activity;
mod lanes;
pub mod markup;
mod slices;
mod sources;
pub mod text;
mod trace;

pub use slices::{Plan, PlannedSlice, SliceState};
pub use sources::Reference;
pub use trace::{Criterion, Proof, ProofCounts, Trace};
