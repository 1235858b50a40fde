//! The hook, given the events that the hosts send. `tests/agents` runs it in the real hosts.

mod agent;
mod findings;
mod guards;
mod honest_run;
mod install;
mod mishaps;
mod other_writers;
mod patches;
mod sessions;

pub use agent::Agent;
