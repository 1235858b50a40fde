//! The canonical edits. Two texts, requests and a time go in; two texts or a refusal come out.

mod error;
mod next;
mod questions;
mod resolver;
mod state;
mod typed;

pub use error::ResolveError;
pub use next::Next;
pub use resolver::{Request, Resolution, Step, Texts, resolve};
pub use state::clear_pauses;
pub use typed::differs_only_in_typed_answer;

use crate::text::{Edit, line_ending};

/// Applies the edits that `plan` makes for `text`. The plan sees a text whose last line is ended too, and a text
/// that had no last newline gets none.
fn edit_lines(text: &str, plan: impl FnOnce(&str) -> Vec<Edit>) -> String {
    let added = if text.is_empty() || text.ends_with('\n') { "" } else { line_ending(text) };
    let ended = format!("{text}{added}");
    let mut result = Edit::apply_all(plan(&ended), &ended);
    result.truncate(result.strip_suffix(added).map_or(result.len(), str::len));
    result
}

/// Puts `value` in the place of the slice `old` of `text`, which follows a colon or lies in a cell.
fn set_value(text: &str, old: &str, value: &str) -> Edit {
    let span = crate::text::Span::locate(old, text);
    let blank =
        if text[..span.start].ends_with(':') && !old.starts_with(|c: char| !c.is_whitespace()) { " " } else { "" };
    Edit::replace(span, format!("{blank}{value}"))
}
