//! Which slices count as built. `Status: built` in `tasks.md` does not.

use std::collections::HashSet;

use crate::markdown::{MARKUP_CHARS, checkbox, section_title, unfenced};
use crate::text::{split_while, strip_prefix_any_case, words};

const UNDOING_PHRASES: [&str; 4] = [
    "not checkpointed",
    "checkpoint refused",
    "checkpoint reverted",
    "checkpoint failed",
];

/// The numbers of the slices that are built.
#[derive(Debug, Default)]
pub struct BuiltSlices(HashSet<u32>);

impl BuiltSlices {
    /// Reads the ticks in `state.md`, and the checkpoints in `evidence.md`.
    pub fn new(state: &str, evidence: &str) -> Self {
        let mut numbers = checkpointed_slices(evidence);
        for line in unfenced(state) {
            if let Some((true, item)) = checkbox(line)
                && has_word(item, "built")
            {
                numbers.extend(slice_numbers(item));
            }
        }
        Self(numbers)
    }

    /// `id` is written as in `SLICE-004`.
    pub fn contains(&self, id: &str) -> bool {
        slice_number_at_start(id).is_some_and(|number| self.0.contains(&number))
    }
}

/// The number of the `SLICE-004` or `Slice 4` that `text` starts with.
pub fn slice_number_at_start(text: &str) -> Option<u32> {
    let after_word = strip_prefix_any_case(text.trim_start_matches(MARKUP_CHARS), "slice")?;
    let (digits, rest) = split_while(after_word.strip_prefix(['-', ' '])?, |c| c.is_ascii_digit());
    if rest.starts_with(char::is_alphanumeric) {
        return None;
    }
    digits.parse().ok()
}

fn slice_numbers(text: &str) -> Vec<u32> {
    text.match_indices(['S', 's'])
        .filter_map(|(start, _)| slice_number_at_start(&text[start..]))
        .collect()
}

fn checkpointed_slices(evidence: &str) -> HashSet<u32> {
    let mut checkpointed = HashSet::new();
    // The slices of the heading above, which still need their `Checkpoint:` line.
    let mut claimed = Vec::new();
    for line in unfenced(evidence) {
        let Some(title) = section_title(line) else {
            if is_checkpoint(line) {
                checkpointed.extend(claimed.drain(..));
            }
            continue;
        };
        claimed.clear();
        let title = title.to_lowercase();
        if UNDOING_PHRASES.iter().any(|phrase| title.contains(phrase)) {
            for number in slice_numbers(&title) {
                checkpointed.remove(&number);
            }
        } else if has_word(&title, "checkpointed") {
            claimed = slice_numbers(&title);
        }
    }
    checkpointed
}

fn is_checkpoint(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '-', '*']);
    let Some(commit) = line
        .strip_prefix("Checkpoint:")
        .and_then(|rest| words(rest).next())
    else {
        return false;
    };
    (7..=40).contains(&commit.len()) && commit.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn has_word(text: &str, wanted: &str) -> bool {
    words(text).any(|word| word.eq_ignore_ascii_case(wanted))
}
