//! `touched-files.md`: the project files that a seal covers.

mod parse;
mod path;
mod row;
mod table;

pub use parse::Manifest;
pub use row::ManifestRow;
