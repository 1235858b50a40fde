//! The rules that predict the engine's gate. They read as the engine does, quirks included.
//!
//! The engine stops at the first missing file. These rules skip only what needs that file, so that
//! one run shows everything that can be known.

pub(super) mod acceptance;
pub(super) mod artifacts;
pub(super) mod budgets;
pub(super) mod dispatch;
pub(super) mod drivers;
pub(super) mod dry_runs;
pub(super) mod ledger;
pub(super) mod predecessors;
pub(super) mod readiness;
pub(super) mod release;
pub(super) mod runs;
pub(super) mod seal;
pub(super) mod slice_contracts;
pub(super) mod task_graph;
pub(super) mod workflow;
