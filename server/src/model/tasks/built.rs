//! Which slices count as built. `Status: built` in `tasks.md` does not.

use std::collections::HashSet;

use crate::markdown::{MARKUP_CHARS, Scan, checkbox, indent, key_and_value, section_title};
use crate::model::ids::{self, Family};
use crate::text::{contains_any, split_while, strip_prefix_any_case, words};

const UNDOING_PHRASES: [&str; 4] = [
    "not checkpointed",
    "checkpoint refused",
    "checkpoint reverted",
    "checkpoint failed",
];

/// Parts of the words that say that a slice will not be built here.
const PUT_OFF_WORDS: [&str; 4] = ["defer", "drop", "moved", "supersed"];

/// Slices, by their numbers.
#[derive(Debug, Default)]
pub struct SliceSet(HashSet<u32>);

impl SliceSet {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `id` is written as in `SLICE-004`.
    pub fn contains(&self, id: &str) -> bool {
        !self.is_empty() && slice_number_at_start(id).is_some_and(|it| self.0.contains(&it))
    }
}

/// The ticks in `state.md`.
#[derive(Debug, Default)]
pub struct SliceTicks {
    /// The slices of each ticked item with the word `built`, which is what the engine reads.
    pub built: SliceSet,
    /// The slice that starts each ticked item, whatever follows.
    pub ticked: SliceSet,
}

impl SliceTicks {
    pub fn read(state: &Scan) -> Self {
        let mut ticks = Self::default();
        for line in state.unfenced() {
            if let Some((true, item)) = checkbox(line) {
                ticks.ticked.0.extend(slice_number_at_start(item));
                if has_word(item, "built") {
                    ticks.built.0.extend(slice_numbers(item));
                }
            }
        }
        ticks
    }
}

/// The number and the line of each slice that `state.md` has neither ticked nor put off.
pub fn unticked_slices<'a>(state: &Scan<'a>) -> Vec<(u32, &'a str)> {
    let mut slices = Vec::new();
    if !contains_any(state.text(), &["[ ]"]) {
        return slices;
    }
    for line in state.prose_lines() {
        if let Some((false, item)) = checkbox(line)
            && indent(line) == 0
            && let Some(number) = slice_number_at_start(item)
            && !contains_any(&line.to_lowercase(), &PUT_OFF_WORDS)
        {
            slices.push((number, line));
        }
    }
    slices
}

/// The value of each `blocking_slices` in `state.md`.
pub fn blocking_slices<'a>(state: &Scan<'a>) -> Vec<&'a str> {
    const KEY: &str = "blocking_slices";
    let mut values = Vec::new();
    for line in state.without_bom().unfenced() {
        if let Some((key, value)) = key_and_value(line)
            && key.len() == KEY.len()
            && key.replace(' ', "_").eq_ignore_ascii_case(KEY)
        {
            values.push(value);
        }
    }
    values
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

/// The slices that have a checkpoint in `evidence.md`.
pub fn checkpointed_slices(evidence: &Scan) -> SliceSet {
    let mut checkpointed = HashSet::new();
    // The slices of the heading above, which still need their `Checkpoint:` line.
    let mut claimed = Vec::new();
    for line in evidence.unfenced() {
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
    SliceSet(checkpointed)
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

/// The number of each `SLICE-002` in `value`, or of a `2 — title`, and where it is written.
pub fn named_slices(value: &str) -> Vec<(u32, &str)> {
    let (digits, rest) = split_while(value, |c| c.is_ascii_digit());
    if let Ok(number) = digits.parse()
        && rest.starts_with(' ')
        && rest.trim_start().starts_with(['-', '–', '—'])
    {
        return vec![(number, digits)];
    }
    let mut slices = Vec::new();
    for mention in ids::scan(value) {
        // `shelf/SLICE-009` belongs to another workspace.
        let follows_slash = value[..mention.span.start].ends_with('/');
        if mention.id.family == Family::Slice && !follows_slash {
            slices.push((mention.id.number, mention.span.slice(value)));
        }
    }
    slices
}
