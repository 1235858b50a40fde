//! The canonical edits. Two texts, requests and a time go in; two texts or an error come out.

mod checked_edits;
mod error;
mod multiline_answer;
mod questions;
mod request;
mod resolver;
mod state;
mod superseding;
mod validator;

pub use error::ResolveError;
pub use request::{Context, Request, Step, Texts};
pub use resolver::{Resolution, check_can_close, clear_pauses, resolve};
pub use superseding::{append_block, superseding_draft};
