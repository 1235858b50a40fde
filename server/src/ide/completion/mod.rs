//! Completion. It goes by the text before the cursor, since a half-typed line seldom parses.

mod complete;
mod ids;
mod item;
mod prefix;
mod questions;
mod settings;
mod state;
mod tasks;
mod templates;

pub use complete::at;
pub use item::{Item, ItemKind};
