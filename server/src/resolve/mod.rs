//! The canonical edits. Two texts, requests and a time go in; two texts or an error come out.

mod edits;
mod error;
mod kept_lines;
mod preserve;
mod questions;
mod request;
mod resolver;
mod state;
mod superseding;
mod typed;
mod validator;

pub use error::ResolveError;
pub use request::{Context, Request, Step, Texts};
pub use resolver::{Resolution, clear_pauses, resolve};
pub use superseding::{append_block, superseding_draft};
pub use typed::differs_only_in_typed_answer;
