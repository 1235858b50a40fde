//! What hides text from a reader, and the links that are left.

use std::cell::LazyCell;

use memchr::memmem;

use super::lines::{lines, lines_with};
use crate::text::Span;

/// The fenced code and HTML comments of a text, in which nothing is meant for real.
#[derive(Debug, Default)]
pub struct Examples(Vec<Span>);

impl Examples {
    pub fn new(text: &str) -> Self {
        let mut spans = Vec::new();
        if ["```", "~~~", "<!--"]
            .iter()
            .all(|mark| memmem::find(text.as_bytes(), mark.as_bytes()).is_none())
        {
            return Self(spans);
        }
        let mut in_comment = false;
        for line in lines(text) {
            let mut rest = line.whole;
            while !rest.is_empty() {
                let hidden = match (line.fenced, in_comment) {
                    (true, _) => rest,
                    (false, true) => rest.split_inclusive("-->").next().unwrap_or(rest),
                    (false, false) => {
                        let opener = outside_code(rest)
                            .find_map(|part| part.find("<!--").map(|at| &part[at..]));
                        (rest, in_comment) = opener.map_or(("", false), |found| {
                            (&rest[Span::locate(found, rest).start..], true)
                        });
                        continue;
                    }
                };
                spans.push(Span::locate(hidden, text));
                (rest, in_comment) = (
                    &rest[hidden.len()..],
                    in_comment && !hidden.ends_with("-->"),
                );
            }
        }
        Self(spans)
    }

    pub fn hold(&self, offset: usize) -> bool {
        self.0
            .get(self.0.partition_point(|span| span.end <= offset))
            .is_some_and(|span| span.start <= offset)
    }
}

/// The parts of `line` that lie in no code span. What follows a span that is not closed counts as code.
fn outside_code(line: &str) -> impl Iterator<Item = &str> {
    let mut open = 0;
    let mut rest = line;
    std::iter::from_fn(move || {
        while !rest.is_empty() {
            let (part, ticks) = rest.split_at(rest.find('`').unwrap_or(rest.len()));
            rest = ticks.trim_start_matches('`');
            let (was_open, run) = (open, ticks.len() - rest.len());
            open = if open == 0 {
                run
            } else if open == run {
                0
            } else {
                open
            };
            if was_open == 0 {
                return Some(part);
            }
        }
        None
    })
}

/// The target of each `[text](target)` outside code and comments.
pub fn link_targets(text: &str) -> Vec<&str> {
    let examples = LazyCell::new(|| Examples::new(text));
    let mut targets = Vec::new();
    for line in lines_with(text, "](") {
        for part in outside_code(line) {
            let mut pieces = part.split("](");
            let mut before = pieces.next().unwrap_or_default();
            for piece in pieces {
                // `list[0](x)` is code that nobody marked as such.
                let is_index = before.rsplit_once('[').is_some_and(|(lead, _)| {
                    lead.ends_with(|c: char| c.is_alphanumeric() || c == '\\')
                });
                targets.extend(target_at_start(piece).filter(|target| {
                    !is_index && !examples.hold(Span::locate(target, text).start)
                }));
                before = piece;
            }
        }
    }
    targets
}

fn target_at_start(text: &str) -> Option<&str> {
    if let Some(bracketed) = text.strip_prefix('<') {
        return bracketed.split_once('>').map(|(target, _)| target);
    }
    let inside = text.split_once(')')?.0.trim();
    let (target, title) = inside.split_once(' ').unwrap_or((inside, "\""));
    (!target.contains('(') && title.trim_start().starts_with(['"', '\''])).then_some(target)
}
