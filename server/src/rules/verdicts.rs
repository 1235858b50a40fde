//! Verdicts that the rest of the workspace contradicts. No engine reads a verdict.

use std::sync::Arc;

use super::catalog::{ADVERSE_VERDICT, CONTRADICTED_SEAL};
use super::context::{RuleContext, phase_location};
use super::finding::Finding;
use super::traceability::{defined_criteria, named_ids};
use crate::model::artifact::{DECISION_COVERAGE, ENG_REVIEW, SEAL};
use crate::model::ids::Family;
use crate::model::verdict::Verdict;
use crate::model::{Key, Phase};
use crate::text::{excerpt, listed};
use crate::workspace::{Document, Location};

const SEAL_HELP: &str = "prove or close it, or change the verdict to NO-GO";

/// A review before the build, whose verdict may ask for more work.
struct Review {
    file: &'static str,
    /// The first phase that presumes a pass.
    passed_from: Phase,
    help: &'static str,
}

const REVIEWS: [Review; 2] = [
    Review {
        file: DECISION_COVERAGE,
        passed_from: Phase::Temper,
        help: "run /rite-clarify",
    },
    Review {
        file: ENG_REVIEW,
        passed_from: Phase::Build,
        help: "run /rite-vet",
    },
];

pub(super) fn check_seal(context: &RuleContext, findings: &mut Vec<Finding>) {
    if !context.has_reached(Phase::Seal) {
        return;
    }
    let Some(seal) = context.workspace.filled(SEAL) else {
        return;
    };
    let Some((Verdict::Go, verdict)) = Verdict::find(seal.scan()) else {
        return;
    };
    for &(line, problem) in seal.objections() {
        let finding = Finding::new(&CONTRADICTED_SEAL, seal.at(line), problem, SEAL_HELP);
        findings.push(finding.with_related(seal.at(verdict), "the verdict"));
    }
    findings.extend(unnamed_criteria(context, seal, verdict));
}

fn unnamed_criteria(context: &RuleContext, seal: &Arc<Document>, verdict: &str) -> Option<Finding> {
    let named = named_ids(seal, Family::Criterion);
    // A seal that names no criterion at all has another layout, and says nothing about any.
    if named.is_empty() {
        return None;
    }
    let mut unnamed = defined_criteria(context);
    unnamed.retain(|&id, _| !named.contains(id));
    let (_, first) = unnamed.first_key_value()?;
    let ids = listed(unnamed.keys());
    let problem = format!("the verdict is GO, but the seal says nothing of {ids}");
    let finding = Finding::new(&CONTRADICTED_SEAL, seal.at(verdict), problem, SEAL_HELP);
    Some(finding.with_related(first.clone(), "defined here"))
}

pub(super) fn check_adverse(context: &RuleContext, findings: &mut Vec<Finding>) {
    let (Some(state), Some(phase)) = (context.state, context.engine_phase) else {
        return;
    };
    let adverse = |at: Location, help: &str| {
        let verdict = excerpt(at.text());
        let problem = format!(
            "the phase is `{}`, but this review said `{verdict}`",
            phase.name()
        );
        Finding::new(&ADVERSE_VERDICT, at, problem, help)
            .with_related(phase_location(state), "the phase")
    };
    if phase >= Phase::Ship
        && let Some(seal) = context.workspace.filled(SEAL)
        && let Some((Verdict::NoGo, verdict)) = Verdict::find(seal.scan())
    {
        let help = "mend what it found, and run /rite-seal again";
        findings.push(adverse(seal.at(verdict), help));
    }

    // An agent that has stopped, or is on a detour, is not going on against the review.
    if state.get_set(Key::ReturnPhase).is_some()
        || state.status_is("blocked")
        || state.is_awaiting()
    {
        return;
    }
    for review in &REVIEWS {
        if phase >= review.passed_from
            && let Some(document) = context.workspace.document(review.file)
            && let Some(verdict) = document.needs_work()
        {
            findings.push(adverse(document.at(verdict), review.help));
        }
    }
}
