//! The line scanner. It reads Markdown as the DevRites engine does, line by line, and not as
//! CommonMark.
//!
//! A `Scan` holds what one text is made of, and a `Mask` says which of its lines a reader passes
//! over. Everything it returns is a slice of the scanned text, so a caller can always tell where it lies.

mod conflict;
mod diff;
mod inline;
mod line_kinds;
mod lines;
mod link;
mod scan;
mod stray_fence;
mod table;
mod wording;

pub use conflict::conflict_markers;
pub use diff::{Hunk, diff_lines};
pub use inline::{MARKUP_CHARS, outside_code, strip_backticks, unwrap_markup};
pub use line_kinds::{
    Field, Heading, MAX_HEADING_INDENT, checkbox, is_lead_in, key_and_value, list_item,
    section_title, strip_list_marker, trim_value,
};
pub use lines::{Line, indent, lines, unfenced};
#[cfg(test)]
pub use lines::{WORK, Work};
pub use link::link_targets;
pub use scan::{Mask, Scan, is_stub, is_stub_to_engine};
pub use stray_fence::{FenceProblem, StrayFence, stray_fences};
pub use table::{Border, Gap, Row, Table, TableOptions, TableRow};
pub use wording::lost_wording;
