//! Lines that were meant as gates, but which the engine takes for prose.

use crate::model::ParseProblem;
use crate::text::{Span, excerpt, strip_bom};

/// What may be wrapped around an id.
pub(super) const EMPHASIS: [char; 3] = ['*', '_', '`'];

/// `* [ ] G1: held`, `- [~] G1: held`, `- [ ] **G1:** held` and the like.
pub(super) struct MisspeltGate<'a> {
    pub id: &'a str,
    pub flaw: ParseProblem<'a>,
    /// Whether an attribute or an `ABANDON:` line needs it, which makes the ledger malformed.
    pub is_relied_on: bool,
    /// Whether the line alone shows what it is. `- [ ] https://example.org` also has a box, a word
    /// and a colon.
    pub is_plain: bool,
}

impl<'a> MisspeltGate<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let (mark, item) = checkbox(strip_bom(line))?;
        let end = item
            .find(|c: char| c.is_whitespace() || matches!(c, ':' | '：'))
            .unwrap_or(item.len());
        let (written, after) = item.split_at(end);
        let id = written.trim_matches(EMPHASIS);
        let after_colon = after.trim_start().strip_prefix([':', '：']);
        let is_usual = is_usual_id(id);
        if id.is_empty() || (!is_usual && !after.starts_with(':')) {
            return None;
        }
        let title = match after_colon {
            Some(title) => title,
            // In `- [ ] G1 — held`, the dash stands for the colon.
            None => after
                .trim_start()
                .strip_prefix(['—', '–', '-'])
                .unwrap_or(after),
        };
        // The emphasis of `**G1:** held` ends after the colon, and that of `**G1: held**` after the
        // title.
        let opener = &written[..written.len() - written.trim_start_matches(EMPHASIS).len()];
        let is_still_open = !opener.is_empty() && !written.ends_with(opener);
        let unmarked = title
            .strip_prefix(opener)
            .or_else(|| title.trim_end().strip_suffix(opener));
        let title = if is_still_open {
            unmarked.unwrap_or(title)
        } else {
            title
        };

        let is_plain = is_usual || title.starts_with(char::is_whitespace);
        let before_title = &line[..Span::locate(title.trim_start(), line).start];
        let cause = if before_title.contains(['\u{a0}', '\u{202f}']) {
            "it has a no-break space where a plain one belongs"
        } else if is_still_open {
            "the emphasis on its id runs past the colon, which a blank must follow"
        } else {
            "a gate is `- [ ] `, its id, a colon and a blank"
        };
        let flaw = match mark.trim() {
            "" | "x" | "X" => {
                let tick = if mark.trim().is_empty() { ' ' } else { 'x' };
                ParseProblem::near_miss(
                    line,
                    "a gate",
                    cause,
                    format!("- [{tick}] {id}: {}", title.trim_start()),
                )
            }
            // `[~]` may mean begun, waived or dropped, so there is no fix.
            other => ParseProblem::new(
                strip_bom(line).trim(),
                format!(
                    "the engine does not read this as a gate: it knows no `[{}]`",
                    excerpt(other)
                ),
                "write `[ ]` until the gate is met, and then `[x]`",
            ),
        };
        Some(Self {
            id,
            flaw,
            is_relied_on: false,
            is_plain,
        })
    }
}

/// What is in the box of a list item, and what follows the box.
fn checkbox(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start();
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let bullets: &[char] = if unnumbered.len() < line.len() {
        &['.', ')']
    } else {
        &['-', '*', '+']
    };
    let (mark, item) = unnumbered
        .strip_prefix(bullets)?
        .trim_start()
        .strip_prefix('[')?
        .split_once(']')?;
    // A longer text in brackets is a link or a tag, and `[1]` is a footnote. An emoji may take two
    // characters.
    let is_word = mark.contains(|c: char| c.is_alphanumeric() && !matches!(c, 'x' | 'X'));
    if is_word || mark.trim().chars().count() > 2 || item.starts_with('(') {
        return None;
    }
    Some((mark, item.trim_start()))
}

/// Whether `id` looks like `G1` or `AC-001`.
fn is_usual_id(id: &str) -> bool {
    let Some(number) = id
        .strip_prefix("AC-")
        .or_else(|| id.strip_prefix("G-"))
        .or_else(|| id.strip_prefix('G'))
    else {
        return false;
    };
    crate::model::is_digits(number)
}
