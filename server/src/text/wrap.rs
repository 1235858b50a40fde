//! Breaking a line into rows of a given width.

use unicode_width::UnicodeWidthChar;

/// Text is never wrapped more narrowly than this.
const MIN_WIDTH: usize = 20;

/// Breaks only at blanks, so that an id or a command stays whole, unless a word is too wide. With
/// `textwrap::wrap`, which lists every word first, a long review took a fifth longer.
pub fn wrap_to(line: &str, width: usize) -> Vec<&str> {
    let width = width.max(MIN_WIDTH);
    let mut rows = Vec::new();
    let mut rest = line.trim_end_matches(' ');
    while let Some(limit) = first_overflow(rest, width) {
        let is_at_blank = rest[limit..].starts_with(' ');
        let words = match rest[..limit].rfind(' ') {
            Some(blank) if !is_at_blank => rest[..blank].trim_end_matches(' '),
            _ => rest[..limit].trim_end_matches(' '),
        };
        let row = if words.is_empty() {
            &rest[..limit]
        } else {
            words
        };
        rows.push(row);
        rest = rest[row.len()..].trim_start_matches(' ');
    }
    rows.push(rest);
    rows
}

/// The offset of the first character of `text` that does not fit into `width` columns.
fn first_overflow(text: &str, width: usize) -> Option<usize> {
    let mut columns = 0;
    for (offset, character) in text.char_indices() {
        columns += character.width().unwrap_or(0);
        if columns > width {
            return Some(offset);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
        #[test]
        fn wraps_as_the_library_does(line in "([a-c日é-]{1,30} {1,2}){0,9}[a-c]?") {
            let options = textwrap::Options::new(MIN_WIDTH)
                .word_splitter(textwrap::WordSplitter::NoHyphenation);
            prop_assert_eq!(wrap_to(&line, MIN_WIDTH), textwrap::wrap(&line, options));
        }
    }
}
