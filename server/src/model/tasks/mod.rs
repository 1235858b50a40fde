//! `tasks.md`: slices and what they depend on.

mod check;
mod cycles;
mod dependencies;
mod graph;
mod headers;
mod scan;
mod syntax;

pub use check::Tasks;
pub use syntax::DEPENDENCY_KEYS;
