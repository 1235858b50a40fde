//! The line scanner. It reads Markdown as the DevRites engine does, line by line, and not as CommonMark.
//!
//! Everything it returns is a slice of the scanned text, so a caller can always tell where it lies.

mod conflict;
mod fence;
mod field;
mod heading;
mod inline;
mod lines;
mod row;
mod stub;

pub use conflict::conflict_markers;
pub use fence::{FenceProblem, StrayFence, stray_fences};
pub use field::{Field, list_item, unticked, unwrap_markup};
pub use heading::{Heading, section_title};
pub use inline::{Examples, link_targets};
pub use lines::{Line, indent, lines, unfenced};
pub use row::Row;
pub use stub::{is_stub, is_stub_to_engine};
