//! Completion. It goes by the text before the cursor, since a half-typed line seldom parses.

mod files;
mod ids;
mod item;

pub use files::at;
pub use item::{Item, ItemKind};
