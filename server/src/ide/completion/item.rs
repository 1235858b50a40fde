//! What completion offers, and the word at the cursor that each item replaces.

use crate::ide::target::word_around;
use crate::markdown::Field;
use crate::model::ids::Family;
use crate::text::{Span, strip_prefix_any_case};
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
    /// The line from the start of the word on, and so with what follows the cursor.
    from_word: &'a str,
    /// Where the word ends, if the cursor is inside it.
    word_end: usize,
}

impl<'a> LinePrefix<'a> {
    pub fn new(document: &'a Document, offset: usize) -> Option<Self> {
        let source = document.text();
        let line = document.line_around(offset);
        let text = Span::new(line.start.min(offset), offset).slice(source);
        let whole_word = word_around(source, offset);
        let word = Span::new(whole_word.start, offset)
            .slice(source)
            .trim_start_matches(['-', '.']);
        let word_start = offset - word.len();
        // A full stop or a dash after the word is punctuation.
        let tail = Span::new(offset, whole_word.end)
            .slice(source)
            .trim_end_matches(['-', '.']);
        Some(Self {
            text,
            lead: text.strip_suffix(word)?,
            word,
            word_span: Span::new(word_start, offset),
            from_word: Span::new(word_start, line.end.max(offset)).slice(source),
            word_end: offset + tail.len(),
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

    /// Fits `items`, which replace the word up to the cursor, to what is on the line already.
    pub fn fit(self, mut items: Vec<Item>) -> Vec<Item> {
        let start = self.word_span.start;
        let whole_word = self
            .from_word
            .get(..self.word_end - start)
            .unwrap_or_default();
        let is_offered = items.iter().any(|item| item.label == whole_word);
        let id_length = id_length(self.from_word);
        for item in &mut items {
            let length = match item.kind {
                ItemKind::Template => continue,
                _ if is_offered => whole_word.len(),
                ItemKind::Id | ItemKind::Value if id_length > 0 => id_length,
                // An id is typed into prose, so the word right after it is the user's own.
                ItemKind::Id => 0,
                _ if self.word.is_empty() => 0,
                _ => whole_word.len(),
            };
            let length = length.max(self.word.len());
            item.span.end = start + length;
            // In `sta|tus: open`, the colon is there already.
            let rest = self.from_word.get(length..).unwrap_or_default();
            if let Some(separator) = item.text.strip_prefix(&item.label)
                && !separator.is_empty()
                && rest.trim_start().starts_with(separator.trim())
            {
                item.text.clone_from(&item.label);
            }
        }
        // While a list is open, Enter takes an item. After a word that is complete, the user means
        // it to start a new line, even if longer words start with this one, as `T10` does with `T1`.
        let is_complete = |item: &Item| item.span == self.word_span && item.text == self.word;
        if items.iter().any(is_complete) {
            items.clear();
        }
        items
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

/// The length of the id that starts `text`, in any letter case, or 0 if none does.
fn id_length(text: &str) -> usize {
    // The number of a question has a date in it.
    let mut prefixes = vec![("q-", "0123456789-")];
    prefixes.extend(Family::all().map(|family| (family.prefix(), "0123456789")));
    for (prefix, characters) in prefixes {
        let Some(rest) = strip_prefix_any_case(text, prefix) else {
            continue;
        };
        let end = rest.find(|c| !characters.contains(c)).unwrap_or(rest.len());
        let number = rest[..end].trim_end_matches('-');
        if !number.is_empty() {
            return prefix.len() + number.len();
        }
    }
    0
}
