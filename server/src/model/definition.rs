//! The ids in one file: where they are mentioned, and which mentions define them.

use super::artifact::TEST_PLAN;
use super::ids::{self, Family, Id, Mention};
use crate::markdown::{Heading, Scan, list_item};
use crate::text::{Span, strip_bom};

/// How far into its line a defining id may stand.
const MAX_LEAD_BYTES: usize = 48;
const MARKUP: [char; 4] = ['*', '_', '`', '['];

/// How an id is defined, the most formal way first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// `## DEC-001 Title`
    Heading,
    /// `- DEC-001: text`
    Item,
    /// `| DEC-001 | text |`
    Row,
    /// Any other line that the id leads. It will do as a definition, but is never a second one.
    Loose,
}

#[derive(Clone, Copy, Debug)]
pub struct Definition {
    pub id: Id,
    pub form: Form,
    pub span: Span,
}

#[derive(Debug)]
pub struct Index {
    /// In the order of the text, without those in fenced code and comments.
    pub mentions: Vec<Mention>,
    /// In the order of their ids.
    pub definitions: Vec<Definition>,
}

impl Index {
    /// The index of the file called `name`, which defines only the families that it owns.
    pub fn new(name: &str, scan: &Scan) -> Self {
        let text = scan.text();

        let mut mentions: Vec<Mention> = ids::scan(text).collect();
        let mut tests = Vec::new();
        if name == TEST_PLAN {
            tests.extend(ids::scan_tests(text));
        }
        mentions.retain(|mention| !scan.is_example_at(mention.span.start));
        tests.retain(|test| !scan.is_example_at(test.span.start));
        let mut definitions = Vec::new();
        for mention in mentions.iter().chain(&tests) {
            let family = mention.id.family;
            if !mention.is_shorthand
                && family.owners().contains(&name)
                && let Some(form) = definition_form(family, text, mention.span)
            {
                definitions.push(Definition {
                    id: mention.id,
                    form,
                    span: mention.span,
                });
            }
        }
        definitions.sort_by_key(|definition| definition.id);
        Self {
            mentions,
            definitions,
        }
    }

    pub fn defining(&self, id: Id) -> &[Definition] {
        self.with_key(id, |definition| definition.id)
    }

    pub fn in_family(&self, family: Family) -> &[Definition] {
        self.with_key(family, |definition| definition.id.family)
    }

    fn with_key<K: Ord>(&self, wanted: K, key: fn(&Definition) -> K) -> &[Definition] {
        let start = self
            .definitions
            .partition_point(|definition| key(definition) < wanted);
        let end = self
            .definitions
            .partition_point(|definition| key(definition) <= wanted);
        &self.definitions[start..end]
    }
}

/// How the mention at `span` defines its id, if it does.
fn definition_form(family: Family, text: &str, span: Span) -> Option<Form> {
    let before = line_before(text, span.start)?.trim_end_matches(MARKUP);
    let after = text[span.end..]
        .trim_start_matches(MARKUP)
        .trim_start_matches([']', ' ', '\t']);
    if family == Family::Slice {
        return slice_form(before);
    }
    match (family, written_form(before, after)?) {
        (Family::Test, Form::Row) => Some(Form::Row),
        (Family::Test, _) if after.starts_with(':') => Some(Form::Loose),
        (Family::Test, _) => None,
        // The tables of a spec often start their rows with the requirement or criterion that they
        // are about.
        (Family::Requirement | Family::Criterion | Family::Invariant, Form::Row) => {
            Some(Form::Loose)
        }
        (_, form) => Some(form),
    }
}

/// The text from the start of its line up to `offset`, unless that is too long to lead a
/// definition.
fn line_before(text: &str, offset: usize) -> Option<&str> {
    let earliest = offset.saturating_sub(MAX_LEAD_BYTES);
    let start = match memchr::memrchr(b'\n', &text.as_bytes()[earliest..offset]) {
        Some(newline) => earliest + newline + 1,
        None if earliest == 0 => 0,
        None => return None,
    };
    Some(strip_bom(&text[start..offset]))
}

/// Only a heading defines a slice. The rows of a slice index just refer to one.
fn slice_form(before: &str) -> Option<Form> {
    let title = Heading::parse(before)?.title;
    if title.is_empty() {
        return Some(Form::Heading);
    }
    if title.ends_with(':') || title.contains(char::is_alphabetic) {
        return None;
    }
    // `## ✅ SLICE-002` is lost on the engine, but it is where a reader finds the slice.
    Some(Form::Loose)
}

/// The form of a line that has this text `before` and `after` an id.
fn written_form(before: &str, after: &str) -> Option<Form> {
    if let Some(heading) = Heading::parse(before) {
        if heading.title.is_empty() {
            return Some(Form::Heading);
        }
        if heading.title.ends_with(':') {
            return Some(Form::Loose);
        }
    }
    if list_item(before) == Some("") {
        return Some(if after.starts_with(':') {
            Form::Item
        } else {
            Form::Loose
        });
    }
    match before.trim() {
        "|" if after.starts_with('|') => Some(Form::Row),
        "" | "|" | ">" => Some(Form::Loose),
        _ => None,
    }
}
