//! Whether a feature's ADDED, MODIFIED and REMOVED requirements fit the capabilities' specs.

use std::collections::{HashMap, HashSet};

use crate::model::artifact::SPEC;
use crate::model::spec::{Block, Change, Requirement, Spec};
use crate::model::{Phase, relative_path};
use crate::rules::Finding;
use crate::rules::catalog::DELTA_CONFLICT;
use crate::rules::context::RuleContext;
use crate::rules::suggestions::{SuggestionBudget, did_you_mean, is_within_budget};
use crate::text::{excerpt, nearest};
use crate::workspace::Parsed;

pub(in crate::rules) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
    let Some(feature) = context.workspace.parsed::<Spec>(SPEC) else {
        return;
    };
    // From `polish` on, the deltas may have been applied, so that a removed requirement is gone.
    let phase = context.workspace.phase();
    if phase.is_some_and(|phase| phase < Phase::Polish) {
        check_headings(context, feature, findings);
        check_requirements(context, feature, findings);
    }
}

/// Reports each MODIFIED or REMOVED heading whose capability has no spec. Only ADDED can start one.
fn check_headings(context: &RuleContext, feature: Parsed<Spec>, findings: &mut Vec<Finding>) {
    let mut seen_headings = HashSet::new();
    for requirement in &feature.requirements {
        let delta = &requirement.delta;
        if delta.change == Change::Added {
            continue;
        }
        let is_new_heading = seen_headings.insert(feature.document.span(delta.title));
        if !is_new_heading {
            continue;
        }
        let capability = delta.capability.unwrap_or(&context.workspace.slug);
        // A capability outside specs/ is `invalid-requirement`.
        if relative_path::may_escape(capability) || context.shared.may_have_spec(capability) {
            continue;
        }
        let suggestion = if is_within_budget(seen_headings.len()) {
            nearest(capability, context.shared.specs().map(|(name, _)| name))
        } else {
            None
        };
        findings.push(missing_spec(feature, requirement, capability, suggestion));
    }
}

fn missing_spec(
    feature: Parsed<Spec>,
    requirement: &Requirement,
    capability: &str,
    suggestion: Option<&str>,
) -> Finding {
    let delta = &requirement.delta;
    let verb = match delta.change {
        Change::Removed => "remove",
        _ => "modify",
    };
    let problem = format!(
        "the capability `{}` has no spec, so there is nothing to {verb}",
        excerpt(capability)
    );
    let Some(written) = delta.capability else {
        let example = excerpt(suggestion.unwrap_or("NAME"));
        let help = format!("name the capability, as in `— capability: {example}`");
        return Finding::new(&DELTA_CONFLICT, feature.at(delta.title), problem, help);
    };
    let fallback = "name a folder in .devrites/specs/, or use `## ADDED Requirements`";
    let help = did_you_mean(suggestion, fallback);
    Finding::new(&DELTA_CONFLICT, feature.at(written), problem, help).with_suggested_fix(suggestion)
}

fn check_requirements(context: &RuleContext, feature: Parsed<Spec>, findings: &mut Vec<Finding>) {
    let mut capabilities: HashMap<&str, CapabilitySpec> = HashMap::new();
    let mut seen_names = HashSet::new();
    let mut suggestions = SuggestionBudget::default();
    for Requirement { block, delta, .. } in &feature.requirements {
        let name = delta.capability.unwrap_or(&context.workspace.slug);
        let Some(spec) = context.shared.spec(name) else {
            continue;
        };
        // A block with no name, or a second block with the same name, is `invalid-requirement`.
        let is_new_name = seen_names.insert((name, block.name));
        if block.name.is_empty() || !is_new_name {
            continue;
        }
        let capability = capabilities
            .entry(name)
            .or_insert_with(|| CapabilitySpec::new(name, spec));
        match (delta.change, capability.blocks_by_name.get(block.name)) {
            (Change::Added, Some(existing)) if !block.has_same_content(existing) => {
                findings.push(already_exists(feature, block, capability, existing));
            }
            (Change::Modified | Change::Removed, None) => {
                let suggestion = suggestions.suggest(|| capability.nearest_name(block.name));
                let finding = does_not_exist(feature, block, delta.change, capability, suggestion);
                findings.push(finding);
            }
            _ => {}
        }
    }
}

/// A capability's spec, indexed once for all the deltas that name it.
struct CapabilitySpec<'a> {
    name: &'a str,
    spec: Parsed<'a, Spec<'a>>,
    blocks_by_name: HashMap<&'a str, &'a Block<'a>>,
}

impl<'a> CapabilitySpec<'a> {
    fn new(name: &'a str, spec: Parsed<'a, Spec<'a>>) -> Self {
        let mut blocks_by_name = HashMap::new();
        for requirement in &spec.model.requirements {
            blocks_by_name.insert(requirement.block.name, &requirement.block);
        }
        Self {
            name,
            spec,
            blocks_by_name,
        }
    }

    fn nearest_name(&self, name: &str) -> Option<&'a str> {
        let requirements = self.spec.model.requirements.iter();
        nearest(name, requirements.map(|requirement| requirement.block.name))
    }
}

fn already_exists(
    feature: Parsed<Spec>,
    block: &Block,
    capability: &CapabilitySpec,
    existing: &Block,
) -> Finding {
    let problem = format!(
        "`{}` is added, but `{}` already has it, with other content",
        excerpt(block.name),
        excerpt(capability.name)
    );
    let help = "put it under `## MODIFIED Requirements`, or rename it";
    let existing_at = capability.spec.at(existing.name);
    Finding::new(&DELTA_CONFLICT, feature.at(block.name), problem, help)
        .with_related(existing_at, "the standing requirement")
}

fn does_not_exist(
    feature: Parsed<Spec>,
    block: &Block,
    change: Change,
    capability: &CapabilitySpec,
    suggestion: Option<&str>,
) -> Finding {
    let (verb, alternative) = match change {
        Change::Removed => ("removed", "take this block out"),
        _ => ("modified", "put it under `## ADDED Requirements`"),
    };
    let problem = format!(
        "`{}` is {verb}, but `{}` has no requirement of that name",
        excerpt(block.name),
        excerpt(capability.name)
    );
    let help = did_you_mean(suggestion, format!("use its exact name, or {alternative}"));
    let spec_at = capability.spec.document.first_line();
    Finding::new(&DELTA_CONFLICT, feature.at(block.name), problem, help)
        .with_related(spec_at, "the capability's spec")
}
