//! What the files beside `tasks.md` say of its slices: which are built, which are being built, and
//! which have an open question.

use std::collections::{HashMap, HashSet};

use super::sources::Reference;
use crate::model::Key;
use crate::model::artifact::{QUESTIONS, TASKS};
use crate::model::lease::LEASE;
use crate::model::questions::{Name, Question};
use crate::model::tasks::{named_slices, slice_number_at_start};
use crate::workspace::Workspace;

/// The slug and the number of each built slice of these workspaces.
pub(super) fn built_slices<'a>(
    own: &'a Workspace,
    neighbours: &'a [Workspace],
) -> HashSet<(&'a str, Option<u32>)> {
    let mut built = HashSet::new();
    for workspace in neighbours.iter().chain([own]) {
        let Some(tasks) = workspace.document(TASKS) else {
            continue;
        };
        for slice in tasks.slice_statuses() {
            if workspace.looks_built(slice) {
                built.insert((workspace.slug.as_str(), slice_number_at_start(slice.id)));
            }
        }
    }
    built
}

/// The numbers of the active slice, and of those in a parallel lease.
pub(super) fn slices_in_flight(own: &Workspace, neighbours: &[Workspace]) -> HashSet<u32> {
    let mut numbers = HashSet::new();
    if let Some(active) = own.state().and_then(|it| it.value(Key::ActiveSlice)) {
        numbers.extend(slices_in_field(active));
    }
    for holder in neighbours.iter().chain([own]) {
        let Some(lease) = holder.document(LEASE) else {
            continue;
        };
        for slice in lease.leased_slices() {
            let slug = slice.workspace.as_ref().filter(|slug| !slug.is_empty());
            if *slug.unwrap_or(&holder.slug) == own.slug {
                numbers.extend(slice_number_at_start(&slice.id));
            }
        }
    }
    numbers
}

/// The numbers in a field that holds nothing but slices, where `Slice 2` and `2` are plain too.
fn slices_in_field(value: &str) -> Vec<u32> {
    let mut numbers: Vec<u32> = named_slices(value).iter().map(|it| it.0).collect();
    numbers.extend(slice_number_at_start(value).or_else(|| value.parse().ok()));
    numbers
}

/// The open questions about each slice, by its number.
pub(super) fn open_questions(workspace: &Workspace) -> HashMap<Option<u32>, Vec<Reference>> {
    let mut by_slice: HashMap<_, Vec<Reference>> = HashMap::new();
    let Some(document) = workspace.document(QUESTIONS) else {
        return by_slice;
    };
    let mut held_up = slices_held_by_pauses(workspace);
    for question in workspace.question_list().open() {
        let mut numbers = slices_named_by(question);
        numbers.extend(held_up.remove(question.id).unwrap_or_default());
        numbers.sort_unstable();
        numbers.dedup();
        for number in numbers {
            by_slice.entry(Some(number)).or_default().push(Reference {
                id: question.id.into(),
                at: document.at(question.anchor()),
            });
        }
    }
    by_slice
}

/// A question about one slice may well mention others, so its words count only if its `slice`
/// field names none.
fn slices_named_by(question: &Question) -> Vec<u32> {
    let mut numbers = slices_in_field(&question.text(Name::Slice).unwrap_or_default());
    if numbers.is_empty() {
        for name in [Name::Question, Name::Impact] {
            let text = question.text(name).unwrap_or_default();
            numbers.extend(named_slices(&text).iter().map(|it| it.0));
        }
    }
    numbers
}

/// The `blocking_slices` of each pause, by the id of its question.
fn slices_held_by_pauses(workspace: &Workspace) -> HashMap<&str, Vec<u32>> {
    let mut by_question: HashMap<_, Vec<u32>> = HashMap::new();
    let Some(state) = workspace.state() else {
        return by_question;
    };
    let start = |part: &str| state.document.span(part).start;
    let mut ids: Vec<&str> = state.pauses.iter().map(|pause| pause.id).collect();
    ids.sort_by_key(|id| start(id));
    for value in state.document.blocking_slices() {
        let above = ids.partition_point(|id| start(id) < start(value));
        if let Some(&id) = ids.get(above.saturating_sub(1)) {
            let numbers = by_question.entry(id).or_default();
            numbers.extend(slices_in_field(value));
        }
    }
    by_question
}
