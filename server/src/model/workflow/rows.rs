//! The rows that tie each criterion to a behaviour, as in `| AC-001 | WA-BEH-HOLD |`.

use crate::markdown::{Row, strip_backticks, unfenced};
use crate::model::ids::{Family, Id};

const BEHAVIOR_PREFIX: &str = "WA-BEH-";

#[derive(Clone, Copy, Debug)]
pub struct BehaviorRow<'a> {
    pub criterion: &'a str,
    /// The second cell, without its backticks.
    pub target: &'a str,
}

impl BehaviorRow<'_> {
    pub fn names_behavior(&self) -> bool {
        let name = self.target.strip_prefix(BEHAVIOR_PREFIX);
        name.is_some_and(|name| !name.is_empty() && !name.contains(char::is_whitespace))
    }
}

/// Every row of two cells whose first is a criterion.
pub fn behavior_rows(text: &str) -> Vec<BehaviorRow<'_>> {
    let mut rows = Vec::new();
    for row in unfenced(text).filter_map(Row::parse) {
        let cells: Vec<&str> = row.cells().map(str::trim).take(3).collect();
        if let [criterion, target] = cells[..]
            && let Some((id, length)) = Id::at_start(criterion)
            && id.family == Family::Criterion
            && length == criterion.len()
        {
            let target = strip_backticks(target).unwrap_or(target);
            rows.push(BehaviorRow { criterion, target });
        }
    }
    rows
}
