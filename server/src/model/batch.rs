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
        let lines = strip_bom(text).lines().flat_map(|line| line.split('\r'));
        lines
            .enumerate()
            .filter_map(|(index, line)| Self::parse(line.trim(), index + 1))
    }

    /// Reads `ID: answer` or `--drop ID: reason`.
    fn parse(line: &'a str, number: usize) -> Option<Self> {
        if line.is_empty() || line.starts_with('#') {
            return None;
        }
        let (outcome, rest) = match strip_prefix_any_case(line, "--drop") {
            Some(rest) if rest.starts_with([' ', '\t']) => (Status::Dropped, rest),
            _ => (Status::Answered, line),
        };
        let (id, text) = match rest.split_once(':') {
            Some((id, text)) => (id, Some(text.trim())),
            None => (rest, None),
        };
        Some(Self {
            number,
            line,
            outcome,
            id: id.trim(),
            text,
        })
    }
}
