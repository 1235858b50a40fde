//! Tables and their rows.
//!
//! Each of the engine's readers has its own idea of what a row is and of where a table ends. Those
//! ideas are the [`TableOptions`] here.

use std::ops::Range;

use super::Line;

/// Which pipes a line needs at its ends to be a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Border {
    Both,
    /// The closing pipe may be missing.
    Opening,
    /// The line has a pipe, but does not start with one.
    Missing,
}

impl Border {
    fn row(self, line: &str) -> Option<Row<'_>> {
        match self {
            Self::Both => Row::parse(line),
            Self::Opening => Row::parse_lenient(line),
            Self::Missing => Row::without_border(line),
        }
    }

    /// Whether there is a `line`, and it is the row of dashes under a header.
    pub fn is_delimiter(self, line: Option<&Line>) -> bool {
        let row = line.and_then(|line| self.row(line.text));
        row.is_some_and(|row| row.is_delimiter())
    }
}

/// What may stand between two rows of one table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    Nothing,
    BlankLines,
    Anything,
}

#[derive(Clone, Copy, Debug)]
pub struct TableOptions {
    pub border: Border,
    pub gap: Gap,
    /// Whether a line in fenced code can be a row.
    pub reads_fenced: bool,
}

impl TableOptions {
    /// Rows that adjoin, closed or not, fenced or not.
    pub const ADJOINING: Self = Self {
        border: Border::Opening,
        gap: Gap::Nothing,
        reads_fenced: true,
    };
    /// Every closed row outside fenced code, as if all were one table.
    pub const SCATTERED: Self = Self {
        border: Border::Both,
        gap: Gap::Anything,
        reads_fenced: false,
    };

    fn row<'a>(self, line: &Line<'a>) -> Option<Row<'a>> {
        if line.fenced && !self.reads_fenced {
            return None;
        }
        self.border.row(line.text)
    }

    fn ends_table(self, line: &Line) -> bool {
        match self.gap {
            Gap::Nothing => true,
            Gap::BlankLines => !line.is_blank(),
            Gap::Anything => false,
        }
    }
}

/// A run of rows. It need not have a header: the engine's own `migrate` writes none.
#[derive(Debug, Default)]
pub struct Table<'a> {
    pub rows: Vec<TableRow<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct TableRow<'a> {
    pub row: Row<'a>,
    /// The index of its line among those that were searched.
    pub number: usize,
    pub is_delimiter: bool,
    /// Whether the very next line is a row of dashes.
    pub is_header: bool,
}

impl<'a> Table<'a> {
    /// Every table in `lines`. None of them is empty.
    pub fn find_all(lines: &[Line<'a>], options: TableOptions) -> Vec<Self> {
        let mut tables = Vec::new();
        let mut number = 0;
        while number < lines.len() {
            if options.row(&lines[number]).is_some() {
                let table = Self::starting_at(lines, number, options);
                number = table.rows.last().map_or(number, |last| last.number);
                tables.push(table);
            }
            number += 1;
        }
        tables
    }

    /// The rows from line `start` to the end of their table. There may be none.
    pub fn starting_at(lines: &[Line<'a>], start: usize, options: TableOptions) -> Self {
        let mut rows: Vec<TableRow> = Vec::new();
        for (number, line) in lines.iter().enumerate().skip(start) {
            let Some(row) = options.row(line) else {
                if options.ends_table(line) {
                    break;
                }
                continue;
            };
            let is_delimiter = row.is_delimiter();
            if let Some(above) = rows.last_mut() {
                above.is_header = is_delimiter && above.number + 1 == number;
            }
            rows.push(TableRow {
                row,
                number,
                is_delimiter,
                is_header: false,
            });
        }
        Self { rows }
    }

    /// Whether `lines` start with a header and its row of dashes.
    pub fn has_header(lines: &[Line], border: Border) -> bool {
        let header = lines.first().and_then(|line| border.row(line.text));
        header.is_some() && border.is_delimiter(lines.get(1))
    }

    /// The [adjoining](TableOptions::ADJOINING) rows around line `number`, as far as `limits`
    /// reach. Empty if that line is no row.
    pub fn extent_around(lines: &[Line], number: usize, limits: &Range<usize>) -> Range<usize> {
        let is_row = |number: usize| TableOptions::ADJOINING.row(&lines[number]).is_some();
        if !is_row(number) {
            return number..number;
        }
        let mut extent = number..number + 1;
        while extent.start > limits.start && is_row(extent.start - 1) {
            extent.start -= 1;
        }
        while extent.end < limits.end && is_row(extent.end) {
            extent.end += 1;
        }
        extent
    }

    /// The rows that are no row of dashes.
    pub fn filled_rows(&self) -> impl Iterator<Item = Row<'a>> {
        self.rows
            .iter()
            .filter(|it| !it.is_delimiter)
            .map(|it| it.row)
    }
}

/// A line of cells with `|` between them.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    /// The line, trimmed.
    pub text: &'a str,
}

impl<'a> Row<'a> {
    /// The row on `line`, if it starts and ends with a pipe, as the engine requires.
    pub fn parse(line: &'a str) -> Option<Self> {
        Self::parse_lenient(line).filter(|row| row.text.len() > 1 && row.text.ends_with('|'))
    }

    /// The row on `line`, with or without its closing pipe.
    pub fn parse_lenient(line: &'a str) -> Option<Self> {
        let text = line.trim_start();
        if !text.starts_with('|') {
            return None;
        }
        Some(Self {
            text: text.trim_end(),
        })
    }

    /// The row on `line`, if it has a pipe but does not start with one. Only its table can tell it
    /// from prose.
    fn without_border(line: &'a str) -> Option<Self> {
        if !line.contains('|') || Self::parse_lenient(line).is_some() {
            return None;
        }
        Some(Self { text: line.trim() })
    }

    /// The row with a pipe at each end.
    pub fn with_border(&self) -> String {
        let opener = if self.text.starts_with('|') { "" } else { "| " };
        let closer = if self.is_closed() { "" } else { " |" };
        format!("{opener}{}{closer}", self.text)
    }

    pub fn is_closed(&self) -> bool {
        self.text.len() > 1 && self.text.ends_with('|') && !self.text.ends_with("\\|")
    }

    /// The untrimmed cells, in which `\|` is a literal pipe.
    pub fn cells(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let mut rest = self.after_first_pipe();
        std::iter::from_fn(move || {
            if rest.is_empty() {
                return None;
            }
            let (cell, after) = split_first_cell(rest);
            rest = after;
            Some(cell)
        })
    }

    /// The index of the first cell of this header that is `name`, in any ASCII letter case.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.cells()
            .position(|cell| cell.trim().eq_ignore_ascii_case(name))
    }

    /// The untrimmed cells between every two pipes, for the readers of the engine that know no
    /// escape.
    pub fn raw_cells(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.after_first_pipe().split_terminator('|')
    }

    fn after_first_pipe(&self) -> &'a str {
        self.text.strip_prefix('|').unwrap_or(self.text)
    }

    /// Whether this is the row of dashes under a header.
    pub fn is_delimiter(&self) -> bool {
        self.text.len() > 1 && self.cells().all(is_delimiter_cell)
    }
}

/// The text before and after the first pipe that is not escaped.
fn split_first_cell(text: &str) -> (&str, &str) {
    for pipe in memchr::memchr_iter(b'|', text.as_bytes()) {
        if !text[..pipe].ends_with('\\') {
            return (&text[..pipe], &text[pipe + 1..]);
        }
    }
    (text, "")
}

/// Whether `cell` is `---`, `:--:` or the like.
fn is_delimiter_cell(cell: &str) -> bool {
    let cell = cell.trim_matches([' ', '\t']);
    let cell = cell.strip_prefix(':').unwrap_or(cell);
    let cell = cell.strip_suffix(':').unwrap_or(cell);
    !cell.is_empty() && cell.bytes().all(|byte| byte == b'-')
}
