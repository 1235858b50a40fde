//! What completion offers, and the word at the cursor that each item replaces.

use crate::ide::target::word_around;
use crate::markdown::Field;
use crate::text::Span;
use crate::workspace::Document;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Key,
    Value,
    Id,
    /// Its text has the tab stops `$0` to `$9`, and no other `$`.
    Template,
}

#[derive(Debug)]
pub struct Item {
    pub label: String,
    pub kind: ItemKind,
    pub detail: Option<String>,
    pub text: String,
    /// What `text` replaces.
    pub span: Span,
}

/// A line up to the cursor. In `gate: blo`, the lead is `gate: ` and the word is `blo`.
#[derive(Clone, Copy, Debug)]
pub(super) struct LinePrefix<'a> {
    pub text: &'a str,
    pub lead: &'a str,
    pub word: &'a str,
    pub word_span: Span,
}

impl<'a> LinePrefix<'a> {
    pub fn new(document: &'a Document, offset: usize) -> Option<Self> {
        let source = document.text();
        let line_start = document.line_around(offset).start.min(offset);
        let text = Span::new(line_start, offset).slice(source);
        let word = Span::new(word_around(source, offset).start, offset)
            .slice(source)
            .trim_start_matches(['-', '.']);
        Some(Self {
            text,
            lead: text.strip_suffix(word)?,
            word,
            word_span: Span::new(offset - word.len(), offset),
        })
    }

    /// The field that the word belongs to. Its value is what stands before the word.
    pub fn field(self) -> Option<Field<'a>> {
        Field::parse(self.lead)
    }

    /// The key of the field, if the word is the start of its value.
    pub fn key_before_word(self) -> Option<&'a str> {
        let field = self.field()?;
        field.value.is_empty().then_some(field.key)
    }

    /// Whether the slice `text` is the word itself, and not an equal text elsewhere. A half-typed
    /// `## SLICE-00` already defines an id, which must not be offered back.
    pub fn is_being_typed(self, text: &str) -> bool {
        text.as_ptr() == self.word.as_ptr()
    }

    pub fn item(self, kind: ItemKind, label: impl Into<String>, detail: Option<&str>) -> Item {
        let label = label.into();
        let text = if self.lead.ends_with([':', '=']) {
            format!(" {label}")
        } else {
            label.clone()
        };
        Item {
            label,
            kind,
            detail: detail.map(String::from),
            text,
            span: self.word_span,
        }
    }

    /// An item that inserts a key and its `separator`.
    pub fn key_item(self, name: &str, separator: &str, meaning: &str) -> Item {
        let mut item = self.item(ItemKind::Key, name, Some(meaning));
        item.text = format!("{name}{separator}");
        item
    }

    pub fn value_item(self, value: impl Into<String>) -> Item {
        self.item(ItemKind::Value, value, None)
    }

    pub fn value_items<T: Into<String>>(self, values: impl IntoIterator<Item = T>) -> Vec<Item> {
        values
            .into_iter()
            .map(|value| self.value_item(value))
            .collect()
    }
}
