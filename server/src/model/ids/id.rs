//! One id: a family and a number.

use std::fmt;

use super::Family;

/// The length of the largest `u32`.
const MAX_DIGITS: usize = 10;

/// A numbered id. As in the engine, `SLICE-7` is not `SLICE-007`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id {
    pub family: Family,
    pub digits: u8,
    pub number: u32,
}

impl Id {
    /// The id that `text` starts with, and its length.
    pub fn at_start(text: &str) -> Option<(Self, usize)> {
        let family = Family::at_start(text)?;
        let prefix_length = family.prefix().len();
        let (id, digits) = Self::from_number(family, &text[prefix_length..])?;
        Some((id, prefix_length + digits))
    }

    /// The id of `family` whose number `text` starts with, and the length of that number.
    pub(super) fn from_number(family: Family, text: &str) -> Option<(Self, usize)> {
        let mut digits = 0;
        let mut number: u64 = 0;
        for byte in text.bytes().take(MAX_DIGITS).take_while(u8::is_ascii_digit) {
            number = number * 10 + u64::from(byte - b'0');
            digits += 1;
        }
        if digits == 0 || text.as_bytes().get(digits).is_some_and(is_word_byte) {
            return None;
        }
        let id = Self {
            family,
            digits: digits as u8,
            number: number.try_into().ok()?,
        };
        Some((id, digits))
    }

    /// Whether the id has the three digits that DevRites gives its own.
    pub const fn is_standard(self) -> bool {
        self.digits == 3
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let width = usize::from(self.digits);
        write!(formatter, "{}{:0width$}", self.family.prefix(), self.number)
    }
}

/// Whether `byte` is a word character to the engine's `\b`.
pub fn is_word_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}
