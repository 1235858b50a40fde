//! Lines that were meant as gates, but which the engine takes for prose.

use crate::markdown::{MARKUP_CHARS, strip_list_marker};
use crate::model::ParseProblem;
use crate::text::{Span, excerpt, is_digits, split_while, strip_bom};

const COLONS: [char; 2] = [':', '：'];
const NO_BREAK_SPACES: [char; 2] = ['\u{a0}', '\u{202f}'];

/// `* [ ] G1: held`, `- [~] G1: held`, `- [ ] **G1:** held` and the like.
pub(super) struct MisspeltGate<'a> {
    pub id: &'a str,
    pub problem: ParseProblem<'a>,
    /// Whether an attribute or an `ABANDON:` line needs it, which makes the ledger malformed.
    pub is_relied_on: bool,
    /// Whether the line alone shows what it is. `- [ ] https://example.org` also has a box, a word
    /// and a colon.
    pub is_unambiguous: bool,
}

impl<'a> MisspeltGate<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let (tick, item) = split_checkbox(strip_bom(line))?;
        let (written_id, after_id) =
            split_while(item, |c| !c.is_whitespace() && !COLONS.contains(&c));
        let id = written_id.trim_matches(MARKUP_CHARS);
        if id.is_empty() || (!is_usual_id(id) && !after_id.starts_with(':')) {
            return None;
        }

        let mut title = without_separator(after_id);
        let (emphasis, _) = split_while(written_id, |c| MARKUP_CHARS.contains(&c));
        let is_emphasis_open = !written_id.ends_with(emphasis);
        if is_emphasis_open {
            title = without_closing_mark(title, emphasis);
        }

        let before_title = &line[..Span::locate(title.trim_start(), line).start];
        let cause = if before_title.contains(NO_BREAK_SPACES) {
            "it has a no-break space where a plain one belongs"
        } else if is_emphasis_open {
            "the emphasis on its id runs past the colon, which a blank must follow"
        } else {
            "a gate is `- [ ] `, its id, a colon and a blank"
        };
        let item = format!("{id}: {}", title.trim_start());
        let problem = match tick.trim() {
            "" => ParseProblem::near_miss(line, "a gate", cause, format!("- [ ] {item}")),
            "x" | "X" => ParseProblem::near_miss(line, "a gate", cause, format!("- [x] {item}")),
            unknown => unknown_tick_problem(line, unknown),
        };
        Some(Self {
            id,
            problem,
            is_relied_on: false,
            is_unambiguous: is_usual_id(id) || title.starts_with(char::is_whitespace),
        })
    }
}

/// What is in the box of a list item, and what follows the box.
fn split_checkbox(line: &str) -> Option<(&str, &str)> {
    let in_box = strip_list_marker(line)?.trim_start().strip_prefix('[')?;
    let (tick, item) = in_box.split_once(']')?;
    // A longer text in brackets is a link or a tag, and `[1]` is a footnote. An emoji may take two
    // characters.
    let is_word = tick.contains(|c: char| c.is_alphanumeric() && !matches!(c, 'x' | 'X'));
    if is_word || tick.trim().chars().count() > 2 || item.starts_with('(') {
        return None;
    }
    Some((tick, item.trim_start()))
}

/// Whether `id` looks like `G1` or `AC-001`.
fn is_usual_id(id: &str) -> bool {
    ["AC-", "G-", "G"]
        .iter()
        .any(|prefix| id.strip_prefix(prefix).is_some_and(is_digits))
}

/// What follows the colon after an id, or the dash that stands for it in `- [ ] G1 — held`.
fn without_separator(after_id: &str) -> &str {
    let rest = after_id.trim_start();
    let title = rest
        .strip_prefix(COLONS)
        .or_else(|| rest.strip_prefix(['—', '–', '-']));
    title.unwrap_or(after_id)
}

/// The emphasis of `**G1:** held` ends before the title, and that of `**G1: held**` after it.
fn without_closing_mark<'a>(title: &'a str, mark: &str) -> &'a str {
    let stripped = title
        .strip_prefix(mark)
        .or_else(|| title.trim_end().strip_suffix(mark));
    stripped.unwrap_or(title)
}

/// There is no fix, since a tick such as `[~]` may mean begun, waived or dropped.
fn unknown_tick_problem<'a>(line: &'a str, tick: &str) -> ParseProblem<'a> {
    let message = format!(
        "the engine does not read this as a gate: it knows no `[{}]`",
        excerpt(tick)
    );
    let help = "write `[ ]` until the gate is met, and then `[x]`";
    ParseProblem::new(strip_bom(line).trim(), message, help)
}
