//! A question written as a row of a table with `Status` and `Gate` columns.

use std::sync::Arc;

use super::{Gate, Name, Status};
use crate::markdown::{Row, unwrap_markup};
use crate::model::question_id::{decorated_id, has_question_prefix};
use crate::text::one_line;

/// How a pipe is written left of the status or the gate, where `\|` would shift those cells.
pub(super) const PIPE_ENTITY: &str = "&#124;";

/// What the header of a register says.
#[derive(Clone, Debug)]
pub(super) struct Columns {
    /// Each with its index.
    known: Arc<[(Name, usize)]>,
    pub count: usize,
}

impl Columns {
    /// The known columns, if `header` heads a register.
    pub fn parse(header: Row) -> Option<Self> {
        let mut known: Vec<(Name, usize)> = Vec::new();
        for (index, cell) in header.cells().enumerate() {
            if let Some(name) = Name::parse(unwrap_markup(cell.trim()))
                && known.iter().all(|(earlier, _)| *earlier != name)
            {
                known.push((name, index));
            }
        }
        let columns = Self {
            known: known.into(),
            count: header.cells().count(),
        };
        let is_register =
            columns.index(Name::Status).is_some() && columns.index(Name::Gate).is_some();
        if is_register { Some(columns) } else { None }
    }

    pub fn index(&self, name: Name) -> Option<usize> {
        self.known
            .iter()
            .find(|(known, _)| *known == name)
            .map(|&(_, index)| index)
    }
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
    pub(super) fn new(row: Row<'a>, columns: &Columns) -> Self {
        let cells: Vec<&str> = row.cells().collect();
        let has_id_column =
            columns.index(Name::Status) != Some(0) && columns.index(Name::Gate) != Some(0);
        let id = match cells.first() {
            Some(cell) if has_id_column => {
                let written = unwrap_markup(cell.trim());
                decorated_id(written).unwrap_or(written)
            }
            _ => &row.text[..0],
        };
        Self {
            row,
            id,
            cells,
            columns: columns.clone(),
        }
    }

    /// The index of the column called `name`, which a short row may not reach.
    pub fn column(&self, name: Name) -> Option<usize> {
        self.columns.index(name)
    }

    /// The trimmed cell in the column called `name`.
    pub fn get(&self, name: Name) -> Option<&'a str> {
        self.cells.get(self.column(name)?).map(|cell| cell.trim())
    }

    /// What that cell says, with each `\|` read as a pipe. None if it is blank.
    pub fn text(&self, name: Name) -> Option<String> {
        let mut text = one_line(&self.get(name)?.replace("\\|", "|"));
        if self.column(name) < self.column(Name::Status).max(self.column(Name::Gate)) {
            text = text.replace(PIPE_ENTITY, "|");
        }
        if text.is_empty() { None } else { Some(text) }
    }

    /// Whether the row has a cell for `name` that may be set. After a stray `|`, a filled cell in that
    /// column may be the rest of the one before it.
    pub fn can_hold(&self, name: Name) -> bool {
        let is_shifted = self.cells.len() > self.columns.count
            && self.get(name).is_some_and(|cell| !cell.is_empty());
        self.column(name).is_some() && (name == Name::Status || !is_shifted)
    }

    /// Whether a stray `|` may have pushed other text into the `Answer` cell.
    pub fn has_unclear_answer(&self) -> bool {
        self.column(Name::Answer).is_some() && !self.can_hold(Name::Answer)
    }

    /// The id of a second row that an append has put on this row's line.
    pub fn glued_row(&self) -> Option<&'a str> {
        let surplus = self.cells.get(self.columns.count..)?;
        let start = surplus
            .iter()
            .position(|cell| has_question_prefix(cell.trim()))?;
        let status = surplus.get(start + self.column(Name::Status)?)?;
        let has_status = Status::parse(status.trim()).is_some();
        if has_status {
            Some(surplus[start].trim())
        } else {
            None
        }
    }

    /// Whether the row has a real status and gate, which shows it to be a question even away from
    /// its table.
    pub(super) fn has_status_and_gate(&self) -> bool {
        self.get(Name::Status).and_then(Status::parse).is_some()
            && self.get(Name::Gate).and_then(Gate::parse).is_some()
    }

    /// Whether the row only fills an empty table.
    pub(super) fn is_placeholder(&self) -> bool {
        let is_unset = |name| self.get(name).is_none_or(says_nothing);
        (says_nothing(self.id) || self.id.contains(' '))
            && is_unset(Name::Status)
            && is_unset(Name::Gate)
    }
}

fn says_nothing(cell: &str) -> bool {
    let word = cell.trim_matches(|c: char| !c.is_alphanumeric());
    word.is_empty() || word.eq_ignore_ascii_case("none") || word.eq_ignore_ascii_case("n/a")
}
