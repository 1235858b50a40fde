//! One row of the manifest's table.

use super::path;
use crate::markdown::{Line, Row, strip_backticks};
use crate::model::ParseProblem;
use crate::text::excerpt;

/// A row of the table.
#[derive(Debug)]
pub struct ManifestRow<'a> {
    /// Without its backticks. It stays inside the project.
    pub path: &'a str,
    pub is_present: bool,
    pub(super) line: &'a str,
}

impl<'a> ManifestRow<'a> {
    pub(super) fn parse(line: &Line<'a>) -> Result<Self, Box<ParseProblem<'a>>> {
        let Some(row) = Row::parse(line.text) else {
            return Err(not_a_row_problem(line).into());
        };
        let cells: Vec<&str> = row.raw_cells().map(str::trim).collect();
        let [state, file, slice, reason] = cells[..] else {
            let message = format!("the row has {} cells instead of 4", cells.len());
            let help = "every `|` starts a cell here, even after a backslash";
            return Err(ParseProblem::new(line.text, message, help).into());
        };
        let is_present = match state {
            "present" => true,
            "deleted" => false,
            _ => return Err(unknown_state_problem(state).into()),
        };
        if slice.is_empty() || reason.is_empty() {
            let message = "the row lacks its slice or its reason";
            return Err(ParseProblem::new(line.text, message, "fill in both").into());
        }
        Ok(Self {
            path: parse_path(file)?,
            is_present,
            line: line.text,
        })
    }
}

fn parse_path(cell: &str) -> Result<&str, Box<ParseProblem<'_>>> {
    let Some(path) = strip_backticks(cell).filter(|path| !path.contains('`')) else {
        return Err(backticks_problem(cell).into());
    };
    if let Err(reason) = path::validate(path) {
        let help = "write a portable path from the project's top";
        return Err(ParseProblem::new(cell, format!("the path {reason}"), help).into());
    }
    Ok(path)
}

fn not_a_row_problem<'a>(line: &Line<'a>) -> ParseProblem<'a> {
    if line.is_blank() {
        let message = "a blank line breaks the manifest's table";
        let problem = ParseProblem::new(line.text, message, "remove it");
        return problem.with_replacement("Remove the blank line", line.whole, "");
    }
    let message = "only rows may follow the manifest's header";
    ParseProblem::new(line.text, message, "move this under another `## ` heading")
}

fn unknown_state_problem(state: &str) -> ParseProblem<'_> {
    let message = format!("`{}` is not a state", excerpt(state));
    let problem = ParseProblem::new(state, message, "write `present` or `deleted`");
    match state.to_ascii_lowercase().as_str() {
        "present" | "added" | "new" | "created" | "modified" | "changed" => {
            problem.respell(state, "present").dropping(state)
        }
        "deleted" | "removed" => problem.respell(state, "deleted").dropping(state),
        _ => problem,
    }
}

fn backticks_problem(cell: &str) -> ParseProblem<'_> {
    let message = "the path is not in one pair of backticks";
    let problem = ParseProblem::new(cell, message, "put it in backticks");
    if cell.is_empty() || cell.contains('`') {
        return problem;
    }
    problem.respell(cell, format!("`{cell}`"))
}
