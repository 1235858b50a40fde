//! Byte spans, positions and edits. Nothing here knows Markdown or DevRites.

mod compare;
mod display;
mod edit;
mod line_index;
mod normalize;
mod search;
mod span;

pub use compare::same_content;
pub use display::{
    counted, escape_controls, excerpt, is_display_control, listed, nearest, shell_word,
    without_links,
};
pub use edit::Edit;
pub use line_index::{Encoding, LineIndex, Position};
pub use normalize::{BOM, line_ending, one_line, strip_bom, unindented, with_lf};
pub use search::{contains_any, find, split_while, strip_prefix_any_case, words};
pub use span::{Span, between, line_number};
