//! A question written as a row of a table with `Status` and `Gate` columns.

use std::sync::Arc;

use super::Name;
use crate::markdown::{Line, Row, unwrap_markup};
use crate::model::NearMiss;
use crate::text::{between, line_ending};

/// What the header of a register says.
#[derive(Clone, Debug)]
struct Columns {
    /// Each with its index.
    known: Arc<[(Name, usize)]>,
    count: usize,
}

/// One question of a register.
#[derive(Debug)]
pub struct RegisterRow<'a> {
    pub row: Row<'a>,
    /// Empty if the row has none.
    pub id: &'a str,
    /// The cells, untrimmed.
    pub cells: Vec<&'a str>,
    columns: Columns,
}

impl<'a> RegisterRow<'a> {
    fn new(row: Row<'a>, columns: &Columns) -> Self {
        let cells: Vec<&str> = row.cells().collect();
        let first_is_id =
            !columns.known.iter().any(|&(name, index)| index == 0 && matches!(name, Name::Status | Name::Gate));
        let id = cells.first().filter(|_| first_is_id).map_or(&row.text[..0], |cell| unwrap_markup(cell.trim()));
        Self { row, id, cells, columns: columns.clone() }
    }

    /// The index of the column called `name`, which a short row may not reach.
    pub fn column(&self, name: Name) -> Option<usize> {
        self.columns.known.iter().find(|&&(known, _)| known == name).map(|&(_, index)| index)
    }

    /// The trimmed cell in the column called `name`.
    pub fn get(&self, name: Name) -> Option<&'a str> {
        self.cells.get(self.column(name)?).map(|cell| cell.trim())
    }

    /// Whether a stray `|` may have pushed other text into the `Answer` cell.
    pub fn has_unclear_answer(&self) -> bool {
        self.cells.len() > self.columns.count && self.get(Name::Answer).is_some_and(|cell| !cell.is_empty())
    }

    /// Whether the row only fills an empty table.
    fn is_placeholder(&self) -> bool {
        let says_nothing = |cell: &str| {
            let word = cell.trim_matches(|c: char| !c.is_alphanumeric());
            word.is_empty() || word.eq_ignore_ascii_case("none") || word.eq_ignore_ascii_case("n/a")
        };
        let is_unset = |name| self.get(name).is_none_or(says_nothing);
        (says_nothing(self.id) || self.id.contains(' ')) && is_unset(Name::Status) && is_unset(Name::Gate)
    }
}

/// Every register row in `lines`, which are those of `text`, and the rows that the engine would miss.
pub(super) fn find_all<'a>(text: &'a str, lines: &[Line<'a>]) -> (Vec<RegisterRow<'a>>, Vec<NearMiss<'a>>) {
    let row_at = |number: usize| lines.get(number).and_then(Line::prose).and_then(Row::parse_lenient);
    let (mut rows, mut near_misses) = without_borders(text, lines);
    let mut table: Option<Columns> = None;
    let mut previous_row = None;
    for (number, _) in lines.iter().enumerate().filter(|(_, line)| !line.is_blank()) {
        let Some(row) = row_at(number) else {
            (table, previous_row) = (None, None);
            continue;
        };
        let gap = previous_row.replace(number).map(|previous| &lines[previous + 1..number]);
        let header = gap.is_none_or(|gap| !gap.is_empty()).then(|| columns(row));
        let starts_table = |header: &Option<Columns>| {
            gap.is_none() || header.is_some() || row_at(number + 1).is_some_and(|next| next.is_delimiter())
        };
        if let Some(header) = header.filter(starts_table) {
            table = header;
            // To the engine an unclosed line is no row, so the next one may be the header.
            previous_row = previous_row.filter(|_| table.is_some() || row.text.ends_with('|') && row.text.len() > 1);
            near_misses.extend(table.as_ref().and_then(|columns| misspelt_header(row, columns)));
            continue;
        }
        let Some(columns) = &table else { continue };
        if let Some([first, .., last] | [first @ last]) = gap {
            let miss = NearMiss::new(row.text, "a row of the table above", "a blank line ends a table", String::new());
            near_misses.push(miss.replacing(between(text, first.whole, last.whole)));
        }
        let question = RegisterRow::new(row, columns);
        if !row.is_delimiter() && !question.is_placeholder() {
            near_misses.extend(unclosed(row));
            rows.push(question);
        }
    }
    (rows, near_misses)
}

/// The rows of the registers that have no pipe before their first cell, and one near miss for each register.
fn without_borders<'a>(text: &'a str, lines: &[Line<'a>]) -> (Vec<RegisterRow<'a>>, Vec<NearMiss<'a>>) {
    let row_on = |line: &Line<'a>| line.prose().and_then(Row::without_border);
    let (mut rows, mut near_misses) = (Vec::new(), Vec::new());
    for run in lines.split(|line| row_on(line).is_none()).filter(|run| run.len() > 2) {
        let run: Vec<Row> = run.iter().filter_map(row_on).collect();
        let Some(start) = run[1..].iter().position(Row::is_delimiter) else { continue };
        let table @ [header, _, .., last] = &run[start..] else { continue };
        let Some(columns) = columns(*header) else { continue };
        let questions = table[2..].iter().map(|row| RegisterRow::new(*row, &columns));
        rows.extend(questions.filter(|question| !question.is_placeholder()));
        let respelt = Vec::from_iter(table.iter().map(Row::with_border)).join(line_ending(text));
        let miss = NearMiss::new(header.text, "a table", "each row must start and end with `|`", respelt);
        near_misses.push(miss.replacing(between(text, header.text, last.text)));
    }
    (rows, near_misses)
}

/// The known columns, if `header` heads a register.
fn columns(header: Row) -> Option<Columns> {
    let mut columns: Vec<(Name, usize)> = Vec::new();
    for (index, cell) in header.cells().enumerate() {
        let name = Name::parse(unwrap_markup(cell.trim()));
        columns.extend(name.filter(|name| columns.iter().all(|(known, _)| known != name)).map(|name| (name, index)));
    }
    let is_register = [Name::Status, Name::Gate].iter().all(|name| columns.iter().any(|(known, _)| known == name));
    is_register.then(|| Columns { known: columns.into(), count: header.cells().count() })
}

fn misspelt_header<'a>(header: Row<'a>, columns: &Columns) -> Option<NearMiss<'a>> {
    let mut needed = columns.known.iter().filter(|(name, _)| matches!(name, Name::Status | Name::Gate));
    let misspelt = needed.find_map(|&(name, index)| {
        let cell = header.cells().nth(index)?.trim();
        let (meant, cause) = (format!("the `{}` column", name.as_str()), "it wants the plain word");
        let plain = cell.trim_matches(|c: char| !c.is_alphanumeric());
        (plain != cell).then(|| NearMiss::new(header.text, meant, cause, plain.into()).replacing(cell))
    });
    misspelt.or_else(|| unclosed(header))
}

fn unclosed(row: Row<'_>) -> Option<NearMiss<'_>> {
    let miss = || NearMiss::new(row.text, "a table row", "it has no closing `|`", row.with_border());
    (!row.text.ends_with('|')).then(miss)
}
