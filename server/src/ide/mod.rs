//! What an editor asks about a workspace, answered in byte offsets.

pub mod actions;
pub mod completion;
pub mod entries;
pub mod hover;
pub mod lenses;
mod merge;
pub mod navigation;
pub mod outline;
pub mod ranges;
mod scope;
pub mod syntax;
pub mod target;
pub mod unsaved;

pub use scope::Scope;
