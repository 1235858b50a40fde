//! What keeps the slices from being a graph that can be built in some order.

use std::collections::{HashMap, HashSet};

use super::cycles::{Edge, find_cycles};
use super::headers::MisspeltHeader;
use super::scan::{Slice, SliceList};
use super::syntax::{DEPENDENCIES, DEPENDS_ON, SLICE_PREFIX, unpadded_number};
use crate::model::ParseProblem;
use crate::text::{excerpt, listed};

/// How many members of a cycle are pointed at. The message counts the rest.
const MAX_CYCLE_MEMBERS: usize = 100;

pub(super) fn problems<'a>(text: &'a str, list: &SliceList<'a>) -> Vec<ParseProblem<'a>> {
    if list.slices.is_empty() {
        return no_slices_problems(text, list);
    }
    let mut graph = Graph::default();
    graph.index_by_id.reserve(list.slices.len());
    for slice in &list.slices {
        graph.add_slice(slice);
    }
    let edges = graph.resolve_dependencies(&list.misspelt_headers);
    for cycle in find_cycles(&edges) {
        graph.problems.push(cycle_problem(&cycle));
    }
    graph.problems
}

#[derive(Default)]
struct Graph<'list, 'a> {
    /// The first slice with each id.
    slices: Vec<&'list Slice<'a>>,
    index_by_id: HashMap<&'a str, usize>,
    problems: Vec<ParseProblem<'a>>,
}

impl<'list, 'a> Graph<'list, 'a> {
    fn add_slice(&mut self, slice: &'list Slice<'a>) {
        if let Some(&first) = self.index_by_id.get(slice.id) {
            let message = format!("{} is defined twice", excerpt(slice.id));
            let problem = ParseProblem::new(slice.id, message, "give this slice the next free id");
            self.problems
                .push(problem.related(self.slices[first].id, "first defined here"));
            return;
        }
        self.index_by_id.insert(slice.id, self.slices.len());
        self.slices.push(slice);
        self.problems.extend(field_problems(slice));
    }

    /// The edges of each slice. A dependency that names no slice becomes a problem instead.
    fn resolve_dependencies(&mut self, headers: &[MisspeltHeader<'a>]) -> Vec<Vec<Edge<&'a str>>> {
        let mut misspelt = HashMap::new();
        for header in headers.iter().filter(|header| header.may_be_slice()) {
            misspelt.entry(header.id.as_str()).or_insert(header);
        }
        let mut reported = HashSet::new();
        let mut all_edges = Vec::new();
        for slice in &self.slices {
            let mut edges = Vec::new();
            for &id in slice.dependency_ids() {
                if let Some(&target) = self.index_by_id.get(id) {
                    edges.push(Edge { id, target });
                } else if let Some(header) = misspelt.get(id) {
                    if reported.insert(id) {
                        self.problems.push(header.problem());
                    }
                } else {
                    self.problems.push(self.unknown_dependency_problem(id));
                }
            }
            all_edges.push(edges);
        }
        all_edges
    }

    fn unknown_dependency_problem(&self, id: &'a str) -> ParseProblem<'a> {
        let message = format!("no slice is called {}", excerpt(id));
        let padded = format!("{SLICE_PREFIX}{:0>3}", unpadded_number(id));
        if self.index_by_id.contains_key(padded.as_str()) {
            let help = format!("ids compare as text, so write {padded}");
            return ParseProblem::new(id, message, help).respell(id, padded);
        }
        ParseProblem::new(id, message, "write that slice, or remove the dependency")
    }
}

fn no_slices_problems<'a>(text: &'a str, list: &SliceList<'a>) -> Vec<ParseProblem<'a>> {
    if !list.workflow_lines.is_empty() {
        return Vec::new();
    }
    let headers = list
        .misspelt_headers
        .iter()
        .filter(|header| header.may_be_slice());
    let mut problems: Vec<_> = headers.map(MisspeltHeader::problem).collect();
    if problems.is_empty() {
        let help = "start each with a line such as `## SLICE-001 Title`";
        problems.push(ParseProblem::in_file(text, "there are no slices", help));
    }
    problems
}

fn field_problems<'a>(slice: &Slice<'a>) -> Vec<ParseProblem<'a>> {
    if slice.dependencies.is_none() && slice.depends_on.is_none() {
        return vec![missing_field_problem(slice)];
    }
    let fields = [&slice.dependencies, &slice.depends_on]
        .into_iter()
        .flatten();
    let mut problems: Vec<_> = fields.filter_map(|field| field.problem()).collect();
    if problems.is_empty()
        && let Some(first) = &slice.dependencies
        && let Some(second) = &slice.depends_on
        && first.id_set() != second.id_set()
    {
        let message = format!("`{DEPENDS_ON}` and `{DEPENDENCIES}` name different slices");
        let problem = ParseProblem::new(second.value, message, "make them agree, or remove one");
        problems.push(problem.related(first.value, "the other"));
    }
    problems
}

fn missing_field_problem<'a>(slice: &Slice<'a>) -> ParseProblem<'a> {
    if let Some(line) = slice.empty_field {
        let message = format!("`{line}` is empty, which the engine takes for absent");
        return ParseProblem::new(line, message, "write the ids on this line, or `none`");
    }
    let Some(field) = &slice.misspelt_field else {
        let message = format!("{} has no `{DEPENDENCIES}:` line", excerpt(slice.id));
        let help = "add one, with `none` if it depends on nothing";
        return ParseProblem::new(slice.id, message, help);
    };
    let cause = "the key must start the line, spelt exactly, with no bullet or emphasis";
    let problem_with = |value: &str| {
        let respelt = format!("{DEPENDENCIES}: {value}");
        ParseProblem::near_miss(field.line, "the slice's dependencies", cause, respelt)
    };
    if field.value.is_empty() {
        // The slices may be listed on the lines below.
        return problem_with("none").dropping(field.key).uncertain();
    }
    if field.dependencies.problem().is_none() {
        return problem_with(field.value).dropping(field.key);
    }
    // With only its key mended, `Depends on: SLICE-003 and SLICE-004` would still be refused.
    if let Some(value) = field.dependencies.corrected() {
        return problem_with(&value).dropping(field.line).uncertain();
    }
    let mut problem = problem_with(field.value);
    problem.help = format!("write `{DEPENDENCIES}:` and whole ids with commas between, or `none`");
    problem.replacement = None;
    problem
}

fn cycle_problem<'a>(cycle: &[&'a str]) -> ParseProblem<'a> {
    let first = cycle[0];
    if cycle.len() == 1 {
        let message = format!("{} depends on itself", excerpt(first));
        return ParseProblem::new(first, message, "remove the dependency");
    }
    // The last dependency names the slice in which the first one is written.
    let mut members = vec![cycle[cycle.len() - 1]];
    members.extend(cycle);
    let shown = if cycle.len() <= MAX_CYCLE_MEMBERS {
        members.join(" → ")
    } else {
        listed(&members[..cycle.len()])
    };
    let message = format!("the slices depend on each other in a cycle: {shown}");
    let mut problem = ParseProblem::new(first, message, "remove one dependency");
    for dependency in cycle.iter().skip(1).take(MAX_CYCLE_MEMBERS) {
        problem = problem.related(dependency, "the cycle goes on here");
    }
    problem
}
