//! An answer: how it closes a question, and its line in a batch file.

use super::{Name, Question, Status};
use crate::text::{one_line, strip_bom, strip_prefix_any_case};

/// A closing status with the text to record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub status: Status,
    /// On one line, trimmed, and never empty.
    pub text: String,
}

impl Outcome {
    /// None for a blank answer. A blank reason for a drop is `dropped`.
    pub fn new(status: Status, text: &str) -> Option<Self> {
        match one_line(text) {
            text if !text.is_empty() => Some(Self { status, text }),
            _ if status == Status::Dropped => Some(Self {
                status,
                text: status.as_str().into(),
            }),
            _ => None,
        }
    }

    /// Whether `question` was closed in just this way.
    pub fn is_recorded_in(&self, question: &Question) -> bool {
        question.status() == Some(self.status)
            && question.text(Name::Answer).as_ref() == Some(&self.text)
    }
}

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
