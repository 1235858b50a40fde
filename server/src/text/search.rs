//! Searches that `str` lacks.

use memchr::{memchr, memmem};

/// Whether `text` has any of `needles`. On a whole file this is far cheaper than a loop over its
/// lines.
pub fn contains_any(text: &str, needles: &[&str]) -> bool {
    needles.iter().any(|needle| find(text, needle).is_some())
}

/// The offset of `needle` in `text`.
///
/// A search for one byte is several times as fast as one for a word, and most files lack even the
/// first byte of a needle such as `<<<<<<<`.
pub fn find(text: &str, needle: &str) -> Option<usize> {
    let start = memchr(*needle.as_bytes().first()?, text.as_bytes())?;
    let offset = memmem::find(&text.as_bytes()[start..], needle.as_bytes())?;
    Some(start + offset)
}

/// The rest of `text` after `prefix`, in any ASCII letter case.
pub fn strip_prefix_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    if start.eq_ignore_ascii_case(prefix) {
        Some(rest)
    } else {
        None
    }
}

/// Cuts `text` before the first character that `predicate` rejects.
pub fn split_while(text: &str, predicate: impl Fn(char) -> bool) -> (&str, &str) {
    let rest = text.trim_start_matches(predicate);
    text.split_at(text.len() - rest.len())
}

/// The runs of letters and digits in `text`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
}
