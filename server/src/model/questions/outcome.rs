//! How a question is closed.

use super::{Name, Question, Status};
use crate::text::one_line;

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
