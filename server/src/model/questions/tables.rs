//! Finding the registers in `questions.md`, and the rows of them that the engine would miss.

use super::Name;
use super::register::{Columns, RegisterRow};
use crate::markdown::{Line, Row, unwrap_markup};
use crate::model::NearMiss;
use crate::text::{Span, between, line_ending};

/// The fix for a row that is cut off repeats its header. Without a limit, many such rows would
/// multiply a huge one.
const MAX_REPEATED_HEADER_BYTES: usize = 1024;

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
        let row_at = |number: usize| {
            lines
                .get(number)
                .and_then(Line::prose)
                .and_then(Row::parse_lenient)
        };
        let mut table: Option<Columns> = None;
        let mut last_register: Option<(Row, Columns)> = None;
        let mut previous_row: Option<usize> = None;
        for (number, line) in lines.iter().enumerate() {
            if line.is_blank() {
                continue;
            }
            let Some(row) = row_at(number) else {
                table = None;
                previous_row = None;
                continue;
            };
            let blank_lines = previous_row.map(|previous| &lines[previous + 1..number]);
            previous_row = Some(number);

            if blank_lines.is_none_or(|blank_lines| !blank_lines.is_empty()) {
                let heads_table = row_at(number + 1).is_some_and(|next| next.is_delimiter());
                if let Some(columns) = Columns::parse(row) {
                    self.near_misses.extend(misspelt_header(row, &columns));
                    table = Some(columns.clone());
                    last_register = Some((row, columns));
                    continue;
                }
                if heads_table || table.is_none() {
                    table = None;
                    if let Some((header, columns)) = &last_register
                        && !heads_table
                        && self.read_cut_off_row(text, row, *header, columns)
                    {
                        table = Some(columns.clone());
                    } else if Row::parse(row.text).is_none() {
                        // To the engine an unclosed line is no row, so the next one may be the
                        // header.
                        previous_row = None;
                    }
                    continue;
                }
            }
            let Some(columns) = &table else { continue };
            if let Some([first, .., last] | [first @ last]) = blank_lines {
                let cause = "a blank line ends a table";
                let miss =
                    NearMiss::new(row.text, "a row of the table above", cause, String::new());
                self.near_misses
                    .push(miss.replacing(between(text, first.whole, last.whole)));
            }
            self.read_row(row, columns);
        }
    }

    fn read_row(&mut self, row: Row<'a>, columns: &Columns) {
        let question = RegisterRow::new(row, columns);
        if row.is_delimiter() || question.is_placeholder() {
            return;
        }
        self.near_misses.extend(unclosed(row));
        self.near_misses.extend(escaped_pipe(&question));
        self.near_misses.extend(decorated_id(&question));
        self.rows.push(question);
    }

    /// Takes `row`, which follows no other, if it fits the register under `header`. An append
    /// leaves such a row.
    fn read_cut_off_row(
        &mut self,
        text: &'a str,
        row: Row<'a>,
        header: Row,
        columns: &Columns,
    ) -> bool {
        if !RegisterRow::new(row, columns).has_status_and_gate() {
            return false;
        }
        let newline = line_ending(text);
        let header = &header.text[..header.text.floor_char_boundary(MAX_REPEATED_HEADER_BYTES)];
        let delimiter = "| --- ".repeat(columns.count.min(header.len()));
        let respelt = format!("{newline}{header}{newline}{delimiter}|{newline}");
        let miss = NearMiss::new(
            row.text,
            "a question",
            "other text cuts it off from its table",
            respelt,
        );
        self.near_misses.push(
            miss.replacing(&row.text[..0])
                .advise("repeat the table's header above it"),
        );
        self.read_row(row, columns);
        true
    }

    /// Reads the registers that have no pipe before their first cell. Each is one near miss.
    fn read_tables_without_borders(&mut self, text: &'a str, lines: &[Line<'a>]) {
        let row_on = |line: &Line<'a>| line.prose().and_then(Row::without_border);
        for run in lines.split(|line| row_on(line).is_none()) {
            if run.len() <= 2 {
                continue;
            }
            let run: Vec<Row> = run.iter().filter_map(row_on).collect();
            let Some(start) = run[1..].iter().position(Row::is_delimiter) else {
                continue;
            };
            let table @ [header, _, .., last] = &run[start..] else {
                continue;
            };
            let Some(columns) = Columns::parse(*header) else {
                continue;
            };
            for row in &table[2..] {
                let question = RegisterRow::new(*row, &columns);
                if !question.is_placeholder() {
                    self.rows.push(question);
                }
            }
            let respelt: Vec<String> = table.iter().map(Row::with_border).collect();
            let cause = "each row must start and end with `|`";
            let miss = NearMiss::new(
                header.text,
                "a table",
                cause,
                respelt.join(line_ending(text)),
            );
            self.near_misses
                .push(miss.replacing(between(text, header.text, last.text)));
        }
    }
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
    let miss = NearMiss::new(row, "a question", cause, before.replace("\\|", "&#124;"));
    Some(miss.replacing(before).advise("write that pipe as `&#124;`"))
}

fn decorated_id<'a>(question: &RegisterRow<'a>) -> Option<NearMiss<'a>> {
    let cell = question.cells.first()?.trim();
    if question.id.is_empty() || unwrap_markup(cell) == question.id {
        return None;
    }
    Some(NearMiss::new(
        cell,
        "a question's id",
        "there is other text around it",
        question.id.into(),
    ))
}
