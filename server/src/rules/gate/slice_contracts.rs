//! Slices that a current engine would not hand to a writer.

use std::collections::HashSet;

use crate::model::Phase;
use crate::model::artifact::{EVIDENCE, SPEC, STATE, TASKS};
use crate::model::tasks::BuiltSlices;
use crate::model::tasks::contract::{KnownCriteria, slice_blocks};
use crate::rules::Finding;
use crate::rules::catalog::{SLICE_CONTRACT, UNDEFINED_ID};
use crate::rules::context::RuleContext;
use crate::rules::finding::report_problems;
use crate::text::Span;

pub(in crate::rules) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
    if !context.engine.is_current() || context.engine_phase != Some(Phase::Vet) {
        return;
    }
    let (Some(tasks), Some(spec)) = (
        context.present_document(TASKS),
        context.present_document(SPEC),
    ) else {
        return;
    };
    let text_of = |name| context.workspace.document(name).map_or("", |it| it.text());
    let built = BuiltSlices::new(text_of(STATE), text_of(EVIDENCE));
    let known = KnownCriteria::new(spec.text());

    let mut problems = Vec::new();
    for slice in slice_blocks(tasks.text()) {
        if !built.contains(slice.id) && !slice.is_deferred() {
            problems.extend(slice.problems(&known));
        }
    }
    // An id that the spec lacks has been reported as undefined. Here it blocks, which says more.
    let places: HashSet<Span> = problems.iter().map(|it| tasks.span(it.at)).collect();
    findings.retain(|finding| {
        let is_same_place = finding.at.path() == tasks.path() && places.contains(&finding.at.span);
        *finding.rule != UNDEFINED_ID || !is_same_place
    });
    report_problems(&SLICE_CONTRACT, tasks, &problems, findings);
}
