//! What keeps the slices from being a graph that can be built in some order.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use super::{DEPENDENCY_KEYS, PREFIX, Reading, Slice};
use crate::model::ParseProblem;
use crate::text::{excerpt, listed};

/// How many members of a cycle are pointed at. The message counts the rest.
const MAX_MEMBERS: usize = 100;

/// A dependency as it is written, and the slice that it leads to.
type Edge<'a> = (&'a str, usize);

pub(super) fn problems<'a>(text: &'a str, reading: &Reading<'a>) -> Vec<ParseProblem<'a>> {
    if reading.slices.is_empty() {
        return if reading.may_be_empty {
            Vec::new()
        } else {
            without_slices(text, reading)
        };
    }
    let (mut problems, mut slices, mut places) = (Vec::new(), Vec::<&Slice>::new(), HashMap::new());
    for slice in &reading.slices {
        match places.entry(slice.id) {
            Entry::Vacant(place) => {
                place.insert(slices.len());
                slices.push(slice);
                problems.extend(field_flaws(slice));
            }
            Entry::Occupied(place) => {
                let problem = format!("{} is defined twice", excerpt(slice.id));
                let flaw = ParseProblem::new(slice.id, problem, "give this slice the next free id");
                problems.push(flaw.related(slices[*place.get()].id, "first defined here"));
            }
        }
    }
    let headers = reading
        .misspelt_headers
        .iter()
        .rev()
        .filter(|header| header.may_be_slice());
    let misspelt: HashMap<&str, _> = headers.map(|header| (&*header.id, header)).collect();
    let mut explained = HashSet::new();
    let mut edges = vec![Vec::new(); slices.len()];
    for (slice, own_edges) in slices.iter().zip(&mut edges) {
        for &id in slice
            .fields
            .iter()
            .flatten()
            .take(1)
            .flat_map(|field| &field.ids)
        {
            match (places.get(id), misspelt.get(id)) {
                (Some(&target), _) => own_edges.push((id, target)),
                (None, Some(header)) => {
                    problems.extend(explained.insert(id).then(|| header.problem()))
                }
                (None, None) => problems.push(unknown_dependency(id, &places)),
            }
        }
    }
    problems.extend(cycles(&edges).iter().map(|cycle| cycle_flaw(cycle)));
    problems
}

fn without_slices<'a>(text: &'a str, reading: &Reading<'a>) -> Vec<ParseProblem<'a>> {
    let headers: Vec<_> = reading
        .misspelt_headers
        .iter()
        .filter(|header| header.may_be_slice())
        .collect();
    if headers.is_empty() {
        return vec![ParseProblem::in_file(
            text,
            "there are no slices",
            "start each with a line such as `## SLICE-001 Title`",
        )];
    }
    headers.iter().map(|header| header.problem()).collect()
}

fn field_flaws<'a>(slice: &Slice<'a>) -> Vec<ParseProblem<'a>> {
    let strays: Vec<ParseProblem> = slice
        .fields
        .iter()
        .flatten()
        .filter_map(|field| field.flaw())
        .collect();
    match (&slice.fields, slice.misspelt_field) {
        ([Some(first), Some(second)], _) if strays.is_empty() && first.set() != second.set() => {
            let problem = format!(
                "`{}` and `{}` name different slices",
                DEPENDENCY_KEYS[1], DEPENDENCY_KEYS[0]
            );
            vec![
                ParseProblem::new(second.value, problem, "make them agree, or remove one")
                    .related(first.value, "the other"),
            ]
        }
        ([None, None], Some((line, field))) => {
            let cause = "the key must start the line, spelt exactly, with no bullet or emphasis";
            let value = if field.value.is_empty() {
                "none"
            } else {
                field.value
            };
            vec![ParseProblem::near_miss(
                line,
                "the slice's dependencies",
                cause,
                format!("{}: {value}", DEPENDENCY_KEYS[0]),
            )]
        }
        ([None, None], None) => {
            let problem = format!(
                "{} has no `{}:` line",
                excerpt(slice.id),
                DEPENDENCY_KEYS[0]
            );
            vec![ParseProblem::new(
                slice.id,
                problem,
                "add one, with `none` if it depends on nothing",
            )]
        }
        _ => strays,
    }
}

fn unknown_dependency<'a>(id: &'a str, places: &HashMap<&str, usize>) -> ParseProblem<'a> {
    let problem = format!("no slice is called {}", excerpt(id));
    let padded = format!("{PREFIX}{:0>3}", id[PREFIX.len()..].trim_start_matches('0'));
    if places.contains_key(&*padded) {
        return ParseProblem::new(
            id,
            problem,
            format!("ids compare as text, so write {padded}"),
        )
        .respell(id, padded);
    }
    ParseProblem::new(id, problem, "write that slice, or remove the dependency")
}

/// Cycles that share no slice, each as its dependencies in order. The search keeps its own stack,
/// as chains are long.
fn cycles<'a>(edges: &[Vec<Edge<'a>>]) -> Vec<Vec<&'a str>> {
    #[derive(Clone, Copy)]
    enum Mark {
        Unseen,
        AtDepth(usize),
        Done,
    }
    let (mut found, mut marks) = (Vec::new(), vec![Mark::Unseen; edges.len()]);
    for start in 0..edges.len() {
        // Each step is a slice and how many of its edges have been followed. Those below `taken`
        // may be in a cycle.
        let (mut path, mut taken) = (vec![(start, 0)], 0);
        while let Some(&(slice, followed)) = path.last() {
            let depth = path.len() - 1;
            let next = edges[slice]
                .get(followed)
                .filter(|_| !matches!(marks[slice], Mark::Done));
            let Some(&(_, target)) = next else {
                marks[slice] = Mark::Done;
                path.pop();
                taken = taken.min(depth);
                continue;
            };
            (marks[slice], path[depth].1) = (Mark::AtDepth(depth), followed + 1);
            match marks[target] {
                Mark::Unseen => path.push((target, 0)),
                Mark::AtDepth(first) if first >= taken => {
                    found.push(
                        path[first..]
                            .iter()
                            .map(|&(member, followed)| edges[member][followed - 1].0)
                            .collect(),
                    );
                    taken = path.len();
                }
                Mark::AtDepth(_) | Mark::Done => {}
            }
        }
    }
    found
}

fn cycle_flaw<'a>(cycle: &[&'a str]) -> ParseProblem<'a> {
    let (first, closing) = (cycle[0], cycle[cycle.len() - 1]);
    if cycle.len() == 1 {
        return ParseProblem::new(
            first,
            format!("{} depends on itself", excerpt(first)),
            "remove the dependency",
        );
    }
    let members: Vec<&str> = [closing].into_iter().chain(cycle.iter().copied()).collect();
    let shown = if cycle.len() <= MAX_MEMBERS {
        members.join(" → ")
    } else {
        listed(&members[..cycle.len()])
    };
    let flaw = ParseProblem::new(
        first,
        format!("the slices depend on each other in a cycle: {shown}"),
        "remove one dependency",
    );
    cycle
        .iter()
        .skip(1)
        .take(MAX_MEMBERS)
        .fold(flaw, |flaw, edge| {
            flaw.related(edge, "the cycle goes on here")
        })
}
