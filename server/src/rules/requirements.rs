//! The Requirement blocks of a feature's spec and of the capabilities' specs.

use std::collections::{HashMap, HashSet};

use super::catalog::{DELTA_CONFLICT, INVALID_REQUIREMENT};
use super::context::RuleContext;
use super::finding::{Finding, SuggestionBudget, did_you_mean, is_within_budget, report_problems};
use crate::model::artifact::SPEC;
use crate::model::spec::{Block, Change, Keyword, Requirement, Spec};
use crate::model::{ParseProblem, Phase, relative_path};
use crate::text::{excerpt, nearest};
use crate::workspace::Parsed;

pub(super) fn check_shared(context: &RuleContext, findings: &mut Vec<Finding>) {
    for (capability, spec) in context.shared.specs() {
        check_spec(spec, capability, findings);
    }
}

pub(super) fn check_workspace(context: &RuleContext, findings: &mut Vec<Finding>) {
    if let Some(spec) = context.workspace.parsed::<Spec>(SPEC) {
        check_spec(spec, &context.workspace.slug, findings);
    }
}

fn check_spec(spec: Parsed<Spec>, default_capability: &str, findings: &mut Vec<Finding>) {
    let mut problems = spec.misspelt_deltas.clone();
    let mut names = HashMap::new();
    for requirement in &spec.requirements {
        let block = &requirement.block;
        let capability = requirement.delta.capability.unwrap_or(default_capability);
        if block.name.is_empty() {
            let problem = "the requirement has no name";
            let help = "write one after `Requirement:`";
            problems.push(ParseProblem::new(block.place(), problem, help));
        } else if let Some(earlier) = names.insert((capability, block.name), block.name) {
            let problem = format!("two requirements are called `{}`", excerpt(block.name));
            let duplicate = ParseProblem::new(block.name, problem, "merge them, or rename one");
            problems.push(duplicate.related(earlier, "the other"));
        }
        // A misspelt heading is fixed first. Until then the text below it is not a requirement.
        if let Some(misspelling) = &block.misspelling {
            problems.push(misspelling.clone());
        } else if requirement.delta.change != Change::Removed {
            check_content(requirement, &mut problems);
        }
    }
    check_capability_paths(spec.model, &mut problems);
    report_problems(&INVALID_REQUIREMENT, spec.document, &problems, findings);
}

fn check_capability_paths<'a>(spec: &Spec<'a>, problems: &mut Vec<ParseProblem<'a>>) {
    let mut capabilities: Vec<&str> = spec
        .requirements
        .iter()
        .filter_map(|requirement| requirement.delta.capability)
        .collect();
    // All requirements under one heading have its capability.
    capabilities.dedup();
    for capability in capabilities {
        if relative_path::may_escape(capability) {
            let problem = "the capability lies outside .devrites/specs/";
            let help = "name a folder in there";
            problems.push(ParseProblem::new(capability, problem, help));
        }
    }
}

fn check_content<'a>(requirement: &Requirement<'a>, problems: &mut Vec<ParseProblem<'a>>) {
    let block = &requirement.block;
    if !block.has(Keyword::Shall) && !block.has(Keyword::Must) {
        let problem = "the requirement has no SHALL or MUST";
        let help = "state it with one of them, in capitals";
        problems.push(ParseProblem::new(block.place(), problem, help));
    }
    if requirement.scenarios.is_empty() {
        let problem = "the requirement has no scenario";
        let help = "add a `#### Scenario:` block";
        problems.push(ParseProblem::new(block.place(), problem, help));
    }
    for scenario in &requirement.scenarios {
        problems.extend(scenario_problem(scenario));
    }
}

fn scenario_problem<'a>(scenario: &Block<'a>) -> Option<ParseProblem<'a>> {
    if let Some(misspelling) = &scenario.misspelling {
        return Some(misspelling.clone());
    }
    let mut missing = Vec::new();
    // `WHILE a hold lasts the shelf SHALL show it` needs neither of the other keywords.
    if !scenario.has(Keyword::Shall) {
        if !scenario.has(Keyword::When) && !scenario.has(Keyword::If) {
            missing.push("WHEN");
        }
        if !scenario.has(Keyword::Then) {
            missing.push("THEN");
        }
    }
    if !scenario.names_criterion() {
        missing.push("AC id");
    }
    if missing.is_empty() {
        return None;
    }
    let problem = format!("the scenario has no {}", missing.join(" and no "));
    let help = "write it as `- [ ] AC-001: WHEN ... THEN ...`, or with IF and THEN, \
                or with SHALL, in capitals";
    Some(ParseProblem::new(scenario.place(), problem, help))
}

/// Whether a feature's ADDED, MODIFIED and REMOVED requirements fit the capabilities' specs.
pub(super) fn check_deltas(context: &RuleContext, findings: &mut Vec<Finding>) {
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
        .with_related(existing_at, "the existing requirement")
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
