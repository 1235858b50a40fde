//! `touched-files.md`: the project files that a seal covers.

mod path;

use std::collections::HashMap;

use super::ParseProblem;
use crate::markdown::{Heading, Line, Row, lines, unticked};
use crate::text::{between, excerpt, line_ending, strip_bom};

const SUMMARY_HEADING: &str = "## Touched files";
const HEADING: &str = "## Candidate manifest";
const NO_FILES: &str = "No project files.";
const HEADER: &str = "| State | File | Slice | Reason |";
const SEPARATOR: &str = "| --- | --- | --- | --- |";
const MAX_ROWS: usize = 4096;

/// A row of the table.
#[derive(Debug)]
pub struct Listed<'a> {
    /// Without its backticks. It stays inside the project.
    pub path: &'a str,
    pub is_present: bool,
    line: &'a str,
}

#[derive(Debug, Default)]
pub struct Manifest<'a> {
    pub heading: Option<&'a str>,
    pub rows: Vec<Listed<'a>>,
    pub problems: Vec<ParseProblem<'a>>,
}

impl<'a> Manifest<'a> {
    pub fn parse(text: &'a str) -> Self {
        let (all, mut manifest) = (lines(text).collect::<Vec<_>>(), Self::default());
        manifest.heading_in(text, &all, SUMMARY_HEADING);
        let Some(start) = manifest.heading_in(text, &all, HEADING) else {
            return manifest;
        };
        let heading = *manifest.heading.insert(all[start].text.trim());
        let body = all[start + 1..]
            .split(|line| line.text.trim().starts_with("## "))
            .next()
            .unwrap_or_default();
        let filled = body
            .iter()
            .position(|line| !line.is_blank())
            .zip(body.iter().rposition(|line| !line.is_blank()));
        match filled.map(|(first, last)| &body[first..=last]) {
            Some([only]) if only.text == NO_FILES => {}
            Some([header, rest @ ..]) if Row::parse_lenient(header.text).is_some() => {
                manifest.read_table(text, header, rest)
            }
            Some([only]) if only.text.to_ascii_lowercase().contains("no project files") => {
                let cause = "the line must match exactly";
                manifest.problems.push(ParseProblem::near_miss(
                    only.text,
                    "an empty manifest",
                    cause,
                    NO_FILES.into(),
                ));
            }
            other => {
                let at = other
                    .and_then(<[Line]>::first)
                    .map_or(heading, |line| line.text);
                let help = format!(
                    "under the heading write only the table, or only the line `{NO_FILES}`"
                );
                manifest.problems.push(ParseProblem::new(
                    at,
                    "the manifest does not start with its table",
                    help,
                ));
            }
        }
        manifest
    }

    /// The rows, unless anything is wrong with the file.
    pub fn valid_rows(&self) -> Option<&[Listed<'a>]> {
        self.problems.is_empty().then_some(&self.rows)
    }

    /// The number of the first line that is `heading`. Notes a flaw unless there is exactly one.
    fn heading_in(
        &mut self,
        text: &'a str,
        all: &[Line<'a>],
        heading: &'static str,
    ) -> Option<usize> {
        let mut found = (0..all.len()).filter(|&number| all[number].text.trim() == heading);
        let first = found.next();
        let is_meant = |line: &&Line| {
            Heading::parse_lenient(strip_bom(line.text))
                .is_some_and(|meant| meant.title.eq_ignore_ascii_case(&heading[3..]))
        };
        self.problems.extend(match (first, found.next()) {
            (Some(first), Some(second)) => {
                let problem = format!("`{heading}` appears twice");
                let flaw = ParseProblem::new(
                    all[second].text,
                    problem,
                    "keep one; a line in fenced code counts too",
                );
                Some(flaw.related(all[first].text, "first here"))
            }
            (Some(_), None) => None,
            (None, _) => Some(match all.iter().rfind(is_meant) {
                Some(line) => ParseProblem::near_miss(
                    line.text,
                    "its heading",
                    "level and letter case count",
                    heading.into(),
                ),
                None => ParseProblem::in_file(
                    text,
                    format!("there is no `{heading}` heading"),
                    "add it",
                ),
            }),
        });
        first
    }

    fn read_table(&mut self, text: &'a str, header: &Line<'a>, rest: &[Line<'a>]) {
        let separator = rest
            .first()
            .filter(|line| Row::parse_lenient(line.text).is_some_and(|row| row.is_delimiter()));
        let rows = &rest[usize::from(separator.is_some())..];
        self.problems.extend(frame_flaw(
            text,
            header.text,
            separator.map(|line| line.text),
        ));
        if !(1..=MAX_ROWS).contains(&rows.len()) {
            let help =
                format!("list 1 to {MAX_ROWS} files, or write `{NO_FILES}` in the table's place");
            return self.problems.push(ParseProblem::new(
                header.text,
                format!("the table has {} rows", rows.len()),
                help,
            ));
        }
        for line in rows {
            match Listed::parse(line) {
                Ok(row) => self.rows.push(row),
                Err(flaw) => self.problems.push(*flaw),
            }
        }
        self.check_order(text, self.rows.len() == rows.len());
    }

    fn check_order(&mut self, text: &'a str, has_only_rows: bool) {
        let mut folded = HashMap::new();
        for row in &self.rows {
            if let Some(earlier) = folded.insert(path::folded(row.path), row.path) {
                let problem = format!(
                    "`{}` is listed twice, if letter case is ignored",
                    excerpt(row.path)
                );
                self.problems.push(
                    ParseProblem::new(row.path, problem, "keep one row")
                        .related(earlier, "also here"),
                );
            }
        }
        let Some([before, after]) = self
            .rows
            .array_windows()
            .find(|[before, after]| before.path > after.path)
        else {
            return;
        };
        let problem = format!(
            "`{}` must come before `{}`",
            excerpt(after.path),
            excerpt(before.path)
        );
        let flaw = ParseProblem::new(
            after.path,
            problem,
            "sort the rows by path, in byte order, so capitals come first",
        );
        let mut sorted: Vec<&Listed> = self.rows.iter().collect();
        sorted.sort_by_key(|row| row.path);
        let sorted = sorted
            .iter()
            .map(|row| row.line)
            .collect::<Vec<_>>()
            .join(line_ending(text));
        let all_rows = between(text, self.rows[0].line, self.rows[self.rows.len() - 1].line);
        self.problems.push(if has_only_rows {
            flaw.with_replacement("Sort the rows", all_rows, sorted)
        } else {
            flaw
        });
    }
}

/// What is wrong with the table's first two lines, which a formatter changes together.
fn frame_flaw<'a>(
    text: &'a str,
    header: &'a str,
    separator: Option<&'a str>,
) -> Option<ParseProblem<'a>> {
    let at = if header == HEADER {
        separator.map_or(Some(header), |line| (line != SEPARATOR).then_some(line))?
    } else {
        header
    };
    let help =
        format!("write `{HEADER}` above `{SEPARATOR}`, and keep table formatters off this file");
    let flaw = ParseProblem::new(
        at,
        "the manifest's first two lines must match byte for byte, padding included",
        help,
    );
    let bare = |line: &str| line.replace([' ', '\t'], "").to_ascii_lowercase();
    if bare(header) != bare(HEADER) {
        return Some(flaw);
    }
    let written = between(text, header, separator.unwrap_or(header));
    Some(flaw.with_replacement(
        "Restore the exact header",
        written,
        [HEADER, SEPARATOR].join(line_ending(text)),
    ))
}

impl<'a> Listed<'a> {
    fn parse(line: &Line<'a>) -> Result<Self, Box<ParseProblem<'a>>> {
        let cells: Vec<&str> = Row::parse(line.text)
            .iter()
            .flat_map(Row::raw_cells)
            .map(str::trim)
            .collect();
        let flaw = match cells[..] {
            [] if line.is_blank() => ParseProblem::new(
                line.text,
                "a blank line breaks the manifest's table",
                "remove it",
            )
            .with_replacement("Remove the blank line", line.whole, ""),
            [] => ParseProblem::new(
                line.text,
                "only rows may follow the manifest's header",
                "move this under another `## ` heading",
            ),
            [state, ..] if cells.len() == 4 && !matches!(state, "present" | "deleted") => {
                let flaw = ParseProblem::new(
                    state,
                    format!("`{}` is not a state", excerpt(state)),
                    "write `present` or `deleted`",
                );
                match &*state.to_ascii_lowercase() {
                    "present" | "added" | "new" | "created" | "modified" | "changed" => {
                        flaw.respell(state, "present")
                    }
                    "deleted" | "removed" => flaw.respell(state, "deleted"),
                    _ => flaw,
                }
            }
            [_, _, "", _] | [_, _, _, ""] => ParseProblem::new(
                line.text,
                "the row lacks its slice or its reason",
                "fill in both",
            ),
            [state, file, _, _] => match unticked(file).filter(|path| !path.contains('`')) {
                Some(path) => match path::fault(path) {
                    None => {
                        return Ok(Self {
                            path,
                            is_present: state == "present",
                            line: line.text,
                        });
                    }
                    Some(fault) => ParseProblem::new(
                        file,
                        format!("the path {fault}"),
                        "write a portable path from the project's top",
                    ),
                },
                None => {
                    let flaw = ParseProblem::new(
                        file,
                        "the path is not in one pair of backticks",
                        "put it in backticks",
                    );
                    if file.is_empty() || file.contains('`') {
                        flaw
                    } else {
                        flaw.respell(file, format!("`{file}`"))
                    }
                }
            },
            _ => {
                let problem = format!("the row has {} cells instead of 4", cells.len());
                ParseProblem::new(
                    line.text,
                    problem,
                    "every `|` starts a cell here, even after a backslash",
                )
            }
        };
        Err(flaw.into())
    }
}
