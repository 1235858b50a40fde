//! The manifest's table: its exact header, and its rows in sorted order.

use std::collections::HashMap;

use super::{ManifestRow, path};
use crate::markdown::{Line, Row};
use crate::model::ParseProblem;
use crate::text::{between, excerpt, line_ending};

/// What stands in the table's place if it would have no rows.
pub(super) const NO_FILES: &str = "No project files.";
const HEADER: &str = "| State | File | Slice | Reason |";
const DELIMITER: &str = "| --- | --- | --- | --- |";
const MAX_ROWS: usize = 4096;

#[derive(Default)]
pub(super) struct Table<'a> {
    pub rows: Vec<ManifestRow<'a>>,
    pub problems: Vec<ParseProblem<'a>>,
}

impl<'a> Table<'a> {
    /// The table of `text` that has this `header`, and these lines `below` it.
    pub fn parse(text: &'a str, header: &'a str, below: &[Line<'a>]) -> Self {
        let (delimiter, lines) = match below {
            [first, rest @ ..] if is_delimiter(first) => (Some(first.text), rest),
            _ => (None, below),
        };
        let mut table = Self::default();
        if let Some(problem) = header_problem(text, header, delimiter) {
            table.problems.push(problem);
        }
        if !(1..=MAX_ROWS).contains(&lines.len()) {
            let message = format!("the table has {} rows", lines.len());
            let help =
                format!("list 1 to {MAX_ROWS} files, or write `{NO_FILES}` in the table's place");
            table
                .problems
                .push(ParseProblem::new(header, message, help));
            return table;
        }
        for line in lines {
            match ManifestRow::parse(line) {
                Ok(row) => table.rows.push(row),
                Err(problem) => table.problems.push(*problem),
            }
        }
        table.check_duplicates();
        table.check_order(text, lines.len());
        table
    }

    fn check_duplicates(&mut self) {
        let mut seen = HashMap::new();
        for row in &self.rows {
            if let Some(earlier) = seen.insert(path::fold_case(row.path), row.path) {
                let message = format!(
                    "`{}` is listed twice, if letter case is ignored",
                    excerpt(row.path)
                );
                let problem = ParseProblem::new(row.path, message, "keep one row");
                self.problems.push(problem.related(earlier, "also here"));
            }
        }
    }

    fn check_order(&mut self, text: &'a str, line_count: usize) {
        let mut pairs = self.rows.array_windows();
        let Some([above, below]) = pairs.find(|[above, below]| above.path > below.path) else {
            return;
        };
        let message = format!(
            "`{}` must come before `{}`",
            excerpt(below.path),
            excerpt(above.path)
        );
        let help = "sort the rows by path, in byte order, so capitals come first";
        let mut problem = ParseProblem::new(below.path, message, help);
        // The fix replaces all the lines, so it would delete one that could not be read as a row.
        if self.rows.len() == line_count {
            let written = between(text, self.rows[0].line, self.rows[line_count - 1].line);
            let sorted = self.sorted_lines().join(line_ending(text));
            problem = problem.with_replacement("Sort the rows", written, sorted);
        }
        self.problems.push(problem);
    }

    fn sorted_lines(&self) -> Vec<&'a str> {
        let mut rows: Vec<&ManifestRow> = self.rows.iter().collect();
        rows.sort_by_key(|row| row.path);
        rows.iter().map(|row| row.line).collect()
    }
}

fn is_delimiter(line: &Line) -> bool {
    Row::parse_lenient(line.text).is_some_and(|row| row.is_delimiter())
}

/// What is wrong with the table's first two lines, which a formatter changes together.
fn header_problem<'a>(
    text: &'a str,
    header: &'a str,
    delimiter: Option<&'a str>,
) -> Option<ParseProblem<'a>> {
    let place = match (header, delimiter) {
        (HEADER, Some(DELIMITER)) => return None,
        (HEADER, Some(delimiter)) => delimiter,
        _ => header,
    };
    let message = "the manifest's first two lines must match byte for byte, padding included";
    let help =
        format!("write `{HEADER}` above `{DELIMITER}`, and keep table formatters off this file");
    let problem = ParseProblem::new(place, message, help);
    // With other columns, a new header would mislabel the rows.
    if without_padding(header) != without_padding(HEADER) {
        return Some(problem);
    }
    let written = between(text, header, delimiter.unwrap_or(header));
    let exact = [HEADER, DELIMITER].join(line_ending(text));
    Some(problem.with_replacement("Restore the exact header", written, exact))
}

fn without_padding(line: &str) -> String {
    line.replace([' ', '\t'], "").to_ascii_lowercase()
}
