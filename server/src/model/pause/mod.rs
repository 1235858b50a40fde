//! Pauses: the places in `state.md` that name a question, and how far each entry reaches.

mod extent;
mod find;
mod line_kinds;
mod loose;

pub use find::Pause;
pub(super) use find::find_pauses;
pub use line_kinds::{is_log_entry, pause_key};
