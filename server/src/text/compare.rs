//! Comparing texts, but for what an editor or a formatter changes unasked.

use std::hash::{Hash, Hasher};

use super::strings::{find_line_break, strip_bom};

/// How many bytes are compared at once while two texts are still identical.
const CHUNK_BYTES: usize = 512;

/// Whether two texts are equal but for what editors change unasked: a BOM, line endings and the
/// last newline.
///
/// This runs at every keystroke, so it copies nothing and stops at the first line that differs.
pub fn same_content(left: &str, right: &str) -> bool {
    let left = without_last_line_break(strip_bom(left)).as_bytes();
    let right = without_last_line_break(strip_bom(right)).as_bytes();
    let start = identical_prefix_length(left, right);
    same_lines(&left[start..], &right[start..])
}

/// Hashes `text` without its BOM and its last newline, and with LF for each CRLF.
pub fn hash_content(text: &str, hasher: &mut impl Hasher) {
    let text = without_last_line_break(strip_bom(text));
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text.replace("\r\n", "\n").hash(hasher);
    } else {
        text.hash(hasher);
    }
}

/// What a formatter leaves alone in `text`: all but blanks, bullets, emphasis and escapes.
pub fn without_format(text: &str) -> impl Iterator<Item = char> {
    let words = text.split_whitespace().filter(|word| *word != "-");
    words
        .flat_map(str::chars)
        .filter(|c| !matches!(c, '*' | '_' | '\\'))
}

pub fn is_same_but_for_format(left: &str, right: &str) -> bool {
    left == right || without_format(left).eq(without_format(right))
}

fn without_last_line_break(text: &str) -> &str {
    let text = text.strip_suffix('\n').unwrap_or(text);
    text.strip_suffix('\r').unwrap_or(text)
}

/// A number of bytes that both texts start with. It need not be the largest, and never splits a
/// CRLF.
fn identical_prefix_length(left: &[u8], right: &[u8]) -> usize {
    let mut length = 0;
    for (left_chunk, right_chunk) in left.chunks(CHUNK_BYTES).zip(right.chunks(CHUNK_BYTES)) {
        if left_chunk != right_chunk {
            break;
        }
        length += left_chunk.len();
    }
    if left[..length].ends_with(b"\r") {
        length - 1
    } else {
        length
    }
}

fn same_lines(mut left: &[u8], mut right: &[u8]) -> bool {
    while let Some(left_break) = find_line_break(left)
        && let Some(right_break) = find_line_break(right)
    {
        if left[..left_break.start] != right[..right_break.start] {
            return false;
        }
        left = &left[left_break.end..];
        right = &right[right_break.end..];
    }
    left == right
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::text::with_lf;

    fn normalized(text: &str) -> String {
        let text = with_lf(text);
        text.strip_suffix('\n').unwrap_or(&text).to_owned()
    }

    fn hash(text: &str) -> u64 {
        let mut hasher = std::hash::DefaultHasher::new();
        hash_content(text, &mut hasher);
        hasher.finish()
    }

    #[test]
    fn a_hash_follows_the_lines_and_not_how_they_were_saved() {
        for saved in ["a\nb", "a\r\nb\r\n", "\u{feff}a\r\nb\n"] {
            assert_eq!(hash(saved), hash("a\nb\n"), "{saved:?}");
        }
        for other in ["ab\n", "a\n\nb\n", "a\nb\n\n", "a\rb\n"] {
            assert_ne!(hash(other), hash("a\nb\n"), "{other:?}");
        }
    }

    proptest! {
        #[test]
        fn agrees_with_comparing_normalized_copies(
            padding in CHUNK_BYTES - 4..=CHUNK_BYTES,
            left in "[a\r\n]{0,4}",
            right in "[a\r\n]{0,4}",
        ) {
            let left = "x".repeat(padding) + &left;
            let right = "x".repeat(padding) + &right;
            prop_assert_eq!(same_content(&left, &right), normalized(&left) == normalized(&right));
        }
    }
}
