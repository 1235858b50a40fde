//! When a file has outgrown its budget.

use super::artifact::Artifact;
use crate::markdown::{Mask, Scan};
use crate::text::{contains_any, is_digits, strip_prefix_any_case};

pub const OVERRIDE: &str = "Budget override";
const BYTES_PER_LINE: usize = 400;

#[derive(Clone, Copy, Debug)]
pub struct Size {
    lines: usize,
    bytes: usize,
}

impl Size {
    pub fn new(text: &str) -> Self {
        let has_unended_line = !text.is_empty() && !text.ends_with('\n');
        let ended_lines = memchr::memchr_iter(b'\n', text.as_bytes()).count();
        Self {
            lines: ended_lines + usize::from(has_unended_line),
            bytes: text.len(),
        }
    }

    /// The smallest override under which a file of this size would pass.
    pub fn needed_override(self) -> usize {
        self.lines.max(self.bytes.div_ceil(BYTES_PER_LINE))
    }
}

impl Artifact {
    /// The number of lines from which the gate blocks: half as many again as the budget.
    pub const fn line_limit(&self) -> usize {
        self.budget * 3 / 2
    }
}

/// How a file has passed the size from which the gate blocks.
#[derive(Clone, Copy, Debug)]
pub enum Overrun {
    Lines { count: usize, limit: usize },
    Bytes { count: usize, limit: usize },
}

impl Overrun {
    /// None if `size` is small enough for `artifact`. An override plays no part here.
    pub fn find(artifact: &Artifact, size: Size) -> Option<Self> {
        let line_limit = artifact.line_limit();
        let byte_limit = line_limit * BYTES_PER_LINE;
        if size.lines >= line_limit {
            Some(Self::Lines {
                count: size.lines,
                limit: line_limit,
            })
        } else if size.bytes >= byte_limit {
            Some(Self::Bytes {
                count: size.bytes,
                limit: byte_limit,
            })
        } else {
            None
        }
    }
}

/// The lines with which a file raises its budget, or tries to.
#[derive(Debug, Default)]
pub struct Overrides<'a> {
    /// The first override that current engines read, and the lines that it allows.
    pub limited: Option<(&'a str, usize)>,
    /// Whether an override outside fenced code gives a reason, in any form.
    pub has_reason: bool,
    /// The lines that start with the words of an override, however they are spelt or marked up.
    pub lines: Vec<&'a str>,
}

impl<'a> Overrides<'a> {
    pub fn read(scan: &Scan<'a>) -> Self {
        let mut overrides = Self::default();
        // A large file is searched at every keystroke in it, and hardly ever has one. Without its
        // first letter, one search finds both `override` and `Override`.
        if !contains_any(scan.text(), &["verride", "VERRIDE"]) {
            return overrides;
        }
        for line in scan.unfenced().map(str::trim) {
            overrides.has_reason |= override_text(line).is_some_and(|text| !text.is_empty());
            if let Some(limit) = override_limit(line) {
                overrides.limited = Some((line, limit));
                break;
            }
        }
        // Older engines have a fence rule of their own here.
        for line in scan.outside(Mask::BacktickPairs) {
            let words = line.trim_start_matches(|c: char| !c.is_alphabetic());
            if strip_prefix_any_case(words, OVERRIDE).is_some() {
                overrides.lines.push(line);
            }
        }
        overrides
    }

    /// Whether there is an override for older engines, which take any line with that key.
    pub fn has_any(&self) -> bool {
        self.lines.iter().any(|line| override_text(line).is_some())
    }
}

/// The number in `Budget override: <=400 lines; the reason`.
pub fn override_limit(line: &str) -> Option<usize> {
    let (limit, reason) = override_text(line)?.strip_prefix("<=")?.split_once(';')?;
    let limit = limit.trim().trim_end_matches("lines").trim_end();
    if !is_digits(limit) || reason.trim().is_empty() {
        return None;
    }
    Some(limit.parse().unwrap_or(usize::MAX))
}

/// The largest override that current engines grant.
pub const fn max_override(artifact: &Artifact) -> usize {
    artifact.budget * 2
}

/// What follows the key, if `line` has it spelt exactly.
fn override_text(line: &str) -> Option<&str> {
    let after_key = line.trim_start().strip_prefix(OVERRIDE)?;
    Some(after_key.strip_prefix(':')?.trim())
}
