//! Criteria and evidence that nothing traces.

use std::collections::{BTreeMap, HashSet};

use super::catalog::{Severity, UNTRACED_ACCEPTANCE, UNTRACED_EVIDENCE};
use super::context::RuleContext;
use super::finding::Finding;
use super::gate::acceptance;
use crate::model::Phase;
use crate::model::artifact::{BROWSER_EVIDENCE, EVIDENCE, GATES, TRACEABILITY};
use crate::model::ids::{Family, Id, Mention, NamedIds};
use crate::workspace::{Document, Location};

pub(super) fn named_ids(document: &Document, family: Family) -> NamedIds {
    let mut named = NamedIds::new(family);
    named.add(document.text(), &document.ids().mentions);
    named
}

/// Each criterion that the engine knows, with its definition.
pub(super) fn defined_criteria(context: &RuleContext) -> BTreeMap<Id, Location> {
    let mut criteria = context.workspace.defined_criteria();
    criteria.retain(|id, _| id.is_standard());
    criteria
}

pub(super) fn check_criteria(context: &RuleContext, findings: &mut Vec<Finding>) {
    let mut files = Vec::new();
    for (name, from) in [(TRACEABILITY, Phase::Plan), (GATES, Phase::Build)] {
        if context.has_reached(from)
            && let Some(document) = context.workspace.filled(name)
        {
            let named = named_ids(document, Family::Criterion);
            if !named.is_empty() {
                files.push((name, named));
            }
        }
    }
    if context.has_reached(Phase::Polish)
        && let Some(named) = criteria_with_evidence(context)
    {
        files.push((EVIDENCE, named));
    }
    if files.is_empty() {
        return;
    }

    let mut untraced = defined_criteria(context);
    untraced.retain(|&id, _| files.iter().any(|(_, named)| !named.contains(id)));
    if untraced.is_empty() {
        return;
    }
    let unmapped = acceptance::reported_criteria(context);
    for (id, at) in untraced {
        if !unmapped.contains(&id) {
            let lacking = files.iter().filter(|(_, named)| !named.contains(id));
            let names: Vec<&str> = lacking.map(|&(name, _)| name).collect();
            findings.push(untraced_criterion(context, id, at, &names));
        }
    }
}

fn untraced_criterion(context: &RuleContext, id: Id, at: Location, names: &[&str]) -> Finding {
    let problem = format!("{id} is not named in {}", names.join(" or "));
    let help = "name it there, with what delivers or proves it";
    let mut finding = Finding::new(&UNTRACED_ACCEPTANCE, at, problem, help);
    for name in names {
        let file = context.workspace.document(name).map(Document::first_line);
        finding = finding.with_related(file, "missing from this file");
    }
    // DevRites only recommends a gate for each criterion.
    if names == [GATES] {
        return finding.lowered_to(Severity::Information);
    }
    finding
}

/// The criteria that the evidence names, or that a row of the matrix ties to some evidence. None if
/// the evidence names no criterion at all.
fn criteria_with_evidence(context: &RuleContext) -> Option<NamedIds> {
    let workspace = context.workspace;
    if context.is_unreadable(BROWSER_EVIDENCE) || context.is_unreadable(TRACEABILITY) {
        return None;
    }
    let mut named = named_ids(workspace.filled(EVIDENCE)?, Family::Criterion);
    if let Some(browser) = workspace.document(BROWSER_EVIDENCE) {
        named.add(browser.text(), &browser.ids().mentions);
    }
    if named.is_empty() {
        return None;
    }
    if let Some(matrix) = workspace.document(TRACEABILITY) {
        let is_evidence =
            |it: &Mention| it.id.family == Family::Evidence && workspace.defines(it.id);
        for row in matrix.mentions_by_line() {
            if row.iter().any(is_evidence) {
                named.add(matrix.text(), row);
            }
        }
    }
    Some(named)
}

pub(super) fn check_evidence(context: &RuleContext, findings: &mut Vec<Finding>) {
    if !context.has_reached(Phase::Polish) {
        return;
    }
    let Some(matrix) = context.workspace.filled(TRACEABILITY) else {
        return;
    };
    let named = named_ids(matrix, Family::Evidence);
    if named.is_empty() {
        return;
    }
    let mut reported = HashSet::new();
    for site in context.workspace.definitions_in(Family::Evidence) {
        let id = site.definition.id;
        if id.is_standard() && !named.contains(id) && reported.insert(id) {
            let problem = format!("{id} is not named in {TRACEABILITY}");
            let help = "add it to the row that it proves; that edit may call for /rite-vet again";
            let finding = Finding::new(&UNTRACED_EVIDENCE, site.location(), problem, help);
            findings.push(finding.with_related(matrix.first_line(), "missing from this file"));
        }
    }
}
