//! Whether each Requirement block is well formed.

use std::collections::HashMap;

use crate::model::artifact::SPEC;
use crate::model::ids::{self, Family};
use crate::model::spec::{Block, Change, Requirement, Spec};
use crate::model::{ParseProblem, relative_path};
use crate::rules::Finding;
use crate::rules::catalog::INVALID_REQUIREMENT;
use crate::rules::context::RuleContext;
use crate::rules::finding::report_problems;
use crate::text::excerpt;
use crate::workspace::Parsed;

pub(in crate::rules) fn check_shared(context: &RuleContext, findings: &mut Vec<Finding>) {
    for (capability, spec) in context.shared.specs() {
        check_spec(spec, capability, findings);
    }
}

pub(in crate::rules) fn check_workspace(context: &RuleContext, findings: &mut Vec<Finding>) {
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
            let help = "write one: it is its identity";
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
    if !block.words().any(|word| matches!(word, "SHALL" | "MUST")) {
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
    if !has_word(scenario, "SHALL") {
        if !has_word(scenario, "WHEN") && !has_word(scenario, "IF") {
            missing.push("WHEN");
        }
        if !has_word(scenario, "THEN") {
            missing.push("THEN");
        }
    }
    if !ids::scan(scenario.text).any(|mention| mention.id.family == Family::Criterion) {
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

fn has_word(block: &Block, keyword: &str) -> bool {
    block.words().any(|word| word == keyword)
}
