//! Sets of standard ids.

use super::{Family, Id, Mention};

/// What makes a range even with blanks or marks around it, as in `` `AC-001` — `AC-004` ``.
const LOOSE_SEPARATORS: [&str; 6] = ["-", "–", "—", "..", "to", "through"];
const MAX_SEPARATOR_BYTES: usize = 16;

/// The ids of one family that a text names, whether one by one or in a range. Only ids with the
/// standard three digits count.
#[derive(Clone, Debug)]
pub struct NamedIds {
    family: Family,
    numbers: [bool; 1000],
    is_empty: bool,
}

impl NamedIds {
    pub const fn new(family: Family) -> Self {
        Self {
            family,
            numbers: [false; 1000],
            is_empty: true,
        }
    }

    /// Adds what the `mentions` of `text` name. They must be in order.
    pub fn add<'m>(&mut self, text: &str, mentions: impl IntoIterator<Item = &'m Mention>) {
        let mut previous: Option<&Mention> = None;
        for mention in mentions {
            if mention.id.family != self.family || !mention.id.is_standard() {
                continue;
            }
            let mut first = mention.range_from.map_or(mention.id, |(first, _)| first);
            if let Some(previous) = previous
                && is_loose_separator(&text[previous.span.end..mention.span.start])
            {
                first = first.min(previous.id);
            }
            self.numbers[first.number as usize..=mention.id.number as usize].fill(true);
            self.is_empty = false;
            previous = Some(mention);
        }
    }

    pub fn contains(&self, id: Id) -> bool {
        id.family == self.family && id.is_standard() && self.numbers[id.number as usize]
    }

    pub const fn is_empty(&self) -> bool {
        self.is_empty
    }
}

fn is_loose_separator(between: &str) -> bool {
    between.len() <= MAX_SEPARATOR_BYTES
        && LOOSE_SEPARATORS.contains(&between.trim_matches([' ', '`', '*']))
}

/// Enough words to give each number from 000 to 999 a bit.
const WORDS_PER_FAMILY: usize = 1000_usize.div_ceil(64);

/// A set that is cheap to merge, however many ids it holds.
#[derive(Clone, Debug, Default)]
pub struct IdSet {
    bits: [[u64; WORDS_PER_FAMILY]; Family::COUNT],
}

impl IdSet {
    /// Adds `id`, if it has the standard three digits.
    pub fn insert(&mut self, id: Id) {
        if id.is_standard() {
            self.bits[id.family as usize][word_index(id)] |= bit_mask(id);
        }
    }

    /// Adds every standard id of `family`.
    pub fn insert_family(&mut self, family: Family) {
        self.bits[family as usize].fill(u64::MAX);
    }

    pub fn merge(&mut self, other: &Self) {
        let words = self.bits.as_flattened_mut();
        for (word, other_word) in words.iter_mut().zip(other.bits.as_flattened()) {
            *word |= other_word;
        }
    }

    pub fn contains(&self, id: Id) -> bool {
        id.is_standard() && self.bits[id.family as usize][word_index(id)] & bit_mask(id) != 0
    }
}

const fn word_index(id: Id) -> usize {
    id.number as usize / 64
}

const fn bit_mask(id: Id) -> u64 {
    1 << (id.number % 64)
}
