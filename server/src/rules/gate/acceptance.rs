//! Acceptance criteria that no slice or no test names, or that stand outside their section.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use crate::model::artifact::{SPEC, TASKS, TEST_PLAN};
use crate::model::ids::{self, Family, Id, Mention};
use crate::model::spec::Spec;
use crate::model::{ParseProblem, Phase};
use crate::rules::Finding;
use crate::rules::catalog::UNMAPPED_ACCEPTANCE;
use crate::rules::context::RuleContext;
use crate::text::{Edit, listed};
use crate::workspace::{Document, Parsed};

/// Criteria by id, each with the slice of the spec where it is first written.
type Criteria<'a> = BTreeMap<Id, &'a str>;

pub(in crate::rules) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
    if !context.has_reached(Phase::Define) {
        return;
    }
    let Some(spec) = context.present_model::<Spec>(SPEC) else {
        return;
    };
    let criteria = criteria(context, spec);
    let problems = placement_problems(context, spec);
    report_misplaced(spec, &problems, findings);
    for (document, help) in files_that_must_name(context) {
        check_coverage(spec, &criteria, document, help, findings);
    }
}

/// The criteria that the engine finds in `spec`, with repeats.
pub(in crate::rules) fn criteria<'a>(
    context: &RuleContext,
    spec: Parsed<'a, Spec<'a>>,
) -> Vec<&'a str> {
    if context.engine.has_version_6_rules() {
        spec.document.placed_criteria().criteria.clone()
    } else {
        spec.criteria.clone()
    }
}

/// Before version 6, the engine did not mind how the spec sets out its criteria.
fn placement_problems<'a>(
    context: &RuleContext,
    spec: Parsed<'a, Spec<'a>>,
) -> Vec<ParseProblem<'a>> {
    if !context.engine.has_version_6_rules() {
        return Vec::new();
    }
    let placed = spec.document.placed_criteria();
    placed.problems(context.engine.is_current())
}

/// The criteria about which [`check`] reports something.
pub(in crate::rules) fn reported_criteria(context: &RuleContext) -> BTreeSet<Id> {
    let mut reported = BTreeSet::new();
    let Some(spec) = context.present_model::<Spec>(SPEC) else {
        return reported;
    };
    let criteria = criteria(context, spec);
    let problems = placement_problems(context, spec);
    for (document, _) in files_that_must_name(context) {
        reported.extend(unmapped_in(document, &criteria).into_keys());
    }
    reported.extend(index_by_id(problems.iter().map(|it| it.at)).into_keys());
    reported
}

/// Each file in which the engine looks for every criterion, with what to do if one is missing.
fn files_that_must_name<'a>(context: &RuleContext<'a>) -> Vec<(&'a Arc<Document>, &'static str)> {
    let mut files = Vec::new();
    if let Some(tasks) = context.present_document(TASKS) {
        let help = "add it to the `Satisfies:` line of the slice that delivers it";
        files.push((tasks, help));
    }
    if context.has_reached(Phase::Vet)
        && let Some(test_plan) = context.present_document(TEST_PLAN)
    {
        files.push((test_plan, "say there which test shows it"));
    }
    files
}

fn report_misplaced(spec: Parsed<Spec>, problems: &[ParseProblem], findings: &mut Vec<Finding>) {
    // Of a misspelt heading the spec's own reading knows more, and has a fix.
    let mut near_misses = HashMap::new();
    for problem in &spec.unread_criteria {
        near_misses.insert(spec.document.span(problem.at), problem);
    }
    for problem in problems {
        let mut finding = Finding::from_problem(&UNMAPPED_ACCEPTANCE, spec.document, problem);
        if let Some(near_miss) = near_misses.get(&finding.at.span) {
            finding = Finding::from_problem(&UNMAPPED_ACCEPTANCE, spec.document, near_miss);
            // A second heading that is only made deeper still blocks.
            if !spec.criteria.is_empty() {
                finding.fix = None;
            }
        }
        findings.push(finding);
    }
}

fn unmapped_in<'a>(document: &Document, criteria: &[&'a str]) -> Criteria<'a> {
    let named = document.named_criteria();
    index_by_id(criteria.iter().copied().filter(|id| !named.contains(id)))
}

/// Reports each of the `criteria` that `document` does not name.
fn check_coverage(
    spec: Parsed<Spec>,
    criteria: &[&str],
    document: &Arc<Document>,
    help: &str,
    findings: &mut Vec<Finding>,
) {
    let mut unmapped = unmapped_in(document, criteria);
    if unmapped.is_empty() {
        return;
    }
    report_abbreviations(spec, document, &mut unmapped, findings);
    for id in unmapped.into_values() {
        let problem = format!("{id} is not named in {}", document.name());
        let finding = Finding::new(&UNMAPPED_ACCEPTANCE, spec.at(id), problem, help);
        findings.push(finding.with_related(document.first_line(), "missing from this file"));
    }
}

fn index_by_id<'a>(written_ids: impl Iterator<Item = &'a str>) -> Criteria<'a> {
    let mut criteria = Criteria::new();
    for text in written_ids {
        if let Some((id, _)) = Id::at_start(text) {
            criteria.entry(id).or_insert(text);
        }
    }
    criteria
}

/// Reports each range or shorthand, such as `AC-001..AC-004`, that was meant to cover some of the
/// `unmapped` criteria. Those are removed from `unmapped`, so that one cause has one finding.
fn report_abbreviations(
    spec: Parsed<Spec>,
    document: &Arc<Document>,
    unmapped: &mut Criteria,
    findings: &mut Vec<Finding>,
) {
    let all_criteria = index_by_id(spec.criteria.iter().copied());
    for mention in ids::scan(document.text()) {
        if mention.id.family != Family::Criterion {
            continue;
        }
        let first = mention.range_from.map_or(mention.id, |(first, _)| first);
        let missed: Vec<&str> = unmapped
            .extract_if(first..=mention.id, |_, _| true)
            .map(|(_, text)| text)
            .collect();
        let Some(first_missed) = missed.first() else {
            continue;
        };
        let at = document.locate(mention.extent());
        let problem = format!(
            "the engine reads no ranges or shorthand, so this does not cover {}",
            listed(&missed)
        );
        let shorthand = mention.extent().slice(document.text());
        let edit = Edit::replace(mention.extent(), spell_out(&mention, &all_criteria));
        let finding = Finding::new(&UNMAPPED_ACCEPTANCE, at, problem, "write each id in full")
            .with_related(spec.at(first_missed), "not covered")
            .with_fix("Write each id in full", vec![edit], shorthand);
        findings.push(finding);
    }
}

/// The ids of `mention` in full: for a range, its two ends and the criteria between them.
fn spell_out(mention: &Mention, criteria: &Criteria) -> String {
    let last = mention.id;
    let Some((first, _)) = mention.range_from else {
        return last.to_string();
    };
    let mut ids = vec![first.to_string()];
    for (&id, _) in criteria.range(first..=last) {
        if id != first && id != last {
            ids.push(id.to_string());
        }
    }
    ids.push(last.to_string());
    ids.join(", ")
}
