//! Conversion between byte offsets and lines and columns.

use super::{Span, strip_bom};

/// What a column counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Characters,
}

impl Encoding {
    /// How many columns `character` takes.
    pub const fn width(self, character: char) -> usize {
        match self {
            Self::Utf8 => character.len_utf8(),
            Self::Utf16 => character.len_utf16(),
            Self::Characters => 1,
        }
    }

    /// The offset in `line` of `column`, clamped to the line and rounded down to a character.
    pub fn offset_in(self, line: &str, column: usize) -> usize {
        let mut passed = 0;
        let beyond = line.char_indices().find(|&(_, character)| {
            passed += self.width(character);
            passed > column
        });
        beyond.map_or(line.len(), |(offset, _)| offset)
    }

    fn measure(self, text: &str) -> usize {
        if self == Self::Utf8 || text.is_ascii() {
            text.len()
        } else {
            text.chars().map(|c| self.width(c)).sum()
        }
    }
}

/// A line and a column, both counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// The bytes between checkpoints, which keep a column on a huge line as cheap as any other.
const STRIDE: usize = 1024;

/// The line starts of one text. As in editors, LF, CRLF and CR end a line, and a BOM takes no column.
#[derive(Debug)]
pub struct LineIndex {
    starts: Vec<usize>,
    /// The UTF-16 units and the characters before every `STRIDE`th byte.
    checkpoints: Vec<[usize; 2]>,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        let starts = [text.len() - strip_bom(text).len()]
            .into_iter()
            .chain(breaks.map(|at| at + 1))
            .collect();
        let mut checkpoints = vec![[0, 0]];
        for step in 0..text.len() / STRIDE {
            let stretch = &text[text.floor_char_boundary(step * STRIDE)
                ..text.floor_char_boundary((step + 1) * STRIDE)];
            let [units, characters] = checkpoints[step];
            checkpoints.push([
                units + Encoding::Utf16.measure(stretch),
                characters + Encoding::Characters.measure(stretch),
            ]);
        }
        Self {
            starts,
            checkpoints,
        }
    }

    /// The number of the line that holds `offset`.
    pub fn line_at(&self, offset: usize) -> usize {
        self.starts
            .partition_point(|&start| start <= offset)
            .saturating_sub(1)
    }

    /// Line `number` without its ending, or the end of the text if there is no such line.
    pub fn line(&self, text: &str, number: usize) -> Span {
        let Some(&start) = self.starts.get(number) else {
            return Span::at(text.len());
        };
        let end = self.starts.get(number + 1).copied().unwrap_or(text.len());
        Span::new(
            start,
            start + text[start..end].trim_end_matches(['\n', '\r']).len(),
        )
    }

    pub fn position(&self, text: &str, offset: usize, encoding: Encoding) -> Position {
        let line = self.line_at(offset);
        let Span { start, end } = self.line(text, line);
        let offset = text.floor_char_boundary(offset.clamp(start, end));
        let column = if offset - start <= STRIDE || encoding == Encoding::Utf8 {
            encoding.measure(&text[start..offset])
        } else {
            self.columns_before(text, offset, encoding) - self.columns_before(text, start, encoding)
        };
        Position { line, column }
    }

    /// The offset of `position`, clamped to the text.
    pub fn offset(&self, text: &str, position: Position, encoding: Encoding) -> usize {
        let line = self.line(text, position.line);
        line.start + encoding.offset_in(line.slice(text), position.column)
    }

    fn columns_before(&self, text: &str, offset: usize, encoding: Encoding) -> usize {
        let step = offset / STRIDE;
        let known = self.checkpoints[step][usize::from(encoding == Encoding::Characters)];
        known + encoding.measure(&text[text.floor_char_boundary(step * STRIDE)..offset])
    }
}
