//! The verdict of `seal.md`.

use crate::markdown::{Examples, Row, lines};
use crate::text::{Span, strip_bom, strip_prefix_any_case};

/// Whether the first `Verdict` field of `text`, outside fences and comments, says NO-GO.
///
/// The words can also stand in the prose of a workspace that passed, so nothing but that field
/// counts.
pub fn is_no_go(text: &str) -> bool {
    let examples = Examples::new(text);
    for line in lines(strip_bom(text)) {
        if examples.hold(Span::locate(line.text, text).start) {
            continue;
        }
        let plain = line
            .text
            .trim_start_matches([' ', '\t', '>', '#', '-', '+', '*'])
            .replace(['*', '`'], "");
        let field = match Row::parse(&plain) {
            Some(row) => row.cells().next().zip(row.cells().nth(1)),
            None => plain.split_once(':'),
        };
        if let Some((key, value)) = field
            && key.trim().eq_ignore_ascii_case("verdict")
        {
            return ["NO-GO", "NO GO"]
                .iter()
                .any(|words| strip_prefix_any_case(value.trim(), words).is_some());
        }
    }
    false
}
