//! Acceptance criteria that no slice or no test names.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use crate::model::Phase;
use crate::model::artifact::{SPEC, TASKS, TEST_PLAN};
use crate::model::ids::{self, Family, Id, Mention};
use crate::model::spec::{Spec, criterion_substrings};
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
    if let Some(tasks) = context.present_document(TASKS) {
        let help = "add it to the `Satisfies:` line of the slice that delivers it";
        check_coverage(spec, tasks, help, findings);
    }
    if context.has_reached(Phase::Vet)
        && let Some(test_plan) = context.present_document(TEST_PLAN)
    {
        check_coverage(spec, test_plan, "say there which test shows it", findings);
    }
}

/// Reports each criterion of `spec` that `document` does not name.
fn check_coverage(
    spec: Parsed<Spec>,
    document: &Arc<Document>,
    help: &str,
    findings: &mut Vec<Finding>,
) {
    let named: HashSet<&str> = criterion_substrings(document.text())
        .map(|(_, id)| id)
        .collect();
    let criteria = spec.criteria.iter().copied();
    let mut unmapped = index_by_id(criteria.filter(|id| !named.contains(id)));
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
        let edit = Edit::replace(mention.extent(), spell_out(&mention, &all_criteria));
        let finding = Finding::new(&UNMAPPED_ACCEPTANCE, at, problem, "write each id in full")
            .with_related(spec.at(first_missed), "not covered")
            .with_fix("Write each id in full", vec![edit]);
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
