//! Acceptance criteria that no slice or no test names.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use crate::model::Phase;
use crate::model::artifact::{SPEC, TASKS, TEST_PLAN};
use crate::model::ids::{self, Family, Id, Mention};
use crate::model::spec::{Spec, criterion_substrings};
use crate::rules::catalog::UNMAPPED_ACCEPTANCE;
use crate::rules::{Finding, Subject};
use crate::text::{Edit, listed};
use crate::workspace::{Document, Parsed};

/// Each file that must name every criterion, from which phase, and what to do if it does not.
const TARGETS: [(&str, Phase, &str); 2] = [
    (
        TASKS,
        Phase::Define,
        "add it to the `Satisfies:` line of the slice that delivers it",
    ),
    (TEST_PLAN, Phase::Vet, "say there which test shows it"),
];

/// Criteria, each as it is first written in the spec.
type Criteria<'a> = BTreeMap<Id, &'a str>;

pub(super) fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    let Some(spec) = subject.present_as::<Spec>(SPEC) else {
        return;
    };
    for (name, _, help) in TARGETS
        .into_iter()
        .filter(|&(_, from, _)| subject.has_reached(from))
    {
        let Some(target) = subject.present(name) else {
            continue;
        };
        let named: HashSet<&str> = criterion_substrings(target.text())
            .map(|(_, id)| id)
            .collect();
        let mut unmapped = by_id(spec.criteria.iter().filter(|id| !named.contains(*id)));
        if !unmapped.is_empty() {
            abbreviations(spec, target, &mut unmapped, findings);
        }
        findings.extend(unmapped.into_values().map(|id| {
            Finding::new(
                &UNMAPPED_ACCEPTANCE,
                spec.at(id),
                format!("{id} is not named in {name}"),
                help,
            )
            .related(target.first_line(), "missing from this file")
        }));
    }
}

fn by_id<'a>(written: impl DoubleEndedIterator<Item = &'a &'a str>) -> Criteria<'a> {
    written
        .rev()
        .filter_map(|&text| Some((Id::at_start(text)?.0, text)))
        .collect()
}

/// Reports each range or shorthand in `target` that was meant to cover some of the `unmapped`, and takes those out.
fn abbreviations(
    spec: Parsed<Spec>,
    target: &Arc<Document>,
    unmapped: &mut Criteria,
    findings: &mut Vec<Finding>,
) {
    let all = by_id(spec.criteria.iter());
    for mention in ids::scan(target.text()).filter(|mention| mention.id.family == Family::Criterion)
    {
        let Mention {
            id: last,
            range_from,
            ..
        } = mention;
        let first = range_from.map_or(last, |(first, _)| first);
        let missed: Vec<&str> = unmapped
            .extract_if(first..=last, |_, _| true)
            .map(|(_, id)| id)
            .collect();
        let Some(&first_missed) = missed.first() else {
            continue;
        };
        let inner = all
            .range(first..=last)
            .map(|(id, _)| *id)
            .filter(|id| ![first, last].contains(id));
        let spelt: Vec<String> = range_from
            .map(|_| first)
            .into_iter()
            .chain(inner)
            .chain([last])
            .map(|id| id.to_string())
            .collect();
        let problem = format!(
            "the engine reads no ranges or shorthand, so this does not cover {}",
            listed(&missed)
        );
        let finding = Finding::new(
            &UNMAPPED_ACCEPTANCE,
            target.locate(mention.extent()),
            problem,
            "write each id in full",
        );
        let edit = Edit::replace(mention.extent(), spelt.join(", "));
        findings.push(
            finding
                .related(spec.at(first_missed), "not covered")
                .fix("Write each id in full", vec![edit]),
        );
    }
}
