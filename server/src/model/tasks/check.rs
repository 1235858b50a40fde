//! What is wrong with `tasks.md` as a whole.

use std::collections::HashSet;

use super::graph;
use super::headers::{self, MisspeltHeader};
use super::scan::{Dialect, Slice, SliceList};
use crate::markdown::Scan;
use crate::model::ParseProblem;
use crate::model::ids::Id;
use crate::text::Span;

/// What is wrong with the slice graph.
#[derive(Debug)]
pub struct Tasks<'a> {
    /// Empty if the later dialect accepts the graph.
    later_problems: Vec<ParseProblem<'a>>,
    /// Those of them that the masking dialect has too.
    masking_problems: Vec<ParseProblem<'a>>,
    /// Those that every dialect has.
    common_problems: Vec<ParseProblem<'a>>,
    /// The line that says that the work needs no slices.
    pub workflow_line: Option<&'a str>,
    /// The id of each slice that later engines see.
    pub slice_ids: Vec<&'a str>,
    /// The slices that the engine passes over. Those that break the graph are problems too.
    pub unread: Vec<ParseProblem<'a>>,
    pub unread_ids: Vec<Id>,
}

impl<'a> Tasks<'a> {
    pub fn read(scan: &Scan<'a>) -> Self {
        let text = scan.text();
        let list = SliceList::read(scan, Dialect::Later);
        let known_ids = list.slices.iter().map(|slice| slice.id);
        let unread = headers::find_unread(scan, &list.misspelt_headers, known_ids);

        let mut problems = graph::problems(text, &list);
        problems.extend(workflow_problem(&list));
        let later_problems = blame_headers(text, problems, &list.slices, &unread);
        let masking_problems = shared_with(Dialect::Masking, &later_problems, scan, &list);
        let common_problems = shared_with(Dialect::First, &masking_problems, scan, &list);
        let mut unread_ids = Vec::new();
        for header in &unread {
            if let Some((id, _)) = Id::at_start(&header.id) {
                unread_ids.push(id);
            }
        }
        Self {
            later_problems,
            masking_problems,
            common_problems,
            workflow_line: list.workflow_lines.first().copied(),
            slice_ids: list.slices.iter().map(|slice| slice.id).collect(),
            unread: unread.iter().map(|header| header.problem()).collect(),
            unread_ids,
        }
    }

    /// What blocks every engine from the `oldest` dialect on.
    pub fn problems_from(&self, oldest: Dialect) -> &[ParseProblem<'a>] {
        match oldest {
            Dialect::First => &self.common_problems,
            Dialect::Masking => &self.masking_problems,
            Dialect::Later => &self.later_problems,
        }
    }
}

fn workflow_problem<'a>(list: &SliceList<'a>) -> Option<ParseProblem<'a>> {
    match (&list.workflow_lines[..], list.slices.first()) {
        ([line, ..], Some(slice)) => {
            let message = "workflow-only work may have no slice";
            let problem = ParseProblem::new(line, message, "remove this line, or the slices");
            Some(problem.related(slice.id, "a slice"))
        }
        ([first, second, ..], None) => {
            let problem = ParseProblem::new(second, "the scope is stated twice", "keep one");
            Some(problem.related(first, "first here"))
        }
        _ => None,
    }
}

/// Those of the `problems` in `list` that an engine with an older `dialect` would block on too. It
/// may put one elsewhere, as on the line below an empty field, so they are matched by their slice.
fn shared_with<'a>(
    dialect: Dialect,
    problems: &[ParseProblem<'a>],
    scan: &Scan<'a>,
    list: &SliceList<'a>,
) -> Vec<ParseProblem<'a>> {
    // Only a later engine writes the line about workflow-only work.
    if problems.is_empty() || !list.workflow_lines.is_empty() {
        return problems.to_vec();
    }
    let text = scan.text();
    let mut faulty_slices = HashSet::new();
    for problem in graph::problems(text, &SliceList::read(scan, dialect)) {
        faulty_slices.insert(slice_above(text, problem.at, &list.slices));
    }
    let mut shared = problems.to_vec();
    shared.retain(|problem| faulty_slices.contains(&slice_above(text, problem.at, &list.slices)));
    // Each dialect blocks for a reason of its own, so the workspace is blocked whichever is in use.
    if shared.is_empty() && !faulty_slices.is_empty() {
        return problems.to_vec();
    }
    shared
}

/// The index of the slice that the engine gives `place` to.
fn slice_above(text: &str, place: &str, slices: &[Slice]) -> Option<usize> {
    let start = |part: &str| Span::locate(part, text).start;
    slices
        .partition_point(|slice| start(slice.id) <= start(place))
        .checked_sub(1)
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
    let slice = slice_above(text, place, slices)?;
    let header = unread
        .partition_point(|header| start(header.line) <= start(place))
        .checked_sub(1)?;
    if start(slices[slice].id) < start(unread[header].line) {
        Some(header)
    } else {
        None
    }
}
