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
        if examples.contains(Span::locate(line.text, text).start) {
            continue;
        }
        let plain = without_markup(line.text);
        if let Some((key, value)) = key_and_value(&plain)
            && key.trim().eq_ignore_ascii_case("verdict")
        {
            return ["NO-GO", "NO GO"]
                .iter()
                .any(|words| strip_prefix_any_case(value.trim(), words).is_some());
        }
    }
    false
}

fn without_markup(line: &str) -> String {
    line.trim_start_matches([' ', '\t', '>', '#', '-', '+', '*'])
        .replace(['*', '`'], "")
}

/// The two parts of `key: value` or `| key | value |`.
fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let Some(row) = Row::parse(line) else {
        return line.split_once(':');
    };
    let mut cells = row.cells();
    Some((cells.next()?, cells.next()?))
}
