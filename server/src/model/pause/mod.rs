//! Pauses: the places in `state.md` that name a question, and how far each entry reaches.

mod extent;
mod find;
mod line_kinds;
mod parts;

pub use find::Pause;
pub(super) use find::find_pauses;
pub use line_kinds::pause_key;
pub use parts::{appended_text, joined_lines};
