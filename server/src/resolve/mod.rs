//! The canonical edits. Two texts, requests and a time go in; two texts or an error come out.

mod checked_edits;
mod error;
mod multiline_answer;
mod possible;
mod questions;
mod request;
mod resolver;
mod state;
mod superseding;
mod validator;

pub use error::ResolveError;
pub use possible::{can_clear_pause, can_close, can_supersede};
pub use request::{Context, ReplacedRecord, Request, Step, Texts};
pub use resolver::{Resolution, clear_pauses, resolve};
pub use superseding::{append_block, superseding_question};
