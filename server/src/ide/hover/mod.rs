//! What a hover says: about a target, its definition; about a key, what it means.

mod keys;
mod links;
mod targets;
mod text;

pub use text::HoverText;

use super::Scope;
use crate::text::Span;

/// The hover at `offset`, and the span that it is about.
pub fn at(scope: Scope, offset: usize) -> Option<(HoverText, Span)> {
    let Some((mut hover, span)) = targets::at(scope, offset) else {
        return keys::at(scope, offset);
    };
    if let Some(workspace) = scope.workspace {
        hover.links = links::in_quotes(&hover, workspace, span.slice(scope.document.text()));
    }
    Some((hover, span))
}
