//! A batch file: one answer or drop on each line.

use super::questions::Status;
use crate::text::{strip_bom, strip_prefix_any_case};

/// A line of a batch file that is neither blank nor a comment.
#[derive(Clone, Copy, Debug)]
pub struct BatchLine<'a> {
    /// Counted from 1.
    pub number: usize,
    /// The line, trimmed.
    pub line: &'a str,
    pub outcome: Status,
    pub id: &'a str,
    /// None if the line has no colon.
    pub text: Option<&'a str>,
}

impl<'a> BatchLine<'a> {
    pub fn parse_all(text: &'a str) -> impl Iterator<Item = Self> {
        let lines = strip_bom(text)
            .lines()
            .flat_map(|line| line.split('\r'))
            .map(str::trim);
        lines
            .zip(1..)
            .filter(|(line, _)| !line.is_empty() && !line.starts_with('#'))
            .map(|(line, number)| {
                let dropped = strip_prefix_any_case(line, "--drop")
                    .filter(|rest| rest.starts_with([' ', '\t']));
                let (outcome, rest) =
                    dropped.map_or((Status::Answered, line), |rest| (Status::Dropped, rest));
                let (id, text) = rest
                    .split_once(':')
                    .map_or((rest, None), |(id, text)| (id, Some(text.trim())));
                Self {
                    number,
                    line,
                    outcome,
                    id: id.trim(),
                    text,
                }
            })
    }
}
