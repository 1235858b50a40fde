//! What one text is made of: its lines, fences, comments, headings and fields.

use std::sync::OnceLock;

use super::inline::outside_code;
use super::line_kinds::{Heading, key_and_value};
use super::lines::{Line, LineEnd, line_ends, record_read};
use crate::text::{BOM, Span, contains_any, strip_bom};

const COMMENT_START: &str = "<!--";
const COMMENT_END: &str = "-->";
/// What may stand around a key or a value without changing it.
const DECORATION: [char; 4] = [' ', '\t', '*', '`'];

/// The structure of one text. Each part is found when it is first asked for, and then kept: most
/// files of a workspace are only searched for a few words, and never cut into lines.
#[derive(Debug, Default)]
pub struct Scan<'a> {
    text: &'a str,
    /// The scan of what follows the BOM, if there is one.
    body: Option<Box<Scan<'a>>>,
    has_fence_marks: OnceLock<bool>,
    // These hold offsets. A cell of slices would keep a scan from being lent for a shorter time.
    line_ends: OnceLock<Vec<LineEnd>>,
    /// Fenced code and comments, in order and without overlaps.
    examples: OnceLock<Vec<Span>>,
    prose_lines: OnceLock<Vec<Span>>,
    heading_lines: OnceLock<Vec<Span>>,
    fields: OnceLock<Vec<(Span, Span)>>,
}

/// Which lines a reader passes over. The engine's readers do not agree on that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mask {
    Nothing,
    Fences,
    /// Fenced code, and each line that starts inside a comment.
    Examples,
    /// Fenced code, and all lines from one that starts with `<!--` to one that has `-->`.
    FencesAndCommentLines,
    /// The lines from any three backticks to the next three. Tildes do not count.
    BacktickPairs,
}

impl<'a> Scan<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut scan = Self {
            text,
            ..Self::default()
        };
        if let Some(text) = text.strip_prefix(BOM) {
            scan.body = Some(Box::new(Self {
                text,
                ..Self::default()
            }));
        }
        scan
    }

    pub fn text(&self) -> &'a str {
        record_read(self.text);
        self.text
    }

    /// The scan of the text without its BOM. To most of the engine's readers a BOM is part of the
    /// first line, which then is neither a heading nor a fence.
    pub fn without_bom(&self) -> &Self {
        self.body.as_deref().unwrap_or(self)
    }

    /// Whether three backticks or tildes stand anywhere. Most files have none.
    pub(super) fn has_fence_marks(&self) -> bool {
        *self
            .has_fence_marks
            .get_or_init(|| contains_any(self.text, &["```", "~~~"]))
    }

    pub fn lines(&self) -> impl ExactSizeIterator<Item = Line<'a>> {
        let mut rest = self.text();
        let ends = self
            .line_ends
            .get_or_init(|| line_ends(rest, self.has_fence_marks()));
        ends.iter().map(move |end| end.take_line(&mut rest))
    }

    /// Each line, and whether `mask` hides it.
    pub fn masked_lines(&self, mask: Mask) -> impl Iterator<Item = (Line<'a>, bool)> {
        let mut is_open = false;
        self.lines().map(move |line| {
            let is_hidden = match mask {
                Mask::Nothing => false,
                Mask::Fences => line.fenced,
                Mask::Examples => self.is_example(line.text),
                Mask::FencesAndCommentLines => {
                    let is_comment = is_open
                        || (!line.fenced && line.text.trim_start().starts_with(COMMENT_START));
                    is_open = is_comment && !line.text.contains(COMMENT_END);
                    line.fenced || is_comment
                }
                Mask::BacktickPairs => {
                    is_open ^= line.text.trim_start().starts_with("```");
                    is_open
                }
            };
            (line, is_hidden)
        })
    }

    /// The text of each line that `mask` does not hide.
    pub fn outside(&self, mask: Mask) -> impl Iterator<Item = &'a str> {
        self.masked_lines(mask)
            .filter(|(_, is_hidden)| !is_hidden)
            .map(|(line, _)| line.text)
    }

    /// The text of each line outside fenced code.
    pub fn unfenced(&self) -> impl Iterator<Item = &'a str> {
        self.lines().filter_map(|line| line.prose())
    }

    /// Whether the slice `part` starts in fenced code or a comment. An id or a link there is only
    /// an example.
    pub fn is_example(&self, part: &str) -> bool {
        self.is_example_at(Span::locate(part, self.text).start)
    }

    #[inline]
    pub fn is_example_at(&self, offset: usize) -> bool {
        let examples = self.examples.get_or_init(|| self.find_examples());
        let index = examples.partition_point(|span| span.end <= offset);
        examples.get(index).is_some_and(|span| span.start <= offset)
    }

    /// The lines that start in no fence or comment and are not blank, each up to its first comment.
    pub fn prose_lines(&self) -> impl Iterator<Item = &'a str> {
        let text = self.text();
        let spans = self.prose_lines.get_or_init(|| self.find_prose_lines());
        spans.iter().map(move |span| span.slice(text))
    }

    /// Each heading outside fenced code, with its line.
    pub fn headings(&self) -> impl Iterator<Item = (&'a str, Heading<'a>)> {
        let spans = self.heading_lines.get_or_init(|| {
            let lines = self
                .unfenced()
                .filter(|line| Heading::parse(line).is_some());
            lines.map(|line| self.span(line)).collect()
        });
        spans.iter().filter_map(|span| {
            let line = span.slice(self.text);
            Some((line, Heading::parse(line)?))
        })
    }

    /// The value of the first `key: value` line or `| key | value |` row outside fences and
    /// comments, in any letter case and behind any bullet, quote or heading marks.
    pub fn field(&self, key: &str) -> Option<&'a str> {
        for (written_key, value) in self.fields.get_or_init(|| self.find_fields()) {
            if written_key.slice(self.text).eq_ignore_ascii_case(key) {
                return Some(value.slice(self.text));
            }
        }
        None
    }

    fn span(&self, part: &str) -> Span {
        Span::locate(part, self.text)
    }

    fn find_examples(&self) -> Vec<Span> {
        let mut spans = Vec::new();
        if !self.has_fence_marks() && !contains_any(self.text, &[COMMENT_START]) {
            return spans;
        }
        let mut in_comment = false;
        for line in self.lines() {
            if line.fenced {
                spans.push(self.span(line.whole));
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
                spans.push(self.span(&rest[..length]));
                rest = &rest[length..];
            }
        }
        spans
    }

    fn find_prose_lines(&self) -> Vec<Span> {
        let mut prose = Vec::new();
        for (number, line) in self.lines().enumerate() {
            let line = if number == 0 {
                strip_bom(line.text)
            } else {
                line.text
            };
            let content = line.trim_start();
            if content.is_empty() || self.is_example(content) {
                continue;
            }
            let end = find_comment_start(line).unwrap_or(line.len());
            prose.push(self.span(line[..end].trim_end()));
        }
        prose
    }

    fn find_fields(&self) -> Vec<(Span, Span)> {
        let mut fields = Vec::new();
        for line in self.prose_lines() {
            let line = line.trim_start_matches([' ', '\t', '>', '#', '-', '+', '*']);
            if let Some((key, value)) = key_and_value(line) {
                let key = self.span(key.trim_matches(DECORATION));
                fields.push((key, self.span(value.trim_matches(DECORATION))));
            }
        }
        fields
    }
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
