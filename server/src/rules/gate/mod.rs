//! The rules that predict the engine's gate. They read as the engine does, quirks included.
//!
//! The engine stops at the first missing file. These rules skip only what needs that file, so that
//! one run shows everything that can be known.

pub(super) mod acceptance;
pub(super) mod artifacts;
pub(super) mod budgets;
pub(super) mod drivers;
pub(super) mod ledger;
pub(super) mod predecessors;
pub(super) mod readiness;
pub(super) mod release;
pub(super) mod runs;
pub(super) mod seal;
pub(super) mod slices;
pub(super) mod workflow;
