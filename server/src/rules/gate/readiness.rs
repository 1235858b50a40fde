//! Whether the engineering review is about the plan as it is now.

use crate::model::Phase;
use crate::model::artifact::ENG_REVIEW;
use crate::model::digest::READINESS;
use crate::rules::Finding;
use crate::rules::catalog::STALE_READINESS;
use crate::rules::context::RuleContext;
use crate::rules::finding::Subject;
use crate::workspace::layout::PRINCIPLES;
use crate::workspace::readiness::{OPTIONAL_INPUTS, REQUIRED_INPUTS};
use crate::workspace::{Engine, File, Location, Shared};

pub(in crate::rules) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
    if !context.has_reached(Phase::Vet) || context.is_finished() {
        return;
    }
    let Some(mut finding) = digest_problem(context) else {
        return;
    };
    if let Some(marker) = conflict_in_principles(context.shared) {
        finding = finding.with_related(marker, "this conflict changes the digest");
        finding.reported_elsewhere = true;
    }
    findings.push(finding.about(Subject::ReadinessDigest));
}

fn digest_problem(context: &RuleContext) -> Option<Finding> {
    let review = context.present_document(ENG_REVIEW)?;
    let recorded = match review.recorded_readiness() {
        Ok(recorded) => *recorded,
        Err(problem) => return Some(Finding::from_problem(&STALE_READINESS, review, problem)),
    };
    if let Some(principles) = context.shared.files.get(PRINCIPLES)
        && principles.read_error.is_some()
    {
        return Some(unreadable_principles(review.at(recorded), principles));
    }
    // The saved digest was the one compared. If the user has typed another, nothing is known yet.
    let external = context.external;
    if external.compared_readiness.as_deref() != Some(recorded) || !has_all_inputs(context) {
        return None;
    }
    match external.readiness_recipe {
        Some(_) => None,
        None => Some(stale_digest(&context.engine, review.at(recorded))),
    }
}

fn conflict_in_principles(shared: &Shared) -> Option<Location> {
    let principles = shared.document(PRINCIPLES)?;
    let markers = principles.conflict_markers();
    Some(principles.at(markers.first()?))
}

/// A missing or unreadable input changes the digest too, but has a finding of its own.
fn has_all_inputs(context: &RuleContext) -> bool {
    let has_required = REQUIRED_INPUTS
        .iter()
        .all(|name| context.present_document(name).is_some());
    has_required
        && !OPTIONAL_INPUTS
            .iter()
            .any(|name| context.is_unreadable(name))
}

fn unreadable_principles(at: Location, principles: &File) -> Finding {
    let problem = "the digest cannot be made, since principles.md cannot be read";
    let mut finding = Finding::new(&STALE_READINESS, at, problem, "mend that file")
        .with_related(principles.first_line(), "unreadable");
    finding.reported_elsewhere = true;
    finding
}

fn stale_digest(engine: &Engine, at: Location) -> Finding {
    if let Some(mark) = engine.unknown_mark() {
        let problem = "the digest cannot be verified, since a later engine wrote gates.md";
        return Finding::unverified(&STALE_READINESS, at, problem)
            .with_related(mark, "devrites-lsp does not know this attribute");
    }
    // One digest covers all the files, so it cannot tell which one changed.
    let problem = "one of the reviewed files has changed since this review, \
                   if only by a line ending \
                   (the digest covers the spec, the planning files, the gates and principles.md)";
    Finding::new(&STALE_READINESS, at, problem, READINESS.remedy)
}
