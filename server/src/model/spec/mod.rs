//! A spec: its acceptance criteria, and its Requirement blocks with their deltas.

mod block;
mod criteria;
mod headings;
mod parse;
mod placement;
mod requirements;
mod unread_criteria;

pub use block::{Block, Change, Delta, Requirement};
pub use criteria::{criterion_substrings, criterion_tokens};
pub use parse::Spec;
pub use placement::PlacedCriteria;
