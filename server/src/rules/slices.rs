//! What `state.md` says of slices, against the phase and against `tasks.md`.

use std::collections::HashSet;

use super::catalog::{UNBUILT_SLICE, UNKNOWN_SLICE};
use super::context::{RuleContext, phase_location};
use super::finding::Finding;
use crate::model::artifact::TASKS;
use crate::model::tasks::{Tasks, named_slices, slice_number_at_start};
use crate::model::{Key, Phase};
use crate::text::excerpt;

pub(super) fn check_unbuilt(context: &RuleContext, findings: &mut Vec<Finding>) {
    let Some(state) = context.state else {
        return;
    };
    if !context.has_reached(Phase::Prove) {
        return;
    }
    let mut deferred = HashSet::new();
    if let Some(tasks) = context.workspace.document(TASKS) {
        for slice in tasks.slice_statuses().iter().filter(|it| it.is_deferred) {
            deferred.extend(slice_number_at_start(slice.id));
        }
    }
    for &(number, line) in state.document.unticked_slices() {
        if deferred.contains(&number) {
            continue;
        }
        let problem = format!("building is over, but slice {number} is not ticked");
        let help = "build it with /rite-build, or tick it if it is built";
        let finding = Finding::new(&UNBUILT_SLICE, state.at(line), problem, help);
        findings.push(finding.with_related(phase_location(state), "the phase"));
    }
}

pub(super) fn check_unknown(context: &RuleContext, findings: &mut Vec<Finding>) {
    if !context.has_reached(Phase::Build) {
        return;
    }
    let (Some(state), Some(tasks)) = (context.state, context.present_model::<Tasks>(TASKS)) else {
        return;
    };
    if tasks.slice_ids.is_empty() {
        return;
    }
    // A header that is misspelt has a finding of its own, so its slice counts as known.
    let mut known: HashSet<u32> = tasks.unread_ids.iter().map(|id| id.number).collect();
    known.reserve(tasks.slice_ids.len());
    known.extend(
        tasks
            .slice_ids
            .iter()
            .filter_map(|id| slice_number_at_start(id)),
    );
    let active = state.value(Key::ActiveSlice);
    for value in active.iter().chain(state.document.blocking_slices()) {
        for (number, written) in named_slices(value) {
            if !known.contains(&number) {
                let problem = format!("{TASKS} has no slice {}", excerpt(written));
                let help = "name one of its slices, or write `none`";
                let finding = Finding::new(&UNKNOWN_SLICE, state.at(written), problem, help);
                findings.push(finding.with_related(tasks.document.first_line(), "the slices"));
            }
        }
    }
}
