//! When a file has outgrown its budget.

use super::artifact::Artifact;
use crate::markdown;
use crate::text::{contains_any, is_digits, strip_prefix_any_case};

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
    /// None if `text` is small enough for `artifact`. An override plays no part here.
    pub fn find(artifact: &Artifact, text: &str) -> Option<Self> {
        let line_limit = artifact.budget * 3 / 2;
        let byte_limit = line_limit * BYTES_PER_LINE;
        let line_count = count_lines(text);
        if line_count >= line_limit {
            Some(Self::Lines {
                count: line_count,
                limit: line_limit,
            })
        } else if text.len() >= byte_limit {
            Some(Self::Bytes {
                count: text.len(),
                limit: byte_limit,
            })
        } else {
            None
        }
    }
}

/// Whether `text` has an override for older engines, which take any line with that key.
pub fn has_any_override(text: &str) -> bool {
    override_lines(text).into_iter().any(is_exact_override)
}

/// The first override that current engines read, and the lines that it allows.
pub fn find_limited_override(text: &str) -> Option<(&str, usize)> {
    // A large file is searched at every keystroke, and hardly ever has one.
    if !contains_any(text, &[OVERRIDE]) {
        return None;
    }
    for line in markdown::unfenced(text).map(str::trim) {
        if let Some(limit) = override_limit(line) {
            return Some((line, limit));
        }
    }
    None
}

/// The number in `Budget override: <=400 lines; the reason`.
pub fn override_limit(line: &str) -> Option<usize> {
    let value = line.strip_prefix(OVERRIDE)?.strip_prefix(':')?;
    let (limit, reason) = value.trim_start().strip_prefix("<=")?.split_once(';')?;
    let limit = limit.trim().trim_end_matches("lines").trim_end();
    if !is_digits(limit) || reason.trim().is_empty() {
        return None;
    }
    Some(limit.parse().unwrap_or(usize::MAX))
}

/// The smallest override under which `text` would pass.
pub fn needed_override(text: &str) -> usize {
    count_lines(text).max(text.len().div_ceil(BYTES_PER_LINE))
}

/// The largest override that current engines grant.
pub const fn max_override(artifact: &Artifact) -> usize {
    artifact.budget * 2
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
