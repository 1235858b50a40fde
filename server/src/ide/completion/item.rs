//! What completion offers.

use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Key,
    Value,
    Id,
    /// Its text has the tab stops `$0` to `$9`, and no other `$`.
    Template,
}

#[derive(Debug)]
pub struct Item {
    pub label: String,
    pub kind: ItemKind,
    pub detail: Option<String>,
    pub text: String,
    /// What `text` replaces.
    pub span: Span,
}
