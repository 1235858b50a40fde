//! What stands between stdio and tower-lsp.
//!
//! Left alone, tower-lsp exits on one malformed message, hangs after a handler panics, leaves
//! unknown `$/` requests unanswered, and outlives `exit` and its editor.

mod decode;
mod framing;
mod main_loop;
mod output;

pub use framing::GRACE_PERIOD;
pub use main_loop::run;
