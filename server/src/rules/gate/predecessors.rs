//! Whether the plans of other workspaces, on which this plan builds, are still as they were.

use std::collections::HashSet;
use std::sync::Arc;

use crate::model::Phase;
use crate::model::artifact::{ENG_REVIEW, PLAN};
use crate::model::predecessors::{BINDING, Binding, DECLARATION, Declaration};
use crate::rules::Finding;
use crate::rules::catalog::STALE_PREDECESSOR;
use crate::rules::context::RuleContext;
use crate::text::excerpt;
use crate::workspace::{Document, Location};

const VET_HELP: &str = "run /rite-vet";

pub(in crate::rules) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
    // The engine's seal does not look at predecessors.
    if !context.has_reached(Phase::Vet) || context.has_reached(Phase::Seal) || context.is_finished()
    {
        return;
    }
    let (Some(plan), Some(review)) = (
        context.present_document(PLAN),
        context.present_document(ENG_REVIEW),
    ) else {
        return;
    };
    let declaration = plan.declaration();
    let bindings = review.bindings();
    if let Err(problem) = declaration {
        findings.push(Finding::from_problem(&STALE_PREDECESSOR, plan, problem));
    }
    if let Err(problem) = bindings {
        findings.push(Finding::from_problem(&STALE_PREDECESSOR, review, problem));
    }
    let (Ok(declaration), Ok(bindings)) = (declaration, bindings) else {
        return;
    };

    let disagreement = match declaration {
        Some(declaration) => compare(plan, declaration, review, bindings),
        None => undeclared(review, bindings),
    };
    if let Some(finding) = disagreement {
        findings.push(finding);
        return;
    }
    for &binding in bindings {
        findings.extend(check_binding(
            context,
            review,
            binding,
            declaration.is_some(),
        ));
    }
}

/// The first way in which the `bindings` are not one for each slug of the `declaration`.
fn compare(
    plan: &Arc<Document>,
    declaration: &Declaration,
    review: &Arc<Document>,
    bindings: &[Binding],
) -> Option<Finding> {
    let mut unbound: HashSet<Option<&str>> = declaration.slugs.iter().copied().map(Some).collect();
    if unbound.is_empty() {
        unbound.insert(None);
    }
    for binding in bindings {
        if !unbound.remove(&binding.slug_and_digest.map(|(slug, _)| slug)) {
            let problem = "this line repeats another, or is not what the plan declares";
            let finding = stale(review.at(binding.line), problem);
            return Some(finding.with_related(plan.at(declaration.line), "the declaration"));
        }
    }
    if unbound.contains(&None) {
        let problem = format!("{ENG_REVIEW} has no line `{BINDING}: none`");
        return Some(stale(plan.at(declaration.line), problem));
    }
    let mut slugs = declaration.slugs.iter();
    let slug = slugs.find(|slug| unbound.contains(&Some(slug)))?;
    let problem = format!(
        "{ENG_REVIEW} has no `{BINDING}:` line for {}",
        excerpt(slug)
    );
    Some(stale(plan.at(slug), problem).with_related(review.first_line(), "missing here"))
}

/// Before plans declared their inputs, a review could bind one predecessor.
fn undeclared(review: &Arc<Document>, bindings: &[Binding]) -> Option<Finding> {
    let binding = match bindings {
        [] => return None,
        [only] if only.slug_and_digest.is_some() => return None,
        [.., last] => last,
    };
    let problem = format!("this needs a `{DECLARATION}:` line in {PLAN}");
    Some(stale(review.at(binding.line), problem))
}

fn check_binding(
    context: &RuleContext,
    review: &Arc<Document>,
    binding: Binding,
    is_declared: bool,
) -> Option<Finding> {
    let (slug, digest) = binding.slug_and_digest?;
    let name = excerpt(slug);
    let Some(predecessor) = context.external.predecessors.get(slug)? else {
        let problem = format!("there is no workspace {name} in work/ or archive/");
        let help = "correct the slug here and in the plan";
        return Some(Finding::new(
            &STALE_PREDECESSOR,
            review.at(slug),
            problem,
            help,
        ));
    };
    // If this workspace's own chain is broken, `invalid-sequence` says so.
    let lineage = &context.external.lineage;
    if is_declared
        && let Some(first) = lineage.first_of_sequence(&context.workspace.slug)
        && predecessor.first_of_sequence.as_deref() != Some(first)
    {
        let problem = format!("{name} is not in the same sequence as this workspace");
        let help = "remove it here and from the plan, or correct `sequence_parent`";
        return Some(Finding::new(
            &STALE_PREDECESSOR,
            review.at(slug),
            problem,
            help,
        ));
    }
    if predecessor.digests.iter().any(|now| now == digest) {
        return None;
    }
    let problem = format!("the plan of {name} has changed since this review");
    let at = review.at(binding.line);
    if let Some(mark) = context.engine.unknown_mark() {
        let problem = format!("the digest of {name} cannot be verified under a later engine");
        let finding = Finding::unverified(&STALE_PREDECESSOR, at, problem);
        return Some(finding.with_related(mark, "devrites-lsp does not know this attribute"));
    }
    Some(stale(at, problem))
}

fn stale(at: Location, problem: impl Into<String>) -> Finding {
    Finding::new(&STALE_PREDECESSOR, at, problem, VET_HELP)
}
