//! All that the server knows. It has no task, lock or client, and only [`State::apply`] and
//! [`State::flush`] change it. The first records what happened, and the second works out what
//! follows, so that a burst of events costs one check.
//!
//! A workspace is read in two ways. One that has an open file is read on the spot (`reading`), and
//! checked with its buffers (`check`). Every workspace is also read by the background thread
//! (`background`), which gives its status, and the diagnostics of one that is closed.

mod announce;
mod apply;
mod background;
mod check;
mod diagnostics;
mod dirty;
mod documents;
mod event;
mod flush;
mod invalidate;
mod overlay;
mod owner;
mod reading;
mod roots;
mod served_roots;
mod status;
mod sync;
mod unsaved_edits;
mod watches;

pub use documents::OpenDocument;
pub use event::{Effect, Event, Need, Ticket, WrittenFile};
pub use owner::State;
pub use watches::{WatchChange, WatchRequest};

#[cfg(test)]
mod tests;
