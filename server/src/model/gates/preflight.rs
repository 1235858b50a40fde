//! The table of commands that a review has approved.

use crate::markdown::{Heading, Line, Row, Scan, Table, TableOptions, strip_backticks};
use crate::model::digest::Digest;
use crate::model::{ParseProblem, relative_path};
use crate::text::strip_bom;

const HEADING: &str = "## Build-entry preflight";
pub const DRY_RUN: &str = "dependency-dry-run";
const NAMES_FOR_THE_ROOT: [&str; 8] = ["", ".", "./", "repository", "root", "repo", "n/a", "-"];

/// A row of the table.
#[derive(Debug)]
pub struct Approval<'a> {
    /// The command as it is written, without its backticks.
    pub written: &'a str,
    pub command: String,
    pub directory: String,
    pub row: &'a str,
    /// The `Gate` cell, without its backticks.
    pub(super) gate: &'a str,
    /// The `Expected` cell.
    pub(super) expected: String,
    /// The `Run at` cell.
    run_at: &'a str,
}

#[derive(Debug, Default)]
pub struct Preflight<'a> {
    pub heading: Option<&'a str>,
    /// A line that was meant as the heading, if the heading itself is absent.
    pub misspelt_heading: Option<ParseProblem<'a>>,
    pub has_command_column: bool,
    pub has_run_at_column: bool,
    pub approvals: Vec<Approval<'a>>,
    pub problems: Vec<ParseProblem<'a>>,
}

/// A `CWD:` or `Cwd` value in the form in which two are compared. The root is empty.
pub fn directory(written: &str) -> String {
    let bare = written.trim().trim_matches('`').trim();
    let is_root = NAMES_FOR_THE_ROOT
        .iter()
        .any(|name| name.eq_ignore_ascii_case(bare));
    if is_root {
        String::new()
    } else {
        relative_path::cleaned(bare)
    }
}

impl<'a> Preflight<'a> {
    pub fn read(scan: &Scan<'a>) -> Self {
        let mut preflight = Self::default();
        let mut lines = scan.lines().filter(|line| !line.fenced);
        let Some(heading) = lines.find(|line| line.text.trim().eq_ignore_ascii_case(HEADING))
        else {
            preflight.misspelt_heading = scan.unfenced().find_map(misspelt_heading);
            return preflight;
        };
        preflight.heading = Some(heading.text.trim());
        let section: Vec<Line> = lines
            .take_while(|line| !line.text.trim_start().starts_with("##"))
            .collect();
        for line in &section {
            if line.text.trim() == "|" {
                preflight.problems.push(lone_pipe_problem(line.text.trim()));
            }
        }
        let mut columns = None;
        for row in Table::starting_at(&section, 0, TableOptions::SCATTERED).filled_rows() {
            match columns {
                Some(columns) => preflight.approvals.extend(Approval::parse(row, columns)),
                None => columns = Columns::parse(row),
            }
        }
        preflight.has_command_column = columns.is_some();
        preflight.has_run_at_column = columns.is_some_and(|columns| columns.run_at.is_some());
        preflight
    }
}

/// The indices of the columns that the engine reads.
#[derive(Clone, Copy)]
struct Columns {
    command: usize,
    cwd: Option<usize>,
    gate: Option<usize>,
    expected: Option<usize>,
    run_at: Option<usize>,
}

impl Columns {
    fn parse(header: Row) -> Option<Self> {
        Some(Self {
            command: header.column("command")?,
            cwd: header.column("cwd"),
            gate: header.column("gate"),
            expected: header.column("expected"),
            run_at: header.column("run at"),
        })
    }
}

impl<'a> Approval<'a> {
    fn parse(row: Row<'a>, columns: Columns) -> Option<Self> {
        let cell = row.cells().nth(columns.command)?.trim();
        let written = strip_backticks(cell).unwrap_or(cell);
        if written.is_empty() {
            return None;
        }
        let optional_cell = |column: Option<usize>| match column {
            Some(index) => row.cells().nth(index).unwrap_or_default().trim(),
            None => "",
        };
        let gate = optional_cell(columns.gate);
        Some(Self {
            written,
            command: unescape_pipes(written),
            directory: directory(&unescape_pipes(optional_cell(columns.cwd))),
            row: row.text,
            gate: strip_backticks(gate).unwrap_or(gate),
            expected: unescape_pipes(optional_cell(columns.expected)),
            run_at: optional_cell(columns.run_at),
        })
    }

    /// Whether the row tries out a change of the project's dependencies during the review.
    pub fn is_dry_run(&self) -> bool {
        self.run_at.eq_ignore_ascii_case("vet") && self.gate.contains(DRY_RUN)
    }

    /// The words of the `Gate` cell, among which are the slices that the row is about.
    pub fn gate_words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.gate.split([' ', ',', ';'])
    }

    /// What the engine calls the runs of this row.
    pub(super) fn run_id(&self) -> String {
        let digest = Digest::default()
            .raw(&self.command)
            .raw("\0")
            .raw(&self.directory)
            .hex();
        format!("preflight-{}-{}", self.gate, &digest[..8])
    }
}

fn unescape_pipes(cell: &str) -> String {
    cell.replace("\\|", "|")
}

fn lone_pipe_problem(line: &str) -> ParseProblem<'_> {
    let message = "a lone `|` in the preflight table crashes the engine";
    ParseProblem::new(line, message, "remove it").with_replacement("Remove the `|`", line, "")
}

fn misspelt_heading(line: &str) -> Option<ParseProblem<'_>> {
    let heading = Heading::parse_lenient(strip_bom(line))?;
    let words = heading.title.to_ascii_lowercase().replace('-', " ");
    if !words.contains("build entry preflight") {
        return None;
    }
    let cause = "it must be a level-2 heading with exactly that title";
    Some(ParseProblem::near_miss(
        line,
        "the preflight table",
        cause,
        HEADING.into(),
    ))
}
