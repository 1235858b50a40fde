//! What an editor asks about a workspace, answered in byte offsets.

pub mod actions;
pub mod completion;
pub mod entries;
pub mod hover;
pub mod lenses;
pub mod navigation;
pub mod outline;
pub mod ranges;
pub mod saving;
mod scope;
pub mod syntax;
pub mod target;

pub use scope::Scope;
