//! The verdicts that reviews record, such as `Verdict: GO` in `seal.md`.

use super::artifact::{DECISION_COVERAGE, ENG_REVIEW};
use crate::markdown::{Heading, Scan, checkbox};
use crate::text::{contains_any, strip_prefix_any_case};

/// How a bullet under `Blockers` starts if it blocks nothing.
const CLOSED_BLOCKER_STARTS: [&str; 8] = [
    "none", "no ", "no.", "n/a", "resolved", "closed", "[x]", "~~",
];

/// The verdict of `seal.md`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Go,
    NoGo,
}

impl Verdict {
    /// The verdict of a seal, and where it is written.
    ///
    /// "NO-GO" can also stand in the prose of a workspace that passed, so nothing but the first
    /// `Verdict` field counts.
    pub fn find<'a>(scan: &Scan<'a>) -> Option<(Self, &'a str)> {
        let written = scan.field("Verdict")?;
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

/// The verdict of the review called `name`, if it asks for more work, as `NEEDS REPLAN` does.
pub fn find_needs_work<'a>(name: &str, scan: &Scan<'a>) -> Option<&'a str> {
    let key = match name {
        DECISION_COVERAGE => "Decision coverage",
        ENG_REVIEW => "Implementation readiness",
        _ => return None,
    };
    if !contains_any(scan.text(), &["EEDS", "eeds"]) {
        return None;
    }
    let value = scan.field(key)?;
    strip_prefix_any_case(value, "NEEDS")?;
    Some(value)
}

/// Each line of a seal that would contradict a GO, and how.
pub fn find_objections<'a>(scan: &Scan<'a>) -> Vec<(&'a str, &'static str)> {
    let mut objections = Vec::new();
    let mut section = "";
    for line in scan.prose_lines() {
        if let Some(heading) = Heading::parse(line)
            && heading.level <= 2
        {
            section = heading.title;
        } else if let Some(problem) = contradiction(section, line) {
            objections.push((line.trim(), problem));
        }
    }
    objections
}

/// How `line`, in the section with this `title`, contradicts a GO.
fn contradiction(title: &str, line: &str) -> Option<&'static str> {
    if strip_prefix_any_case(title, "Acceptance criteria").is_some() {
        let (is_ticked, _) = checkbox(line)?;
        return (!is_ticked).then_some("the verdict is GO, but this criterion is not ticked");
    }
    // The newer heading `Blockers / Follow-ups` also lists what blocks nothing.
    if title.eq_ignore_ascii_case("Blockers") && is_open_blocker(line) {
        return Some("the verdict is GO, but this blocker is still listed");
    }
    None
}

fn is_open_blocker(line: &str) -> bool {
    let Some(("-" | "*" | "+", item)) = line.split_once(char::is_whitespace) else {
        return false;
    };
    let item = item.trim_start_matches([' ', '*', '_', '`', '(']);
    let is_closed = |start: &&str| strip_prefix_any_case(item, start).is_some();
    item.contains(char::is_alphanumeric)
        && !item.eq_ignore_ascii_case("no")
        && !CLOSED_BLOCKER_STARTS.iter().any(is_closed)
}
