//! Numbered ids such as `AC-001`, with their ranges and shorthand.

mod family;
mod id;
mod named;
mod scan;

pub use family::Family;
pub use id::{Id, is_word_byte};
pub use named::NamedIds;
pub use scan::{Mention, scan, scan_tests};
