//! The verdicts that reviews record, such as `Verdict: GO` in `seal.md`.

use super::artifact::{DECISION_COVERAGE, ENG_REVIEW};
use crate::markdown::{Field, Heading, Scan, checkbox, indent};
use crate::text::{contains_any, strip_prefix_any_case};

const BLOCKERS: &str = "Blockers";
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
        } else if strip_prefix_any_case(section, "Acceptance criteria").is_some()
            && let Some((false, _)) = checkbox(line)
        {
            let problem = "the verdict is GO, but this criterion is not ticked";
            objections.push((line.trim(), problem));
        }
    }
    for line in open_blockers(scan) {
        let problem = "the verdict is GO, but this blocker is still listed";
        objections.push((line.trim(), problem));
    }
    objections
}

/// Which bullets are blockers.
#[derive(Clone, Copy)]
enum BlockerList {
    None,
    /// Those at column 0 of the section `## Blockers`.
    Section,
    /// Those that follow a `Blockers:` line, with an indent in this range. The first bullet narrows
    /// it, so that a deeper one is a detail.
    Labelled {
        least: usize,
        most: usize,
    },
}

/// The heading `Blockers / Follow-ups` also lists what blocks nothing, so under it only a
/// `Blockers:` line starts the blockers.
fn open_blockers<'a>(scan: &Scan<'a>) -> Vec<&'a str> {
    let mut blockers = Vec::new();
    let mut list = BlockerList::None;
    for line in scan.prose_lines() {
        if let Some(heading) = Heading::parse(line) {
            if heading.level <= 2 && heading.title.eq_ignore_ascii_case(BLOCKERS) {
                list = BlockerList::Section;
            } else if heading.level <= 2 || !matches!(list, BlockerList::Section) {
                list = BlockerList::None;
            }
            continue;
        }
        let bullet = bullet_text(line.trim_start());
        let depth = indent(line);
        let mut item = None;
        match (Field::parse(line), list) {
            (Some(field), _) if field.key.eq_ignore_ascii_case(BLOCKERS) => {
                // If the label is a bullet itself, the bullets beside it are about other things.
                let least = if bullet.is_some() { depth + 1 } else { 0 };
                let most = usize::MAX;
                list = BlockerList::Labelled { least, most };
                item = Some(bullet_text(field.value).unwrap_or(field.value));
            }
            (Some(field), _) if strip_prefix_any_case(field.key, "Follow-up").is_some() => {
                list = BlockerList::None;
            }
            (_, BlockerList::Section) if depth == 0 => item = bullet,
            (_, BlockerList::Labelled { least, most }) => {
                if depth < least || (depth == 0 && bullet.is_none()) {
                    list = BlockerList::None;
                } else if bullet.is_some() && depth <= most {
                    list = BlockerList::Labelled { least, most: depth };
                    item = bullet;
                }
            }
            _ => {}
        }
        if item.is_some_and(is_open) {
            blockers.push(line);
        }
    }
    blockers
}

fn bullet_text(line: &str) -> Option<&str> {
    match line.split_once(char::is_whitespace)? {
        ("-" | "*" | "+", text) => Some(text),
        _ => None,
    }
}

fn is_open(blocker: &str) -> bool {
    let text = blocker.trim_start_matches([' ', '*', '_', '`', '(', '<']);
    let is_closed = |start: &&str| strip_prefix_any_case(text, start).is_some();
    let first_word = text.split([' ', '.', ',', ';']).next();
    text.contains(char::is_alphanumeric)
        && !text.eq_ignore_ascii_case("no")
        && first_word != Some("0")
        && !CLOSED_BLOCKER_STARTS.iter().any(is_closed)
}
