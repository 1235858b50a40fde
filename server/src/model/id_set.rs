//! A set of standard ids that is cheap to merge, however many it holds.

use super::ids::{Family, Id};

/// Enough words to give each number from 000 to 999 a bit.
const WORDS_PER_FAMILY: usize = 1000_usize.div_ceil(64);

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
