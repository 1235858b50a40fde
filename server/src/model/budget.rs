//! When a file has outgrown its budget.

use super::artifact::Artifact;
use crate::markdown;

pub const OVERRIDE: &str = "Budget override";
const BYTES_PER_LINE: usize = 400;

/// How a file has passed the size from which the gate blocks, which is half as much again as its
/// budget.
#[derive(Clone, Copy, Debug)]
pub enum Overrun {
    Lines { count: usize, limit: usize },
    Bytes { count: usize, limit: usize },
}

impl Overrun {
    /// None if `text` is small enough for `artifact`, or has an override.
    pub fn find(artifact: &Artifact, text: &str) -> Option<Self> {
        let limit = artifact.budget * 3 / 2;
        let has_unended_line = !text.is_empty() && !text.ends_with('\n');
        let lines =
            memchr::memchr_iter(b'\n', text.as_bytes()).count() + usize::from(has_unended_line);
        let overrun = if lines >= limit {
            Self::Lines {
                count: lines,
                limit,
            }
        } else if text.len() >= limit * BYTES_PER_LINE {
            Self::Bytes {
                count: text.len(),
                limit: limit * BYTES_PER_LINE,
            }
        } else {
            return None;
        };
        let is_override = |line: &&str| {
            line.trim_start()
                .strip_prefix(OVERRIDE)
                .is_some_and(|rest| rest.starts_with(':'))
        };
        if override_lines(text).iter().any(is_override) {
            None
        } else {
            Some(overrun)
        }
    }
}

/// The lines of `text` that start with the words of an override, however they are spelt or marked
/// up.
pub fn override_lines(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    // A large file is searched at every keystroke, and hardly ever has one.
    let spellings = ["verride", "VERRIDE"];
    if spellings
        .iter()
        .all(|word| memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_none())
    {
        return found;
    }
    let mut is_fenced = false;
    for line in markdown::lines(text) {
        // The engine has a fence rule of its own here: any three backticks toggle, and tildes do
        // not count.
        if line.text.trim_start().starts_with("```") {
            is_fenced = !is_fenced;
        }
        let words = line.text.trim_start_matches(|c: char| !c.is_alphabetic());
        if !is_fenced && crate::text::strip_prefix_any_case(words, OVERRIDE).is_some() {
            found.push(line.text);
        }
    }
    found
}
