//! Requirement blocks: their grammar, and what a feature's deltas would do to a capability's spec.

use std::collections::{HashMap, HashSet};

use super::catalog::{DELTA_CONFLICT, INVALID_REQUIREMENT};
use super::finding::did_you_mean;
use super::{Finding, MAX_SUGGESTIONS};
use crate::model::artifact::SPEC;
use crate::model::ids::{self, Family};
use crate::model::spec::{Block, Change, Requirement, Spec};
use crate::model::{ParseProblem, Phase, relative_path};
use crate::text::{excerpt, nearest};
use crate::workspace::{Parsed, Shared, Workspace};

pub(super) fn check_shared(shared: &Shared, findings: &mut Vec<Finding>) {
    shared.specs().for_each(|(capability, spec)| check_grammar(spec, capability, findings));
}

pub(super) fn check_workspace(shared: &Shared, workspace: &Workspace, findings: &mut Vec<Finding>) {
    let Some(spec) = workspace.parsed::<Spec>(SPEC) else { return };
    check_grammar(spec, &workspace.slug, findings);
    if workspace.phase().is_some_and(|phase| phase < Phase::Polish) {
        check_deltas(shared, spec, &workspace.slug, findings);
    }
}

fn check_grammar(spec: Parsed<Spec>, own_capability: &str, findings: &mut Vec<Finding>) {
    let (mut flaws, mut names) = (Vec::new(), HashMap::new());
    for requirement in &spec.requirements {
        let (block, capability) = (&requirement.block, requirement.delta.capability.unwrap_or(own_capability));
        if block.name.is_empty() {
            flaws.push(ParseProblem::new(
                block.place(),
                "the requirement has no name",
                "write one: it is its identity",
            ));
        } else if let Some(earlier) = names.insert((capability, block.name), block.name) {
            let problem = format!("two requirements are called `{}`", excerpt(block.name));
            flaws.push(
                ParseProblem::new(block.name, problem, "merge them, or rename one").related(earlier, "the other"),
            );
        }
        if requirement.delta.change != Change::Removed {
            flaws.extend(content_flaws(requirement));
        }
    }
    let mut capabilities: Vec<&str> = spec.requirements.iter().filter_map(|block| block.delta.capability).collect();
    capabilities.dedup();
    for capability in capabilities.into_iter().filter(|capability| relative_path::may_escape(capability)) {
        flaws.push(ParseProblem::new(
            capability,
            "the capability lies outside .devrites/specs/",
            "name a folder in there",
        ));
    }
    findings.extend(flaws.iter().map(|flaw| Finding::from_problem(&INVALID_REQUIREMENT, spec.document, flaw)));
}

fn content_flaws<'a>(requirement: &Requirement<'a>) -> Vec<ParseProblem<'a>> {
    let (block, mut flaws) = (&requirement.block, Vec::new());
    if !block.words().any(|word| matches!(word, "SHALL" | "MUST")) {
        flaws.push(ParseProblem::new(
            block.place(),
            "the requirement has no SHALL or MUST",
            "state it with one of them, in capitals",
        ));
    }
    match (&requirement.scenarios[..], &requirement.misplaced_scenario) {
        ([], Some(Block { heading, name, .. })) => {
            let flaw = ParseProblem::new(
                heading,
                "the requirement's scenario is not a level-4 heading",
                "start it with `####`",
            );
            flaws.push(flaw.respell(heading, format!("#### Scenario: {name}")));
        }
        ([], None) => flaws.push(ParseProblem::new(
            block.place(),
            "the requirement has no scenario",
            "add a `#### Scenario:` block",
        )),
        (scenarios, _) => flaws.extend(scenarios.iter().filter_map(scenario_flaw)),
    }
    flaws
}

fn scenario_flaw<'a>(scenario: &Block<'a>) -> Option<ParseProblem<'a>> {
    let mut lacking: Vec<&str> =
        ["WHEN", "THEN"].into_iter().filter(|keyword| !scenario.words().any(|word| word == *keyword)).collect();
    lacking
        .extend((!ids::scan(scenario.text).any(|mention| mention.id.family == Family::Criterion)).then_some("AC id"));
    let help = "write it as `- [ ] AC-001: WHEN ... THEN ...`, with those words in capitals";
    (!lacking.is_empty())
        .then(|| ParseProblem::new(scenario.place(), format!("the scenario has no {}", lacking.join(" and no ")), help))
}

fn check_deltas(shared: &Shared, feature: Parsed<Spec>, slug: &str, findings: &mut Vec<Finding>) {
    let (mut indexes, mut seen, mut suggestions) = (HashMap::new(), HashSet::new(), 0..MAX_SUGGESTIONS);
    for Requirement { block, delta, .. } in feature.requirements.iter().filter(|found| !found.block.name.is_empty()) {
        let capability = delta.capability.unwrap_or(slug);
        // A second block of one name is `invalid-requirement`.
        let Some(standing) = shared.spec(capability).filter(|_| seen.insert((capability, block.name))) else {
            continue;
        };
        let blocks = || standing.model.requirements.iter().map(|requirement| &requirement.block);
        let by_name: &HashMap<&str, &Block> =
            indexes.entry(capability).or_insert_with(|| blocks().map(|block| (block.name, block)).collect());
        let (at, name, capability) = (feature.at(block.name), excerpt(block.name), excerpt(capability));
        findings.push(match (delta.change, by_name.get(block.name)) {
            (Change::Added, Some(other)) if !block.says_the_same_as(other) => {
                let problem = format!("`{name}` is added, but `{capability}` already has it, with other content");
                Finding::new(&DELTA_CONFLICT, at, problem, "put it under `## MODIFIED Requirements`, or rename it")
                    .related(standing.at(other.name), "the standing requirement")
            }
            (Change::Modified | Change::Removed, None) => {
                let guess = suggestions.next().and_then(|_| nearest(block.name, blocks().map(|block| block.name)));
                let (verb, otherwise) = match delta.change {
                    Change::Removed => ("removed", "use its exact name, or take this block out"),
                    _ => ("modified", "use its exact name, or put it under `## ADDED Requirements`"),
                };
                let problem = format!("`{name}` is {verb}, but `{capability}` has no requirement of that name");
                Finding::new(&DELTA_CONFLICT, at, problem, did_you_mean(guess, otherwise))
                    .related(standing.document.first_line(), "the capability's spec")
            }
            _ => continue,
        });
    }
}
