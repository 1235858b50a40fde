//! The acceptance criteria, as the engine finds them.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::markdown::{Scan, section_title};
use crate::model::ids::is_word_byte;
use crate::text::{is_digits, split_while};

pub(super) const TITLE: &str = "Acceptance criteria";
const PREFIX: &str = "AC-";
pub(super) const ID_LENGTH: usize = "AC-001".len();

/// Whether the engine takes `line` for the `## Acceptance criteria` heading.
pub(super) fn is_engine_heading(line: &str) -> bool {
    let Some(rest) = line.trim().strip_prefix("##") else {
        return false;
    };
    rest.starts_with(|c: char| c.is_ascii_whitespace())
        && rest.trim_ascii_start().eq_ignore_ascii_case(TITLE)
}

/// Whether some engine ends the section of criteria at `line`. Older ones end it at `## ` even in
/// an example, and newer ones also at `# ` and at an indented heading.
pub(super) fn ends_section(line: &str, is_example: bool) -> bool {
    let trimmed = line.trim_start();
    let is_newer_end = trimmed.starts_with("# ") || section_title(trimmed).is_some();
    section_title(line).is_some() || (is_newer_end && !is_example)
}

/// Each id that every engine finds under the first `## Acceptance criteria`, with repeats. Newer
/// ones pass over fenced code and comments.
pub(super) fn find_criteria<'a>(scan: &Scan<'a>) -> Vec<&'a str> {
    let from_heading = scan
        .lines()
        .map(|line| line.whole)
        .skip_while(|line| !is_engine_heading(line));
    let mut criteria = Vec::new();
    for line in from_heading.skip(1) {
        if ends_section(line, scan.is_example(line)) {
            break;
        }
        for (start, id) in criterion_substrings(line) {
            let before = line.as_bytes()[..start].last();
            let after = line.as_bytes().get(start + id.len());
            if !before.is_some_and(is_word_byte)
                && !after.is_some_and(is_word_byte)
                && !scan.is_example(id)
            {
                criteria.push(id);
            }
        }
    }
    criteria
}

/// Every `AC-` with three digits in `text`, even inside a longer word, with its offset.
pub fn criterion_substrings(text: &str) -> impl Iterator<Item = (usize, &str)> {
    // This runs on each line of a spec, and to set a search up takes longer than the search.
    static FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(PREFIX));
    FINDER
        .find_iter(text.as_bytes())
        .filter_map(|start| Some((start, text.get(start..start + ID_LENGTH)?)))
        .filter(|(_, id)| is_digits(&id[PREFIX.len()..]))
}

/// Every `AC-` in `text` with all the digits that follow it, even inside a longer word.
pub fn criterion_tokens(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices(PREFIX).filter_map(|(start, _)| {
        let (digits, _) = split_while(&text[start + PREFIX.len()..], |c| c.is_ascii_digit());
        if digits.is_empty() {
            return None;
        }
        Some(&text[start..start + PREFIX.len() + digits.len()])
    })
}
