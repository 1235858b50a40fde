//! What `status`, `inbox`, `show` and `log` print, and what they say to run next.

mod agreement;
mod copies;
mod inbox;
mod layouts;
mod log;
mod next;
mod plan;
// The printed commands are quoted for a Unix shell.
#[cfg(unix)]
mod screens;
mod show;
mod status;
mod stops;
mod trace;
mod whole_run;
mod worktrees;
