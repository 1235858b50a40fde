//! Byte spans, positions and edits. Nothing here knows Markdown or DevRites.

mod compare;
mod display;
mod edit;
mod line_index;
pub mod lines_at_end;
mod span;
mod strings;
mod wrap;

pub use compare::{hash_content, is_same_but_for_format, same_content, without_format};
pub use display::{
    capitalized, clipped, counted, escape_controls, excerpt, is_display_control, listed, nearest,
    rough_duration, shell_word, without_links,
};
pub use edit::Edit;
pub use line_index::{Encoding, LineIndex, Position};
pub use span::{Span, between, line_number};
pub use strings::{
    BOM, contains_any, find, is_digits, is_unpadded_number, line_ending, one_line, split_while,
    strip_bom, strip_prefix_any_case, unindented, with_lf, words,
};
pub use wrap::wrap_to;
