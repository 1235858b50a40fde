//! A set of standard ids that is cheap to merge, however many it holds.

use super::ids::{Family, Id};

/// One bit for each number from 000 to 999.
const WORDS: usize = 1000_usize.div_ceil(64);

#[derive(Clone, Debug, Default)]
pub struct IdSet([[u64; WORDS]; Family::COUNT]);

impl IdSet {
    /// Adds `id`, if it has the standard three digits.
    pub fn insert(&mut self, id: Id) {
        if id.is_standard() {
            self.0[id.family as usize][id.number as usize / 64] |= 1 << (id.number % 64);
        }
    }

    pub fn insert_family(&mut self, family: Family) {
        self.0[family as usize] = [u64::MAX; WORDS];
    }

    pub fn merge(&mut self, other: &Self) {
        for (ours, theirs) in self
            .0
            .as_flattened_mut()
            .iter_mut()
            .zip(other.0.as_flattened())
        {
            *ours |= theirs;
        }
    }

    pub fn contains(&self, id: Id) -> bool {
        id.is_standard()
            && self.0[id.family as usize][id.number as usize / 64] & (1 << (id.number % 64)) != 0
    }
}
