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
        let prefix = equal_lines_length(old.split_inclusive('\n'), new.split_inclusive('\n'));
        let suffix = equal_lines_length(
            old[prefix..].split_inclusive('\n').rev(),
            new[prefix..].split_inclusive('\n').rev(),
        );
        Self::replace(
            Span::new(prefix, old.len() - suffix),
            &new[prefix..new.len() - suffix],
        )
    }

    /// `text` after `edits`. Insertions at one place keep their order; bytes that two edits cover
    /// go once.
    pub fn apply_all(mut edits: Vec<Self>, text: &str) -> String {
        edits.sort_by_key(|edit| edit.span);
        let mut result = String::with_capacity(text.len());
        let mut copied_to = 0;
        for edit in edits {
            result.push_str(Span::new(copied_to, edit.span.start).slice(text));
            result.push_str(&edit.text);
            copied_to = copied_to.max(edit.span.end);
        }
        result + Span::new(copied_to, text.len()).slice(text)
    }
}

/// The bytes in the lines that `old` and `new` both start with.
fn equal_lines_length<'a>(
    old: impl Iterator<Item = &'a str>,
    new: impl Iterator<Item = &'a str>,
) -> usize {
    let mut length = 0;
    for (old_line, new_line) in old.zip(new) {
        if old_line != new_line {
            break;
        }
        length += old_line.len();
    }
    length
}
