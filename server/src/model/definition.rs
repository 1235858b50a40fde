//! The ids in one file: where they are mentioned, and which mentions define them.

use super::artifact::TEST_PLAN;
use super::ids::{self, Family, Id, Mention};
use crate::markdown::{Examples, Heading, list_item};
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
    pub fn new(name: &str, text: &str) -> Self {
        let mut mentions: Vec<Mention> = ids::scan(text).collect();
        let tests: Vec<Mention> = if name == TEST_PLAN {
            ids::scan_tests(text).collect()
        } else {
            Vec::new()
        };
        let examples = if mentions.is_empty() && tests.is_empty() {
            Examples::default()
        } else {
            Examples::new(text)
        };
        mentions.retain(|mention| !examples.hold(mention.span.start));
        let owned = mentions
            .iter()
            .filter(|mention| mention.id.family.owners().contains(&name) && !mention.is_shorthand);
        let mut definitions: Vec<Definition> = owned
            .chain(tests.iter().filter(|test| !examples.hold(test.span.start)))
            .filter_map(|&Mention { id, span, .. }| {
                Some(Definition {
                    id,
                    form: form_of(id.family, text, span)?,
                    span,
                })
            })
            .collect();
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
        let from = &self.definitions[self
            .definitions
            .partition_point(|definition| key(definition) < wanted)..];
        &from[..from.partition_point(|definition| key(definition) == wanted)]
    }
}

fn form_of(family: Family, text: &str, span: Span) -> Option<Form> {
    let window = span.start.saturating_sub(MAX_LEAD_BYTES);
    let newline = memchr::memrchr(b'\n', &text.as_bytes()[window..span.start]);
    let line_start = newline
        .map(|at| window + at + 1)
        .or((window == 0).then_some(0))?;
    let lead = strip_bom(&text[line_start..span.start]).trim_end_matches(MARKUP);
    let after = text[span.end..]
        .trim_start_matches(MARKUP)
        .trim_start_matches([']', ' ', '\t']);
    let written = match Heading::parse(lead) {
        Some(heading) if heading.title.is_empty() => Form::Heading,
        Some(heading) if heading.title.ends_with(':') => Form::Loose,
        // `## ✅ SLICE-002` is lost on the engine, but it is where a reader finds the slice.
        Some(heading)
            if family == Family::Slice && !heading.title.contains(char::is_alphabetic) =>
        {
            return Some(Form::Loose);
        }
        _ if lead.trim() == "|" && after.starts_with('|') => Form::Row,
        _ if list_item(lead) == Some("") && after.starts_with(':') => Form::Item,
        _ if matches!(lead.trim(), "" | "|" | ">") || list_item(lead) == Some("") => Form::Loose,
        _ => return None,
    };
    match (family, written) {
        // The rows of a slice index only refer to slices.
        (Family::Slice, Form::Heading) | (Family::Test, Form::Row) => Some(written),
        (Family::Slice, _) => None,
        (Family::Test, _) => after.starts_with(':').then_some(Form::Loose),
        // The tables of a spec often start their rows with the requirement or criterion that they are about.
        (Family::Requirement | Family::Criterion | Family::Invariant, Form::Row) => {
            Some(Form::Loose)
        }
        _ => Some(written),
    }
}
