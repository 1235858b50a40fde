//! Rules, edits and views, tested without starting a process. A test that needs one, for the
//! protocol, the hook, a terminal or a pipe, belongs in `tests/integration`.

mod editing;
mod fixes;
mod ide;
mod realistic;
mod resolve;
mod rules;
mod running;
mod snapshots;
#[path = "../support/mod.rs"]
mod support;
mod views;
