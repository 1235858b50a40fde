//! Finding the old lines in the new text.

use crate::markdown::{self, Line, Row};
use crate::resolve::ResolveError;
use crate::text::strip_bom;

/// What must be left of an old line.
#[derive(Clone, Debug)]
pub(super) enum Survivor<'a> {
    Whole,
    Nothing,
    /// The line as it is, or in this other form.
    WholeOr(String),
    /// A line that ends with this text.
    Ending(&'a str),
    /// A row with the same cells, but for those at these indexes.
    CellsExcept(Vec<usize>),
}

impl Survivor<'_> {
    fn is_met(&self, old: &str, new: &str) -> bool {
        match self {
            Self::Nothing => true,
            Self::Whole => old == new,
            Self::WholeOr(other) => old == new || other == new,
            Self::Ending(text) => new.ends_with(text),
            Self::CellsExcept(changed) => {
                let new_cells = cells(new);
                let mut old_cells = cells(old).into_iter().enumerate();
                old_cells.all(|(index, cell)| {
                    changed.contains(&index) || new_cells.get(index) == Some(&cell)
                })
            }
        }
    }
}

/// The trimmed cells of `line`, if it has any pipe.
pub(super) fn cells(line: &str) -> Vec<&str> {
    match Row::parse_lenient(line).or_else(|| Row::without_border(line)) {
        Some(row) => row.cells().map(str::trim).collect(),
        None => Vec::new(),
    }
}

pub(super) fn lines_of(text: &str) -> Vec<Line<'_>> {
    markdown::lines(strip_bom(text)).collect()
}

/// Checks that each of the `old` lines has its survivor in `after`, in the same order.
pub(super) fn find_survivors(
    file: &'static str,
    old: &[Line],
    survivors: &[Survivor],
    after: &str,
) -> Result<(), ResolveError> {
    let mut new_lines = markdown::lines(strip_bom(after));
    for (index, (line, survivor)) in old.iter().zip(survivors).enumerate() {
        if matches!(survivor, Survivor::Nothing) {
            continue;
        }
        if !new_lines.any(|new| survivor.is_met(line.text, new.text)) {
            return Err(ResolveError::WouldLoseText {
                file,
                line: index + 1,
                text: line.text.trim().into(),
            });
        }
    }
    Ok(())
}
