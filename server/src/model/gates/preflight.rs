//! The table of commands that a review has approved.

use crate::markdown::{Heading, Row, unfenced, unticked};
use crate::model::{ParseProblem, relative_path};
use crate::text::strip_bom;

const HEADING: &str = "## Build-entry preflight";
const NAMES_FOR_THE_ROOT: [&str; 8] = ["", ".", "./", "repository", "root", "repo", "n/a", "-"];

/// A row of the table.
#[derive(Debug)]
pub struct Approval<'a> {
    /// The command as it is written, without its backticks.
    pub written: &'a str,
    pub command: String,
    pub directory: String,
    pub row: &'a str,
}

#[derive(Debug, Default)]
pub struct Preflight<'a> {
    pub heading: Option<&'a str>,
    /// A line that was meant as the heading, if the heading itself is absent.
    pub misspelt_heading: Option<ParseProblem<'a>>,
    pub has_command_column: bool,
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
    pub fn parse(text: &'a str) -> Self {
        let mut lines = unfenced(text).map(str::trim);
        let Some(heading) = lines.find(|line| line.eq_ignore_ascii_case(HEADING)) else {
            return Self {
                misspelt_heading: unfenced(text).find_map(misspelt_heading),
                ..Self::default()
            };
        };
        let (mut preflight, mut columns) = (
            Self {
                heading: Some(heading),
                ..Self::default()
            },
            None,
        );
        for line in lines.take_while(|line| !line.starts_with("##")) {
            if line == "|" {
                let flaw = ParseProblem::new(
                    line,
                    "a lone `|` in the preflight table crashes the engine",
                    "remove it",
                );
                preflight
                    .problems
                    .push(flaw.with_replacement("Remove the `|`", line, ""));
            }
            let Some(row) = Row::parse(line).filter(|row| !row.is_delimiter()) else {
                continue;
            };
            let column = |name: &str| {
                row.cells()
                    .position(|cell| cell.trim().eq_ignore_ascii_case(name))
            };
            match columns {
                None => columns = column("command").map(|command| (command, column("cwd"))),
                Some((command, cwd)) => preflight.approvals.extend(Approval::on(row, command, cwd)),
            }
        }
        Self {
            has_command_column: columns.is_some(),
            ..preflight
        }
    }
}

impl<'a> Approval<'a> {
    fn on(row: Row<'a>, command: usize, cwd: Option<usize>) -> Option<Self> {
        let cell = row.cells().nth(command)?.trim();
        let written = Some(unticked(cell).unwrap_or(cell)).filter(|written| !written.is_empty())?;
        let cwd = cwd
            .and_then(|column| row.cells().nth(column))
            .unwrap_or_default();
        let unescaped = |text: &str| text.replace("\\|", "|");
        Some(Self {
            written,
            command: unescaped(written),
            directory: directory(&unescaped(cwd)),
            row: row.text,
        })
    }
}

fn misspelt_heading(line: &str) -> Option<ParseProblem<'_>> {
    let title = Heading::parse_lenient(strip_bom(line))?
        .title
        .to_ascii_lowercase()
        .replace('-', " ");
    let cause = "it must be a level-2 heading with exactly that title";
    title
        .contains("build entry preflight")
        .then(|| ParseProblem::near_miss(line, "the preflight table", cause, HEADING.into()))
}
