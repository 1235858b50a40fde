//! Telling an answer from what only holds its place.

/// What templates and agents write where there is no answer yet.
const PLACEHOLDERS: [&str; 10] = [
    "-", "–", "—", "|", "\"\"", "none", "n/a", "null", "pending", "tbd",
];

/// Whether `text`, which is trimmed, decides nothing: it is blank, `<answer>`, `TBD`, `(Pending)`
/// or the like.
pub fn is_placeholder(text: &str) -> bool {
    if let Some(inside) = enclosed(text, '<', '>') {
        // `<b>Yes</b>` and `<https://example.com>` are answers.
        return !inside.contains(['<', '>']) && !inside.contains("://");
    }
    let word = enclosed(text, '(', ')').unwrap_or(text);
    text.is_empty()
        || PLACEHOLDERS
            .iter()
            .any(|placeholder| placeholder.eq_ignore_ascii_case(word))
}

fn enclosed(text: &str, opener: char, closer: char) -> Option<&str> {
    text.strip_prefix(opener)?.strip_suffix(closer)
}
