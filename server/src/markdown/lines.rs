//! Lines, and which of them are fenced code.

use super::fence::Fence;
use super::list_fence::ListFences;
use crate::text::find;

/// One line. Only LF ends a line, as in the engine.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// The line without its LF or CRLF.
    pub text: &'a str,
    /// The line with its ending.
    pub whole: &'a str,
    /// Whether it is a fence line, or lies between two.
    pub fenced: bool,
    /// Whether that fence belongs to a list item. Such a fence is always closed.
    pub(super) is_in_list_fence: bool,
}

impl<'a> Line<'a> {
    pub fn is_blank(&self) -> bool {
        // The end of a line tells sooner than its start, which is often indented.
        self.text.trim_end().is_empty()
    }

    /// The LF or CRLF; empty on a last line that has none.
    pub fn ending(&self) -> &'a str {
        &self.whole[self.text.len()..]
    }

    /// The text, unless it is fenced code.
    pub fn prose(&self) -> Option<&'a str> {
        if self.fenced { None } else { Some(self.text) }
    }
}

/// Every line of `text`.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    Lines {
        rest: text,
        open_fence: None,
        list_fences: ListFences::default(),
    }
}

struct Lines<'a> {
    rest: &'a str,
    open_fence: Option<Fence<'a>>,
    list_fences: ListFences,
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let length = match memchr::memchr(b'\n', self.rest.as_bytes()) {
            Some(newline) => newline + 1,
            None => self.rest.len(),
        };
        let (whole, rest) = self.rest.split_at(length);
        self.rest = rest;
        let ending_length = match whole.as_bytes() {
            [.., b'\r', b'\n'] => 2,
            [.., b'\r' | b'\n'] => 1,
            _ => 0,
        };
        let text = &whole[..length - ending_length];

        let was_in_fence = self.open_fence.is_some();
        let is_in_list_fence = !was_in_fence && self.list_fences.read(text, rest);
        if !is_in_list_fence && let Some(fence) = Fence::parse(text) {
            match self.open_fence {
                Some(opener) if fence.closes(opener) => self.open_fence = None,
                None if fence.can_open() => self.open_fence = Some(fence),
                _ => {}
            }
        }
        Some(Line {
            text,
            whole,
            fenced: was_in_fence || is_in_list_fence || self.open_fence.is_some(),
            is_in_list_fence,
        })
    }
}

/// The text of every line outside fenced code.
pub fn unfenced(text: &str) -> impl Iterator<Item = &str> {
    lines(text).filter_map(|line| line.prose())
}

/// The text of each line that has `needle`, fenced or not. The other lines cost next to nothing.
pub(super) fn lines_containing<'a>(text: &'a str, needle: &str) -> Vec<&'a str> {
    let mut found = Vec::new();
    let mut rest = text;
    while let Some(offset) = find(rest, needle) {
        let start = rest[..offset].rfind('\n').map_or(0, |newline| newline + 1);
        let Some(line) = lines(&rest[start..]).next() else {
            break;
        };
        found.push(line.text);
        rest = &rest[start + line.whole.len()..];
    }
    found
}

/// How many bytes of spaces and tabs start `line`.
pub fn indent(line: &str) -> usize {
    line.bytes()
        .take_while(|byte| matches!(byte, b' ' | b'\t'))
        .count()
}
