//! The words and ticks of a text, as opposed to its markup.

use std::collections::HashMap;

use super::{MARKUP_CHARS, indent, strip_list_marker};
use crate::text::{between, split_while};

const TICKS: [char; 11] = ['✅', '✓', '✔', '☑', '☐', '☒', '❌', '❎', '✗', '✘', '✖'];

/// The stretch of `old` from the first word or tick that is in neither `new` nor `expendable` to
/// the last. None if nothing is lost.
///
/// Order, letter case and the zeros before a number do not count, so `Slice 3` is in `SLICE-003`.
pub fn lost_wording<'a>(old: &'a str, new: &str, expendable: &str) -> Option<&'a str> {
    let mut available: HashMap<String, usize> = HashMap::new();
    for word in words_and_ticks(new)
        .into_iter()
        .chain(words_and_ticks(expendable))
    {
        *available.entry(normalized(word)).or_default() += 1;
    }
    let mut lost = Vec::new();
    for line in old.lines() {
        for word in words_and_ticks(without_numbering(line)) {
            match available.get_mut(&normalized(word)) {
                Some(count) if *count > 0 => *count -= 1,
                _ => lost.push(word),
            }
        }
    }
    Some(between(old, lost.first()?, lost.last()?))
}

/// The `1.` of a list item or of a heading is markup.
fn without_numbering(line: &str) -> &str {
    let title = line.trim_start_matches(|c| c == '#' || c == ' ' || MARKUP_CHARS.contains(&c));
    match strip_list_marker(title) {
        Some(rest) if indent(rest) > 0 => rest,
        _ => line,
    }
}

/// Each run of letters, run of digits, tick, and box such as `[ ]` or `[~]`. A ticked box is the
/// word `x`.
fn words_and_ticks(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let (word, after) = if first.is_numeric() {
            split_while(rest, char::is_numeric)
        } else if first.is_alphabetic() {
            split_while(rest, char::is_alphabetic)
        } else if let [b'[', b' ' | b'~' | b'-' | b'?' | b'!', b']', ..] = rest.as_bytes() {
            rest.split_at("[ ]".len())
        } else {
            rest.split_at(first.len_utf8())
        };
        if first.is_alphanumeric() || TICKS.contains(&first) || word.ends_with(']') && first == '['
        {
            found.push(word);
        }
        rest = after;
    }
    found
}

fn normalized(word: &str) -> String {
    word.trim_start_matches('0').to_lowercase()
}
