//! The verdicts that reviews record, such as `Verdict: GO` in `seal.md`.

use crate::markdown::{key_and_value, prose_lines};
use crate::text::strip_prefix_any_case;

/// What may stand around a key or a value without changing it.
const DECORATION: [char; 4] = [' ', '\t', '*', '`'];

/// The verdict of `seal.md`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Go,
    NoGo,
}

impl Verdict {
    /// The verdict in the `text` of a seal, and where it is written.
    ///
    /// "NO-GO" can also stand in the prose of a workspace that passed, so nothing but the first
    /// `Verdict` field counts.
    pub fn find(text: &str) -> Option<(Self, &str)> {
        let written = find_value(text, "Verdict")?;
        Some((Self::parse(written)?, written))
    }

    fn parse(written: &str) -> Option<Self> {
        let value = written.replace(['*', '`'], "").to_uppercase();
        if value.starts_with("NO-GO") || value.starts_with("NO GO") {
            return Some(Self::NoGo);
        }
        let rest = value.strip_prefix("GO")?;
        // `GO / NO-GO` is the template's own line.
        let is_choice = rest.trim_start().starts_with(['/', '|', '\\']);
        if is_choice || rest.starts_with(char::is_alphanumeric) {
            return None;
        }
        Some(Self::Go)
    }

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Go => "GO",
            Self::NoGo => "NO-GO",
        }
    }
}

/// The value of the first field called `key`, if it asks for more work, as `NEEDS REPLAN` does.
pub fn find_needs_work<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let value = find_value(text, key)?;
    strip_prefix_any_case(value, "NEEDS")?;
    Some(value)
}

/// The value of the first `key: value` line or `| key | value |` row outside fences and comments.
fn find_value<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    for line in prose_lines(text) {
        let line = line.trim_start_matches([' ', '\t', '>', '#', '-', '+', '*']);
        if let Some((written_key, value)) = key_and_value(line)
            && written_key
                .trim_matches(DECORATION)
                .eq_ignore_ascii_case(key)
        {
            return Some(value.trim_matches(DECORATION));
        }
    }
    None
}
