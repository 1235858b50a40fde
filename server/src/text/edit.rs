//! Replacements of spans.

use super::Span;

/// Puts `text` in the place of `span`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self {
            span,
            text: text.into(),
        }
    }

    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::replace(Span::at(offset), text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }

    /// The one edit of whole lines that turns `old` into `new`.
    pub fn difference(old: &str, new: &str) -> Self {
        let lines = |text| str::split_inclusive(text, '\n');
        let head: usize = lines(old)
            .zip(lines(new))
            .take_while(|(a, b)| a == b)
            .map(|(line, _)| line.len())
            .sum();
        let from_the_end = lines(&old[head..]).rev().zip(lines(&new[head..]).rev());
        let tail: usize = from_the_end
            .take_while(|(a, b)| a == b)
            .map(|(line, _)| line.len())
            .sum();
        Self::replace(
            Span::new(head, old.len() - tail),
            &new[head..new.len() - tail],
        )
    }

    /// `text` after `edits`. Insertions at one place keep their order; bytes that two edits cover go once.
    pub fn apply_all(mut edits: Vec<Self>, text: &str) -> String {
        edits.sort_by_key(|edit| edit.span);
        let mut result = String::with_capacity(text.len());
        let mut done = 0;
        for edit in edits {
            result.push_str(Span::new(done, edit.span.start).slice(text));
            result.push_str(&edit.text);
            done = done.max(edit.span.end);
        }
        result + Span::new(done, text.len()).slice(text)
    }
}
