//! The parts of a text that are not meant for real.

use super::code_span::outside_code;
use super::lines::lines;
use crate::text::{Span, contains_any, strip_bom};

const COMMENT_START: &str = "<!--";
const COMMENT_END: &str = "-->";

/// The fenced code and HTML comments of a text. An id or a link in them is only an example.
#[derive(Debug, Default)]
pub struct Examples {
    /// In order, and without overlaps.
    spans: Vec<Span>,
}

impl Examples {
    pub fn new(text: &str) -> Self {
        if !contains_any(text, &["```", "~~~", COMMENT_START]) {
            return Self::default();
        }
        let mut spans = Vec::new();
        let mut in_comment = false;
        for line in lines(text) {
            if line.fenced {
                spans.push(Span::locate(line.whole, text));
                continue;
            }
            let mut rest = line.whole;
            while !rest.is_empty() {
                if !in_comment {
                    let Some(start) = find_comment_start(rest) else {
                        break;
                    };
                    rest = &rest[start..];
                }
                let end = rest.find(COMMENT_END);
                in_comment = end.is_none();
                let length = end.map_or(rest.len(), |end| end + COMMENT_END.len());
                spans.push(Span::locate(&rest[..length], text));
                rest = &rest[length..];
            }
        }
        Self { spans }
    }

    /// Whether `offset` lies in an example.
    pub fn contains(&self, offset: usize) -> bool {
        let index = self.spans.partition_point(|span| span.end <= offset);
        self.spans
            .get(index)
            .is_some_and(|span| span.start <= offset)
    }
}

/// The lines of `text` that start in no fence or comment and are not blank, each up to its first
/// comment.
pub fn prose_lines(text: &str) -> Vec<&str> {
    let examples = Examples::new(text);
    let mut prose = Vec::new();
    for line in strip_bom(text).lines() {
        let content = line.trim_start();
        if content.is_empty() || examples.contains(Span::locate(content, text).start) {
            continue;
        }
        let end = find_comment_start(line).unwrap_or(line.len());
        prose.push(line[..end].trim_end());
    }
    prose
}

/// The offset of the first `<!--` of `line` that is in no code span.
fn find_comment_start(line: &str) -> Option<usize> {
    // Most lines are passed over here, before the slower search for code spans.
    if !line.contains('<') {
        return None;
    }
    for part in outside_code(line) {
        if let Some(offset) = part.find(COMMENT_START) {
            return Some(Span::locate(part, line).start + offset);
        }
    }
    None
}
