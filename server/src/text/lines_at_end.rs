//! Adding lines at the end of a user's file, and finding them again.

use std::ops::Range;

/// `text` and then `lines`, with the line endings of `text`.
pub fn append(text: &str, lines: &str) -> String {
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut new = text.to_owned();
    if !text.is_empty() && !text.ends_with('\n') {
        new += ending;
    }
    for line in lines.lines() {
        new += line;
        new += ending;
    }
    new
}

/// The lines that [`append`] added to `before`. None if `after` came about in another way.
pub fn appended<'a>(before: &str, after: &'a str) -> Option<&'a str> {
    after.strip_prefix(&append(before, ""))
}

/// Where `text` has `lines`, as whole lines.
pub fn find(text: &str, lines: &str) -> Option<Range<usize>> {
    let mut starts = text.match_indices(lines).map(|(start, _)| start);
    let start = starts.find(|&start| start == 0 || text[..start].ends_with('\n'))?;
    Some(start..start + lines.len())
}
