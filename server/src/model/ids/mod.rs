//! Numbered ids such as `AC-001`, with their ranges and shorthand.

mod family;
mod id;
mod scan;
mod sets;

pub use family::Family;
pub use id::{Id, is_word_byte};
pub use scan::{Mention, expand, scan, scan_tests};
pub use sets::{IdSet, NamedIds};
