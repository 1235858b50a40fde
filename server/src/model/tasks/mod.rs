//! `tasks.md`: slices and what they depend on.

mod dependencies;
mod graph;

use dependencies::Dependencies;

use super::ParseProblem;
use super::ids::is_word_byte;
use crate::markdown::{Field, Heading, lines, section_title};
use crate::text::{strip_bom, strip_prefix_any_case};

/// The two keys that name dependencies. Edges come from the first that is there.
pub const DEPENDENCY_KEYS: [&str; 2] = ["Dependencies", "depends_on"];
const PREFIX: &str = "SLICE-";
const WORKFLOW_ONLY: &str = "Work scope: workflow-only";

/// The schema-4 engines differ in how they read the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Dialect {
    /// Reads fenced code, and fills an empty value from the next line.
    First,
    /// Skips fenced code, and knows `(via ...)` and a scope without slices.
    Later,
}

#[derive(Debug)]
struct Slice<'a> {
    id: &'a str,
    /// One for each of [`DEPENDENCY_KEYS`].
    fields: [Option<Dependencies<'a>>; 2],
    /// The first line that was meant as one of those fields.
    misspelt_field: Option<(&'a str, Field<'a>)>,
}

/// The file as one dialect reads it.
#[derive(Debug, Default)]
struct Reading<'a> {
    slices: Vec<Slice<'a>>,
    /// Lines that were meant as slice headers, each with its id and what follows the id.
    misspelt_headers: Vec<(&'a str, String, &'a str)>,
    may_be_empty: bool,
}

/// What is wrong with the slice graph.
#[derive(Debug)]
pub struct Tasks<'a> {
    /// Empty if any engine accepts the graph.
    pub flaws: Vec<ParseProblem<'a>>,
}

impl<'a> Tasks<'a> {
    pub fn parse(text: &'a str) -> Self {
        let flaws_in = |dialect| graph::flaws(text, &Reading::new(text, dialect));
        let flaws = flaws_in(Dialect::Later);
        Self { flaws: if flaws.is_empty() || flaws_in(Dialect::First).is_empty() { Vec::new() } else { flaws } }
    }
}

impl<'a> Reading<'a> {
    fn new(text: &'a str, dialect: Dialect) -> Self {
        let mut reading = Self::default();
        let mut wants_value: Option<usize> = None;
        for line in lines(text).filter(|line| !line.is_blank() && (dialect == Dialect::First || !line.fenced)) {
            let (line, wanted) = (line.text, wants_value.take());
            reading.may_be_empty |= dialect == Dialect::Later && line == WORKFLOW_ONLY;
            if let Some(id) = header_id(line) {
                reading.slices.push(Slice { id, fields: [None, None], misspelt_field: None });
                continue;
            }
            reading.misspelt_headers.extend(misspelt_header(line));
            let Some(slice) = reading.slices.last_mut() else { continue };
            if let Some(key) = wanted {
                slice.fields[key] = Some(Dependencies::parse(line, false));
            }
            let field = (0..DEPENDENCY_KEYS.len())
                .find_map(|key| Some((key, line.strip_prefix(DEPENDENCY_KEYS[key])?.strip_prefix(':')?)));
            match field {
                Some((key, _)) if slice.fields[key].is_some() => {}
                Some((key, value)) if dialect == Dialect::First && value.trim().is_empty() => wants_value = Some(key),
                Some((key, value)) => {
                    slice.fields[key] = Some(Dependencies::parse(value, dialect == Dialect::Later && key == 0));
                }
                None if slice.misspelt_field.is_none() => slice.misspelt_field = misspelt_field(line),
                None => {}
            }
        }
        reading
    }
}

/// The digits that `text` starts with, if a word ends after them.
fn number_at_start(text: &str) -> Option<&str> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    (digits > 0 && !text.as_bytes().get(digits).is_some_and(is_word_byte)).then(|| &text[..digits])
}

/// The slice id that `text` starts with.
fn id_at_start(text: &str) -> Option<&str> {
    Some(&text[..PREFIX.len() + number_at_start(text.strip_prefix(PREFIX)?)?.len()])
}

fn header_id(line: &str) -> Option<&str> {
    id_at_start(section_title(line)?)
}

/// `### SLICE-001`, `## **SLICE-001**`, `## Slice 1` and the like.
fn misspelt_header(line: &str) -> Option<(&str, String, &str)> {
    const MARKUP: [char; 3] = ['*', '_', '`'];
    let title = Heading::parse_lenient(strip_bom(line))?.title.trim_start_matches(MARKUP);
    let numbered = strip_prefix_any_case(title, "slice")?.trim_start_matches(['-', ' ']);
    let number = number_at_start(numbered)?;
    let id = if title.starts_with(PREFIX) { format!("{PREFIX}{number}") } else { format!("{PREFIX}{number:0>3}") };
    Some((line, id, numbered[number.len()..].trim_start_matches(MARKUP)))
}

fn misspelt_field(line: &str) -> Option<(&str, Field<'_>)> {
    let is_meant = |key: &str| strip_prefix_any_case(key, "depend").is_some_and(|rest| rest.len() <= "encies".len());
    Field::parse(line).filter(|field| is_meant(field.key)).map(|field| (line, field))
}
