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
    shared
        .specs()
        .for_each(|(capability, spec)| check_grammar(spec, capability, findings));
}

pub(super) fn check_workspace(shared: &Shared, workspace: &Workspace, findings: &mut Vec<Finding>) {
    let Some(spec) = workspace.parsed::<Spec>(SPEC) else {
        return;
    };
    check_grammar(spec, &workspace.slug, findings);
    if workspace.phase().is_some_and(|phase| phase < Phase::Polish) {
        check_capabilities(shared, spec, &workspace.slug, findings);
        check_deltas(shared, spec, &workspace.slug, findings);
    }
}

fn check_grammar(spec: Parsed<Spec>, own_capability: &str, findings: &mut Vec<Finding>) {
    let (mut problems, mut names) = (spec.misspelt_deltas.clone(), HashMap::new());
    for requirement in &spec.requirements {
        let (block, capability) = (
            &requirement.block,
            requirement.delta.capability.unwrap_or(own_capability),
        );
        if block.name.is_empty() {
            problems.push(ParseProblem::new(
                block.place(),
                "the requirement has no name",
                "write one: it is its identity",
            ));
        } else if let Some(earlier) = names.insert((capability, block.name), block.name) {
            let problem = format!("two requirements are called `{}`", excerpt(block.name));
            problems.push(
                ParseProblem::new(block.name, problem, "merge them, or rename one")
                    .related(earlier, "the other"),
            );
        }
        // What a block lacks is told once its heading makes it one.
        if let Some(misspelling) = &block.misspelling {
            problems.push(misspelling.clone());
        } else if requirement.delta.change != Change::Removed {
            problems.extend(content_flaws(requirement));
        }
    }
    let mut capabilities: Vec<&str> = spec
        .requirements
        .iter()
        .filter_map(|block| block.delta.capability)
        .collect();
    capabilities.dedup();
    for capability in capabilities
        .into_iter()
        .filter(|capability| relative_path::may_escape(capability))
    {
        problems.push(ParseProblem::new(
            capability,
            "the capability lies outside .devrites/specs/",
            "name a folder in there",
        ));
    }
    findings.extend(
        problems
            .iter()
            .map(|flaw| Finding::from_problem(&INVALID_REQUIREMENT, spec.document, flaw)),
    );
}

fn content_flaws<'a>(requirement: &Requirement<'a>) -> Vec<ParseProblem<'a>> {
    let (block, mut problems) = (&requirement.block, Vec::new());
    if !block.words().any(|word| matches!(word, "SHALL" | "MUST")) {
        problems.push(ParseProblem::new(
            block.place(),
            "the requirement has no SHALL or MUST",
            "state it with one of them, in capitals",
        ));
    }
    if requirement.scenarios.is_empty() {
        problems.push(ParseProblem::new(
            block.place(),
            "the requirement has no scenario",
            "add a `#### Scenario:` block",
        ));
    }
    problems.extend(requirement.scenarios.iter().filter_map(scenario_flaw));
    problems
}

fn scenario_flaw<'a>(scenario: &Block<'a>) -> Option<ParseProblem<'a>> {
    if scenario.misspelling.is_some() {
        return scenario.misspelling.clone();
    }
    let says = |keyword: &str| scenario.words().any(|word| word == keyword);
    let mut lacking = Vec::new();
    // `WHILE a hold lasts the shelf SHALL show it` needs neither of the other keywords.
    if !says("SHALL") {
        if !says("WHEN") && !says("IF") {
            lacking.push("WHEN");
        }
        if !says("THEN") {
            lacking.push("THEN");
        }
    }
    lacking.extend(
        (!ids::scan(scenario.text).any(|mention| mention.id.family == Family::Criterion))
            .then_some("AC id"),
    );
    let help = "write it as `- [ ] AC-001: WHEN ... THEN ...`, or with IF and THEN, or with SHALL, in capitals";
    (!lacking.is_empty()).then(|| {
        ParseProblem::new(
            scenario.place(),
            format!("the scenario has no {}", lacking.join(" and no ")),
            help,
        )
    })
}

/// Reports each MODIFIED or REMOVED heading whose capability has no spec. Only ADDED can start one.
fn check_capabilities(
    shared: &Shared,
    feature: Parsed<Spec>,
    slug: &str,
    findings: &mut Vec<Finding>,
) {
    let mut headings = HashSet::new();
    for Requirement { delta, .. } in &feature.requirements {
        if delta.change == Change::Added || !headings.insert(feature.document.span(delta.title)) {
            continue;
        }
        let capability = delta.capability.unwrap_or(slug);
        // A capability outside specs/ is `invalid-requirement`.
        if relative_path::may_escape(capability) || shared.may_have_spec(capability) {
            continue;
        }
        let mut guess = None;
        if headings.len() <= MAX_SUGGESTIONS {
            guess = nearest(capability, shared.specs().map(|(name, _)| name));
        }
        let verb = if delta.change == Change::Removed {
            "remove"
        } else {
            "modify"
        };
        let problem = format!(
            "the capability `{}` has no spec, so there is nothing to {verb}",
            excerpt(capability)
        );
        let help = match delta.capability {
            Some(_) => did_you_mean(
                guess,
                "name a folder in .devrites/specs/, or use `## ADDED Requirements`",
            ),
            None => format!(
                "name the capability, as in `— capability: {}`",
                excerpt(guess.unwrap_or("NAME"))
            ),
        };
        let finding = Finding::new(
            &DELTA_CONFLICT,
            feature.at(delta.capability.unwrap_or(delta.title)),
            problem,
            help,
        );
        findings.push(if delta.capability.is_some() {
            finding.or_replace_with(guess)
        } else {
            finding
        });
    }
}

fn check_deltas(shared: &Shared, feature: Parsed<Spec>, slug: &str, findings: &mut Vec<Finding>) {
    let (mut indexes, mut seen, mut suggestions) =
        (HashMap::new(), HashSet::new(), 0..MAX_SUGGESTIONS);
    for Requirement { block, delta, .. } in feature
        .requirements
        .iter()
        .filter(|found| !found.block.name.is_empty())
    {
        let capability = delta.capability.unwrap_or(slug);
        // A second block of one name is `invalid-requirement`.
        let Some(standing) = shared
            .spec(capability)
            .filter(|_| seen.insert((capability, block.name)))
        else {
            continue;
        };
        let blocks = || {
            standing
                .model
                .requirements
                .iter()
                .map(|requirement| &requirement.block)
        };
        let by_name: &HashMap<&str, &Block> = indexes
            .entry(capability)
            .or_insert_with(|| blocks().map(|block| (block.name, block)).collect());
        let (at, name, capability) = (
            feature.at(block.name),
            excerpt(block.name),
            excerpt(capability),
        );
        findings.push(match (delta.change, by_name.get(block.name)) {
            (Change::Added, Some(other)) if !block.says_the_same_as(other) => {
                let problem = format!(
                    "`{name}` is added, but `{capability}` already has it, with other content"
                );
                Finding::new(
                    &DELTA_CONFLICT,
                    at,
                    problem,
                    "put it under `## MODIFIED Requirements`, or rename it",
                )
                .related(standing.at(other.name), "the standing requirement")
            }
            (Change::Modified | Change::Removed, None) => {
                let guess = suggestions
                    .next()
                    .and_then(|_| nearest(block.name, blocks().map(|block| block.name)));
                let (verb, otherwise) = match delta.change {
                    Change::Removed => ("removed", "use its exact name, or take this block out"),
                    _ => (
                        "modified",
                        "use its exact name, or put it under `## ADDED Requirements`",
                    ),
                };
                let problem = format!(
                    "`{name}` is {verb}, but `{capability}` has no requirement of that name"
                );
                Finding::new(&DELTA_CONFLICT, at, problem, did_you_mean(guess, otherwise))
                    .related(standing.document.first_line(), "the capability's spec")
            }
            _ => continue,
        });
    }
}
