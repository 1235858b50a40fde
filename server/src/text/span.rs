//! A range of bytes in a text.

use std::ops::Range;

/// The bytes from `start` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// The empty span at `offset`.
    pub const fn at(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    /// Where the slice `part` lies in `whole`.
    ///
    /// Models hold plain slices of their file, and this is how a slice becomes a place.
    pub fn locate(part: &str, whole: &str) -> Self {
        let start = part.as_ptr().addr().wrapping_sub(whole.as_ptr().addr());
        let is_inside = start <= whole.len() && part.len() <= whole.len() - start;
        debug_assert!(is_inside, "{part:?} is not a slice of its text");
        if is_inside {
            Self::new(start, start + part.len())
        } else {
            Self::at(0)
        }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self::new(self.start, last.end.max(self.start))
    }

    /// Whether a cursor at `offset` is in the span or at either edge.
    pub const fn touches(self, offset: usize) -> bool {
        self.start <= offset && offset <= self.end
    }

    /// Whether the spans overlap or meet.
    pub const fn meets(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }

    pub const fn covers(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub const fn range(self) -> Range<usize> {
        self.start..self.end
    }

    /// The spanned text, or nothing if the span does not fit `text`.
    pub fn slice(self, text: &str) -> &str {
        text.get(self.range()).unwrap_or(&text[..0])
    }
}

/// The slice of `whole` from the start of `first` to the end of `last`, both being slices of it.
pub fn between<'a>(whole: &'a str, first: &str, last: &str) -> &'a str {
    let span = Span::locate(first, whole).to(Span::locate(last, whole));
    span.slice(whole)
}

/// The line, counted from 1, on which the slice `part` of `whole` starts.
pub fn line_number(whole: &str, part: &str) -> usize {
    let before = &whole.as_bytes()[..Span::locate(part, whole).start];
    memchr::memchr_iter(b'\n', before).count() + 1
}
