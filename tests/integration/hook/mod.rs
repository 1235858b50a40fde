//! The hook, given the events that the hosts send. `tests/agents` runs it in the real hosts.

mod advice;
mod agent;
mod changed_answers;
mod findings;
mod guards;
mod honest_run;
mod install;
mod limits;
mod mishaps;
mod other_writers;
mod patches;
mod sessions;
mod turns;

pub use agent::{Agent, cache_folder};
