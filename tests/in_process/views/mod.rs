//! What `status`, `inbox`, `show` and `log` print, and what they say to run next.

mod agreement;
mod changed_answers;
mod context;
mod copies;
mod inbox;
mod layouts;
mod log;
mod next;
mod plan;
mod records;
mod review;
// The printed commands are quoted for a Unix shell.
#[cfg(unix)]
mod screens;
mod show;
mod status;
mod stops;
mod trace;
mod whole_run;
mod worktrees;
