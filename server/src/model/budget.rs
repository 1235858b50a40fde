//! When a file has outgrown its budget.

use super::artifact::Artifact;
use crate::markdown;
use crate::text::{contains_any, strip_prefix_any_case};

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
        let line_limit = artifact.budget * 3 / 2;
        let byte_limit = line_limit * BYTES_PER_LINE;
        let line_count = count_lines(text);
        let overrun = if line_count >= line_limit {
            Self::Lines {
                count: line_count,
                limit: line_limit,
            }
        } else if text.len() >= byte_limit {
            Self::Bytes {
                count: text.len(),
                limit: byte_limit,
            }
        } else {
            return None;
        };
        if override_lines(text).into_iter().any(is_exact_override) {
            return None;
        }
        Some(overrun)
    }
}

fn count_lines(text: &str) -> usize {
    let has_unended_line = !text.is_empty() && !text.ends_with('\n');
    memchr::memchr_iter(b'\n', text.as_bytes()).count() + usize::from(has_unended_line)
}

fn is_exact_override(line: &str) -> bool {
    line.trim_start()
        .strip_prefix(OVERRIDE)
        .is_some_and(|rest| rest.starts_with(':'))
}

/// The lines of `text` that start with the words of an override, however they are spelt or marked
/// up.
pub fn override_lines(text: &str) -> Vec<&str> {
    // A large file is searched at every keystroke, and hardly ever has one. Without its first
    // letter, one search finds both `override` and `Override`.
    if !contains_any(text, &["verride", "VERRIDE"]) {
        return Vec::new();
    }
    let mut found = Vec::new();
    let mut is_fenced = false;
    for line in markdown::lines(text) {
        // The engine has a fence rule of its own here: any three backticks toggle, and tildes do
        // not count.
        if line.text.trim_start().starts_with("```") {
            is_fenced = !is_fenced;
        }
        let words = line.text.trim_start_matches(|c: char| !c.is_alphabetic());
        if !is_fenced && strip_prefix_any_case(words, OVERRIDE).is_some() {
            found.push(line.text);
        }
    }
    found
}
