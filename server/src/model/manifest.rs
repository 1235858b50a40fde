//! `touched-files.md`: the project files that a seal covers.

use std::collections::HashMap;

use super::{ParseProblem, relative_path};
use crate::markdown::{Border, Heading, Line, Row, Scan, strip_backticks};
use crate::text::{between, excerpt, line_ending, strip_bom};

const SUMMARY_TITLE: &str = "Touched files";
const MANIFEST_TITLE: &str = "Candidate manifest";

#[derive(Debug, Default)]
pub struct Manifest<'a> {
    pub heading: Option<&'a str>,
    pub rows: Vec<ManifestRow<'a>>,
    pub problems: Vec<ParseProblem<'a>>,
}

impl<'a> Manifest<'a> {
    pub fn read(scan: &Scan<'a>) -> Self {
        let text = scan.text();
        let lines: Vec<Line> = scan.lines().collect();
        let mut manifest = Self::default();
        manifest.require_heading(text, &lines, SUMMARY_TITLE);
        if let Some(index) = manifest.require_heading(text, &lines, MANIFEST_TITLE) {
            let heading = lines[index].text.trim();
            manifest.heading = Some(heading);
            manifest.read_body(text, heading, section_body(&lines[index + 1..]));
        }
        manifest
    }

    /// The rows, unless anything is wrong with the file.
    pub fn valid_rows(&self) -> Option<&[ManifestRow<'a>]> {
        if self.problems.is_empty() {
            Some(&self.rows)
        } else {
            None
        }
    }

    /// The index of the first `## title` line. Reports a problem unless there is exactly one.
    fn require_heading(&mut self, text: &'a str, lines: &[Line<'a>], title: &str) -> Option<usize> {
        let heading = format!("## {title}");
        let mut indices = (0..lines.len()).filter(|&index| lines[index].text.trim() == heading);
        let Some(first) = indices.next() else {
            self.problems
                .push(missing_heading_problem(text, lines, title));
            return None;
        };
        if let Some(second) = indices.next() {
            let message = format!("`{heading}` appears twice");
            let help = "keep one; a line in fenced code counts too";
            let problem = ParseProblem::new(lines[second].text, message, help);
            self.problems
                .push(problem.related(lines[first].text, "first here"));
        }
        Some(first)
    }

    fn read_body(&mut self, text: &'a str, heading: &'a str, body: &[Line<'a>]) {
        match body {
            [only] if only.text == NO_FILES => {}
            [header, rest @ ..] if Row::parse_lenient(header.text).is_some() => {
                let table = FileList::parse(text, header.text, rest);
                self.rows = table.rows;
                self.problems.extend(table.problems);
            }
            [only] if only.text.to_ascii_lowercase().contains("no project files") => {
                let cause = "the line must match exactly";
                let problem =
                    ParseProblem::near_miss(only.text, "an empty manifest", cause, NO_FILES.into());
                self.problems.push(problem);
            }
            _ => {
                let place = body.first().map_or(heading, |line| line.text);
                let message = "the manifest does not start with its table";
                let help = format!(
                    "under the heading write only the table, or only the line `{NO_FILES}`"
                );
                self.problems.push(ParseProblem::new(place, message, help));
            }
        }
    }
}

/// The `lines` up to the next `## ` heading, without the blank ones at either end.
fn section_body<'lines, 'a>(lines: &'lines [Line<'a>]) -> &'lines [Line<'a>] {
    let end = lines
        .iter()
        .position(|line| line.text.trim().starts_with("## "));
    let mut body = &lines[..end.unwrap_or(lines.len())];
    while let [first, rest @ ..] = body
        && first.is_blank()
    {
        body = rest;
    }
    while let [rest @ .., last] = body
        && last.is_blank()
    {
        body = rest;
    }
    body
}

fn missing_heading_problem<'a>(text: &'a str, lines: &[Line<'a>], title: &str) -> ParseProblem<'a> {
    for line in lines.iter().rev() {
        if let Some(heading) = Heading::parse_lenient(strip_bom(line.text))
            && heading.title.eq_ignore_ascii_case(title)
        {
            let cause = "level and letter case count";
            return ParseProblem::near_miss(line.text, "its heading", cause, format!("## {title}"));
        }
    }
    ParseProblem::in_file(text, format!("there is no `## {title}` heading"), "add it")
}

/// What stands in the table's place if it would have no rows.
const NO_FILES: &str = "No project files.";
const HEADER: &str = "| State | File | Slice | Reason |";
const DELIMITER: &str = "| --- | --- | --- | --- |";
const MAX_ROWS: usize = 4096;

/// The manifest's table: its exact header, and its rows in sorted order. Every line of its section
/// must be a row.
#[derive(Default)]
struct FileList<'a> {
    pub rows: Vec<ManifestRow<'a>>,
    pub problems: Vec<ParseProblem<'a>>,
}

impl<'a> FileList<'a> {
    /// The table of `text` that has this `header`, and these lines `below` it.
    pub fn parse(text: &'a str, header: &'a str, below: &[Line<'a>]) -> Self {
        let (delimiter, lines) = match below {
            [first, rest @ ..] if Border::Opening.is_delimiter(Some(first)) => {
                (Some(first.text), rest)
            }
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
            if let Some(earlier) = seen.insert(relative_path::fold_case(row.path), row.path) {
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

/// A row of the table.
#[derive(Debug)]
pub struct ManifestRow<'a> {
    /// Without its backticks. It stays inside the project.
    pub path: &'a str,
    pub is_present: bool,
    line: &'a str,
}

impl<'a> ManifestRow<'a> {
    fn parse(line: &Line<'a>) -> Result<Self, Box<ParseProblem<'a>>> {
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
    if let Err(reason) = relative_path::validate(path) {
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
