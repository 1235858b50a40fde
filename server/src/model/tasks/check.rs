//! What is wrong with `tasks.md` as a whole.

use super::graph;
use super::headers::{self, MisspeltHeader};
use super::scan::{Dialect, Slice, SliceList};
use crate::model::ParseProblem;
use crate::model::ids::Id;
use crate::text::Span;

/// What is wrong with the slice graph.
#[derive(Debug)]
pub struct Tasks<'a> {
    /// Empty if any engine accepts the graph.
    pub problems: Vec<ParseProblem<'a>>,
    /// The slices that the engine passes over. Those that break the graph are in `problems` too.
    pub unread: Vec<ParseProblem<'a>>,
    pub unread_ids: Vec<Id>,
}

impl<'a> Tasks<'a> {
    pub fn parse(text: &'a str) -> Self {
        let list = SliceList::parse(text, Dialect::Later);
        let known_ids = list.slices.iter().map(|slice| slice.id);
        let unread = headers::find_unread(text, &list.misspelt_headers, known_ids);

        let mut problems = graph::problems(text, &list);
        if !problems.is_empty() && is_valid_for_first_dialect(text) {
            problems.clear();
        }
        let mut unread_ids = Vec::new();
        for header in &unread {
            if let Some((id, _)) = Id::at_start(&header.id) {
                unread_ids.push(id);
            }
        }
        Self {
            problems: blame_headers(text, problems, &list.slices, &unread),
            unread: unread.iter().map(|header| header.problem()).collect(),
            unread_ids,
        }
    }
}

fn is_valid_for_first_dialect(text: &str) -> bool {
    graph::problems(text, &SliceList::parse(text, Dialect::First)).is_empty()
}

/// Replaces the problems under an unread header with one about that header.
///
/// The engine gives the lines there to the slice above, which may then seem to depend on itself.
fn blame_headers<'a>(
    text: &'a str,
    problems: Vec<ParseProblem<'a>>,
    slices: &[Slice<'a>],
    unread: &[&MisspeltHeader<'a>],
) -> Vec<ParseProblem<'a>> {
    let mut is_blamed = vec![false; unread.len()];
    let mut result = Vec::new();
    for problem in problems {
        let Some(index) = unread_header_above(text, problem.at, slices, unread) else {
            result.push(problem);
            continue;
        };
        if !is_blamed[index] {
            is_blamed[index] = true;
            result.push(unread[index].problem());
        }
    }
    result
}

/// The index of the last unread header between `place` and the slice that the engine gives it to.
fn unread_header_above(
    text: &str,
    place: &str,
    slices: &[Slice],
    unread: &[&MisspeltHeader],
) -> Option<usize> {
    let start = |part: &str| Span::locate(part, text).start;
    let slice = slices
        .partition_point(|slice| start(slice.id) <= start(place))
        .checked_sub(1)?;
    let header = unread
        .partition_point(|header| start(header.line) <= start(place))
        .checked_sub(1)?;
    if start(slices[slice].id) < start(unread[header].line) {
        Some(header)
    } else {
        None
    }
}
