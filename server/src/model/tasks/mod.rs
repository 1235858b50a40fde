//! `tasks.md`: slices and what they depend on.

mod dependencies;
mod graph;
mod headers;

use dependencies::Dependencies;
use headers::MisspeltHeader;

use super::ParseProblem;
use super::ids::{Id, is_word_byte};
use crate::markdown::{Field, lines};
use crate::text::{Span, strip_prefix_any_case};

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
    misspelt_headers: Vec<MisspeltHeader<'a>>,
    may_be_empty: bool,
}

/// What is wrong with the slice graph.
#[derive(Debug)]
pub struct Tasks<'a> {
    /// Empty if any engine accepts the graph.
    pub problems: Vec<ParseProblem<'a>>,
    /// The slices that the engine passes over. Those that break the graph are among the flaws too.
    pub unread: Vec<ParseProblem<'a>>,
    pub unread_ids: Vec<Id>,
}

impl<'a> Tasks<'a> {
    pub fn parse(text: &'a str) -> Self {
        let reading = Reading::new(text, Dialect::Later);
        let unread = headers::unread(
            text,
            &reading.misspelt_headers,
            reading.slices.iter().map(|slice| slice.id),
        );
        let mut problems = graph::problems(text, &reading);
        if !problems.is_empty()
            && graph::problems(text, &Reading::new(text, Dialect::First)).is_empty()
        {
            problems.clear();
        }
        Self {
            problems: blame_headers(text, problems, &reading.slices, &unread),
            unread: unread.iter().map(|header| header.problem()).collect(),
            unread_ids: unread
                .iter()
                .filter_map(|header| Some(Id::at_start(&header.id)?.0))
                .collect(),
        }
    }
}

/// Puts the near miss in the place of each flaw under an unread header.
///
/// The engine gives the lines there to the slice above, which may then seem to depend on itself.
fn blame_headers<'a>(
    text: &'a str,
    problems: Vec<ParseProblem<'a>>,
    slices: &[Slice<'a>],
    unread: &[&MisspeltHeader<'a>],
) -> Vec<ParseProblem<'a>> {
    let start = |part: &str| Span::locate(part, text).start;
    let mut is_blamed = vec![false; unread.len()];
    let mut result = Vec::new();
    for flaw in problems {
        let at = start(flaw.at);
        let slice_above = slices[..slices.partition_point(|slice| start(slice.id) <= at)].last();
        let header_above = unread
            .partition_point(|header| start(header.line) <= at)
            .checked_sub(1);
        match header_above {
            Some(index)
                if slice_above.is_some_and(|slice| start(slice.id) < start(unread[index].line)) =>
            {
                if !is_blamed[index] {
                    is_blamed[index] = true;
                    result.push(unread[index].problem());
                }
            }
            _ => result.push(flaw),
        }
    }
    result
}

impl<'a> Reading<'a> {
    fn new(text: &'a str, dialect: Dialect) -> Self {
        let mut reading = Self::default();
        let mut wants_value: Option<usize> = None;
        let mut is_under_misspelt_header = false;
        for line in lines(text)
            .filter(|line| !line.is_blank() && (dialect == Dialect::First || !line.fenced))
        {
            let (line, wanted) = (line.text, wants_value.take());
            reading.may_be_empty |= dialect == Dialect::Later && line == WORKFLOW_ONLY;
            is_under_misspelt_header = is_under_misspelt_header && !headers::ends_block(line);
            if let Some(id) = header_id(line) {
                reading.slices.push(Slice {
                    id,
                    fields: [None, None],
                    misspelt_field: None,
                });
                continue;
            }
            if let Some(header) = MisspeltHeader::parse(line) {
                reading.misspelt_headers.push(header);
                is_under_misspelt_header = true;
            } else if is_under_misspelt_header
                && let Some(header) = reading.misspelt_headers.last_mut()
            {
                header.read_field(line);
            }
            let Some(slice) = reading.slices.last_mut() else {
                continue;
            };
            if let Some(key) = wanted {
                slice.fields[key] = Some(Dependencies::parse(line, false));
            }
            let field = (0..DEPENDENCY_KEYS.len()).find_map(|key| {
                Some((
                    key,
                    line.strip_prefix(DEPENDENCY_KEYS[key])?.strip_prefix(':')?,
                ))
            });
            match field {
                Some((key, _)) if slice.fields[key].is_some() => {}
                Some((key, value)) if dialect == Dialect::First && value.trim().is_empty() => {
                    wants_value = Some(key)
                }
                Some((key, value)) => {
                    slice.fields[key] = Some(Dependencies::parse(
                        value,
                        dialect == Dialect::Later && key == 0,
                    ));
                }
                None if slice.misspelt_field.is_none() => {
                    slice.misspelt_field = misspelt_field(line)
                }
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

/// The id on a slice's header. To the engine, a no-break space is no blank.
fn header_id(line: &str) -> Option<&str> {
    let rest = line
        .strip_prefix("##")
        .filter(|rest| rest.starts_with(|c: char| c.is_ascii_whitespace()))?;
    id_at_start(rest.trim_ascii_start())
}

fn misspelt_field(line: &str) -> Option<(&str, Field<'_>)> {
    let is_meant = |key: &str| {
        strip_prefix_any_case(key, "depend").is_some_and(|rest| rest.len() <= "encies".len())
    };
    Field::parse(line)
        .filter(|field| is_meant(field.key))
        .map(|field| (line, field))
}
