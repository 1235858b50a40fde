//! Conversion between byte offsets and lines and columns.

use std::sync::OnceLock;

use super::strings::find_line_break;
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
        let mut end_column = 0;
        for (offset, character) in line.char_indices() {
            end_column += self.width(character);
            if end_column > column {
                return offset;
            }
        }
        line.len()
    }

    fn count_columns(self, text: &str) -> usize {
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

/// The distance between two checkpoints.
const CHECKPOINT_BYTES: usize = 1024;

/// How long the text before some offset is.
///
/// Without checkpoints, each finding on a line of 1 MiB would count that line's characters again.
#[derive(Clone, Copy, Debug, Default)]
struct Checkpoint {
    utf16_units: usize,
    characters: usize,
}

/// The line starts of one text. As in editors, LF, CRLF and CR end a line, and a BOM takes no
/// column.
#[derive(Debug)]
pub struct LineIndex {
    starts: Vec<usize>,
    /// Made when a position far into a line is first asked for.
    checkpoints: OnceLock<Vec<Checkpoint>>,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        Self {
            starts: line_starts(text),
            checkpoints: OnceLock::new(),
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
        let column = if offset - start <= CHECKPOINT_BYTES {
            encoding.count_columns(&text[start..offset])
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

    /// The columns from the start of the text to `offset`, as if it were all one line.
    fn columns_before(&self, text: &str, offset: usize, encoding: Encoding) -> usize {
        let index = offset / CHECKPOINT_BYTES;
        let start = checkpoint_offset(text, index);
        let checkpoint = self.checkpoints.get_or_init(|| checkpoints(text))[index];
        let before_start = match encoding {
            Encoding::Utf8 => start,
            Encoding::Utf16 => checkpoint.utf16_units,
            Encoding::Characters => checkpoint.characters,
        };
        before_start + encoding.count_columns(&text[start..offset])
    }
}

fn line_starts(text: &str) -> Vec<usize> {
    let mut start = text.len() - strip_bom(text).len();
    let mut starts = vec![start];
    while let Some(line_break) = find_line_break(&text.as_bytes()[start..]) {
        start += line_break.end;
        starts.push(start);
    }
    starts
}

fn checkpoints(text: &str) -> Vec<Checkpoint> {
    let mut checkpoint = Checkpoint::default();
    let mut checkpoints = vec![checkpoint];
    for index in 0..text.len() / CHECKPOINT_BYTES {
        let chunk = &text[checkpoint_offset(text, index)..checkpoint_offset(text, index + 1)];
        checkpoint.utf16_units += Encoding::Utf16.count_columns(chunk);
        checkpoint.characters += Encoding::Characters.count_columns(chunk);
        checkpoints.push(checkpoint);
    }
    checkpoints
}

fn checkpoint_offset(text: &str, index: usize) -> usize {
    text.floor_char_boundary(index * CHECKPOINT_BYTES)
}
