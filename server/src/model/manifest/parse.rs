//! The headings of `touched-files.md`, and what stands under that of the manifest.

use super::ManifestRow;
use super::table::{NO_FILES, Table};
use crate::markdown::{Heading, Line, Row, lines};
use crate::model::ParseProblem;
use crate::text::strip_bom;

const SUMMARY_TITLE: &str = "Touched files";
const MANIFEST_TITLE: &str = "Candidate manifest";

#[derive(Debug, Default)]
pub struct Manifest<'a> {
    pub heading: Option<&'a str>,
    pub rows: Vec<ManifestRow<'a>>,
    pub problems: Vec<ParseProblem<'a>>,
}

impl<'a> Manifest<'a> {
    pub fn parse(text: &'a str) -> Self {
        let lines: Vec<Line> = lines(text).collect();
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
                let table = Table::parse(text, header.text, rest);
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
