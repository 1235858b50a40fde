//! Telling what a text says for real from its examples, and from a mere skeleton.

use super::inline::outside_code;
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

/// Whether `text` has nothing but frontmatter, `#` lines and blanks.
pub fn is_stub(text: &str) -> bool {
    without_frontmatter(text)
        .lines()
        .map(str::trim_start)
        .all(|line| line.is_empty() || line.starts_with('#'))
}

/// Whether the engine finds a stub too. To it, a BOM is content, and so is an opening `---` with a
/// blank after it.
pub fn is_stub_to_engine(text: &str) -> bool {
    let first_line = text.lines().next().unwrap_or_default();
    let has_inexact_opener = first_line.starts_with("---") && first_line != "---";
    is_stub(text) && !has_inexact_opener
}

fn without_frontmatter(text: &str) -> &str {
    let mut lines = text.split_inclusive('\n');
    let Some(opener) = lines.next().filter(|line| line.trim_end() == "---") else {
        return text;
    };
    let mut length = opener.len();
    for line in lines {
        length += line.len();
        if line.trim_end() == "---" {
            return &text[length..];
        }
    }
    text
}
