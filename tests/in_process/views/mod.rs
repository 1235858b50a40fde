//! What `status`, `inbox`, `show` and `log` print, and what they say to run next.

mod inbox;
mod log;
mod next;
mod show;
mod status;
