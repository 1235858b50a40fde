//! The line scanner. It reads Markdown as the DevRites engine does, line by line, and not as
//! CommonMark.
//!
//! Everything it returns is a slice of the scanned text, so a caller can always tell where it lies.

mod code_span;
mod conflict;
mod diff;
mod examples;
mod fence;
mod field;
mod heading;
mod lines;
mod link;
mod list;
mod list_fence;
mod markup;
mod row;
mod stray_fence;
mod stub;
mod wording;

pub use code_span::outside_code;
pub use conflict::conflict_markers;
pub use diff::{Hunk, diff_lines};
pub use examples::{Examples, prose_lines};
pub use field::{Field, key_and_value, trim_value};
pub use heading::{Heading, MAX_HEADING_INDENT, section_title};
pub use lines::{Line, indent, lines, unfenced};
pub use link::link_targets;
pub use list::{checkbox, list_item, strip_list_marker};
pub use markup::{MARKUP_CHARS, strip_backticks, unwrap_markup};
pub use row::Row;
pub use stray_fence::{FenceProblem, StrayFence, stray_fences};
pub use stub::{is_stub, is_stub_to_engine};
pub use wording::lost_wording;
