//! All that the server knows. It is synchronous: no task, lock, client, disk or clock is in here.
//!
//! Only [`State::apply`] and [`State::flush`] change anything. The first records what happened, and
//! the second works out what follows, so that a burst of events costs one check.

mod announce;
mod apply;
mod check;
mod diagnostics;
mod dispatch;
mod documents;
mod event;
mod flush;
mod invalidate;
mod overlay;
mod owner;
mod pauses;
mod queue;
mod results;
mod roots;
mod served_roots;
mod status;
mod sync;
mod watches;

pub use documents::OpenDocument;
pub use event::{Effect, Event, Need, Ticket, WrittenFile};
pub use owner::State;

#[cfg(test)]
mod tests;
