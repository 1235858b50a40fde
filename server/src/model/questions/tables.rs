//! Finding the registers in `questions.md`, and the rows of them that the engine would miss.

use super::Name;
use super::register::{Columns, PIPE_ENTITY, RegisterRow};
use crate::markdown::{Border, Gap, Line, Row, Table, TableOptions, TableRow, unwrap_markup};
use crate::model::NearMiss;
use crate::model::question_id::ID_LABELS;
use crate::text::{Span, between, line_ending};

/// The fix for a row that is cut off repeats its header. Without a limit, many such rows would
/// multiply a huge one.
const MAX_REPEATED_HEADER_BYTES: usize = 1024;

const WITH_BORDER: TableOptions = TableOptions {
    border: Border::Opening,
    gap: Gap::BlankLines,
    reads_fenced: false,
};
const WITHOUT_BORDER: TableOptions = TableOptions {
    border: Border::Missing,
    gap: Gap::Nothing,
    reads_fenced: false,
};

#[derive(Debug, Default)]
pub(super) struct Registers<'a> {
    pub rows: Vec<RegisterRow<'a>>,
    pub near_misses: Vec<NearMiss<'a>>,
}

/// Every register row in `lines`, which are those of `text`.
pub(super) fn find_registers<'a>(text: &'a str, lines: &[Line<'a>]) -> Registers<'a> {
    let mut registers = Registers::default();
    // Most files have blocks only, and no pipe but that of `options: |`.
    let bytes = text.as_bytes();
    if memchr::memchr_iter(b'|', bytes).any(|pipe| !bytes[..pipe].ends_with(b": ")) {
        registers.read_tables_without_borders(text, lines);
        registers.read_tables(text, lines);
    }
    registers
}

impl<'a> Registers<'a> {
    fn read_tables(&mut self, text: &'a str, lines: &[Line<'a>]) {
        let mut last_register = None;
        for table in Table::find_all(lines, WITH_BORDER) {
            self.read_table(text, lines, &table, &mut last_register);
        }
    }

    /// A blank line ends a table for the engine, so a header may follow each one in `rows`.
    fn read_table(
        &mut self,
        text: &'a str,
        lines: &[Line<'a>],
        rows: &Table<'a>,
        last_register: &mut Option<(Row<'a>, Columns)>,
    ) {
        // The columns of the register that is being read. None outside one.
        let mut table: Option<Columns> = None;
        let mut previous_row: Option<usize> = None;
        for &TableRow {
            row,
            number,
            is_header,
            ..
        } in &rows.rows
        {
            let first_blank = previous_row.map_or(number, |previous| previous + 1);
            let blank_lines = &lines[first_blank..number];
            let may_be_header = previous_row.is_none() || !blank_lines.is_empty();
            previous_row = Some(number);

            if may_be_header && let Some(columns) = Columns::parse(row) {
                self.report(misspelt_header(row, &columns));
                table = Some(columns.clone());
                *last_register = Some((row, columns));
                continue;
            }
            let heads_other_table = may_be_header && is_header;
            if heads_other_table {
                table = None;
            }

            if let Some(columns) = &table {
                self.report(blank_lines_above(text, row, blank_lines));
                self.read_row(row, columns);
            } else if may_be_header
                && !heads_other_table
                && let Some((header, columns)) = &*last_register
                && RegisterRow::new(row, columns).has_status_and_gate()
            {
                self.near_misses
                    .push(cut_off_row(text, row, *header, columns));
                self.read_row(row, columns);
                table = Some(columns.clone());
            } else if may_be_header && Row::parse(row.text).is_none() {
                // To the engine an unclosed line is no row, so the next one may be the header.
                previous_row = None;
            }
        }
    }

    fn report(&mut self, near_miss: Option<NearMiss<'a>>) {
        if let Some(near_miss) = near_miss {
            self.near_misses.push(near_miss);
        }
    }

    fn read_row(&mut self, row: Row<'a>, columns: &Columns) {
        let question = RegisterRow::new(row, columns);
        if row.is_delimiter() || question.is_placeholder() {
            return;
        }
        self.report(unclosed(row));
        self.report(escaped_pipe(&question));
        self.report(decorated_id(&question));
        self.rows.push(question);
    }

    /// Reads the registers that have no pipe before their first cell. Each is one near miss.
    fn read_tables_without_borders(&mut self, text: &'a str, lines: &[Line<'a>]) {
        for table in Table::find_all(lines, WITHOUT_BORDER) {
            // Prose with a pipe in it may stand right above the header.
            let from_header = table.rows.iter().skip_while(|it| !it.is_header);
            let rows: Vec<Row> = from_header.map(|it| it.row).collect();
            self.read_table_without_border(text, &rows);
        }
    }

    fn read_table_without_border(&mut self, text: &'a str, table: &[Row<'a>]) {
        let [header, _delimiter, .., last] = table else {
            return;
        };
        let Some(columns) = Columns::parse(*header) else {
            return;
        };
        for row in &table[2..] {
            let question = RegisterRow::new(*row, &columns);
            if !question.is_placeholder() {
                self.rows.push(question);
            }
        }
        let bordered: Vec<String> = table.iter().map(Row::with_border).collect();
        let respelt = bordered.join(line_ending(text));
        let cause = "each row must start and end with `|`";
        let miss = NearMiss::new(header.text, "a table", cause, respelt);
        self.near_misses
            .push(miss.replacing(between(text, header.text, last.text)));
    }
}

fn blank_lines_above<'a>(
    text: &'a str,
    row: Row<'a>,
    blank_lines: &[Line],
) -> Option<NearMiss<'a>> {
    let written = between(text, blank_lines.first()?.whole, blank_lines.last()?.whole);
    let cause = "a blank line ends a table";
    let miss = NearMiss::new(row.text, "a row of the table above", cause, String::new());
    Some(miss.replacing(written))
}

/// A `row` that fits the register under `header`, but has other text above it. An append to the
/// file leaves such a row.
fn cut_off_row<'a>(text: &str, row: Row<'a>, header: Row, columns: &Columns) -> NearMiss<'a> {
    let newline = line_ending(text);
    let header = &header.text[..header.text.floor_char_boundary(MAX_REPEATED_HEADER_BYTES)];
    let delimiter = "| --- ".repeat(columns.count.min(header.len()));
    let respelt = format!("{newline}{header}{newline}{delimiter}|{newline}");
    let cause = "other text cuts it off from its table";
    NearMiss::new(row.text, "a question", cause, respelt)
        .replacing(&row.text[..0])
        .advise("repeat the table's header above it")
}

fn misspelt_header<'a>(header: Row<'a>, columns: &Columns) -> Option<NearMiss<'a>> {
    for name in [Name::Status, Name::Gate] {
        let cell = header.cells().nth(columns.index(name)?)?.trim();
        let plain = cell.trim_matches(|c: char| !c.is_alphanumeric());
        if plain != cell {
            let meant = format!("the `{}` column", name.as_str());
            return Some(
                NearMiss::new(header.text, meant, "it wants the plain word", plain.into())
                    .replacing(cell),
            );
        }
    }
    unclosed(header)
}

fn unclosed(row: Row<'_>) -> Option<NearMiss<'_>> {
    if row.text.ends_with('|') {
        return None;
    }
    Some(NearMiss::new(
        row.text,
        "a table row",
        "it has no closing `|`",
        row.with_border(),
    ))
}

/// The engine cuts a row at `\|` too, and then looks for the status and the gate in the wrong
/// cells.
fn escaped_pipe<'a>(question: &RegisterRow<'a>) -> Option<NearMiss<'a>> {
    let last_needed = question
        .column(Name::Status)
        .max(question.column(Name::Gate))?;
    let row = question.row.text;
    let before = &row[..Span::locate(question.cells.get(last_needed)?, row).start];
    if !before.contains("\\|") {
        return None;
    }
    let cause = "it cuts the row at `\\|` too, which shifts the Status and Gate cells";
    let miss = NearMiss::new(row, "a question", cause, before.replace("\\|", PIPE_ENTITY));
    Some(miss.replacing(before).advise("write that pipe as `&#124;`"))
}

fn decorated_id<'a>(question: &RegisterRow<'a>) -> Option<NearMiss<'a>> {
    let cell = question.cells.first()?.trim();
    if question.id.is_empty() || unwrap_markup(cell) == question.id {
        return None;
    }
    Some(
        NearMiss::new(
            cell,
            "a question's id",
            "there is other text around it",
            question.id.into(),
        )
        .dropping(ID_LABELS),
    )
}
