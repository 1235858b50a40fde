//! The reports of `--check`, one file for each format.

mod concise;
mod full;
mod github;
mod json;
mod location;
mod print;
mod results;
mod sarif;

pub use print::print;
pub use results::CheckResults;
