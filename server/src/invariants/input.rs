//! What the checks take from a fuzzer's input, and what they hold fixed.

pub(super) const TIME: &str = "2026-03-05T10:00:00Z";

/// The name and text of each file in `input`. A line `//- NAME` starts a file, as in the fixtures.
pub(super) fn split_files(input: &str) -> Vec<(&str, &str)> {
    // The loader refuses a file with a NUL, so no rule ever sees one.
    if input.contains('\0') {
        return Vec::new();
    }
    input
        .split("//- ")
        .filter_map(|part| part.split_once('\n'))
        .collect()
}
