//! What a hover says: about a target, its definition; about a key, what it means.

mod keys;
mod targets;
mod text;

pub use text::HoverText;

use super::Scope;
use crate::text::Span;

/// The hover at `offset`, and the span that it is about.
pub fn at(scope: Scope, offset: usize) -> Option<(HoverText, Span)> {
    targets::at(scope, offset).or_else(|| keys::at(scope, offset))
}
