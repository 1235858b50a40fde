//! Files that Git could not merge.
//!
//! A file with a conflict holds two versions of itself, so other rules see duplicates and
//! contradictions in it. These checks report the conflict and remove such findings.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::catalog::{
    AWAITING_CLOSED_QUESTION, AWAITING_UNKNOWN_QUESTION, AWAITING_WRONG_STATUS, BROKEN_LINK,
    DUPLICATE_ID, INVALID_BATCH_LINE, INVALID_GATE, MERGE_CONFLICT, MISSING_STATE, Rule,
    STALE_READINESS, STRAY_FILE, UNDEFINED_ID, UNPAUSED_QUESTION,
};
use super::context::RuleContext;
use super::finding::Finding;
use crate::markdown::conflict_markers;
use crate::model::artifact::GATES;
use crate::text::excerpt;
use crate::workspace::layout::PRINCIPLES;
use crate::workspace::readiness::{OPTIONAL_INPUTS, REQUIRED_INPUTS};
use crate::workspace::{Document, File, Location, Shared};

/// The rules that a conflict cannot mislead. All others are silent in a file that has one.
static UNAFFECTED_RULES: [&Rule; 4] = [&MISSING_STATE, &STRAY_FILE, &BROKEN_LINK, &UNDEFINED_ID];

/// The rules that compare two files. They would take one side of a conflict in the other file for
/// the truth.
static CROSS_FILE_RULES: [&Rule; 7] = [
    &AWAITING_UNKNOWN_QUESTION,
    &AWAITING_CLOSED_QUESTION,
    &AWAITING_WRONG_STATUS,
    &UNPAUSED_QUESTION,
    &INVALID_BATCH_LINE,
    &INVALID_GATE,
    &DUPLICATE_ID,
];

pub(super) fn check_shared(context: &RuleContext, findings: &mut Vec<Finding>) {
    let documents = context.shared.files.values().filter_map(File::document);
    replace_consequences(find_conflicts(documents), findings);
}

pub(super) fn check_workspace(context: &RuleContext, findings: &mut Vec<Finding>) {
    let conflicts = find_conflicts(context.workspace.documents());
    // The markers alone change the digest. Whether the review still holds shows once they are gone.
    let changes_digest = conflicts
        .iter()
        .any(|conflict| is_readiness_input(conflict.at.document.name()));
    if changes_digest {
        findings.retain(|finding| finding.rule != &STALE_READINESS);
    }
    replace_consequences(conflicts, findings);

    for finding in findings {
        if finding.rule == &STALE_READINESS
            && let Some(marker) = conflict_in_principles(context.shared)
        {
            finding.reported_elsewhere = true;
            let label = "this conflict changes the digest";
            finding.related.push((marker, label.into()));
        }
    }
}

fn find_conflicts<'a>(documents: impl Iterator<Item = &'a Arc<Document>>) -> Vec<Finding> {
    let mut conflicts = Vec::new();
    for document in documents {
        for marker in conflict_markers(document.text()) {
            let at = document.at(marker);
            let name = excerpt(document.name());
            let problem = format!("{name} has a merge conflict that is not resolved");
            let help = "keep what should stay of each side, and delete all of Git's marker lines";
            conflicts.push(Finding::new(&MERGE_CONFLICT, at, problem, help));
        }
    }
    conflicts
}

/// Removes the findings that the `conflicts` may have caused, and adds the conflicts instead.
fn replace_consequences(conflicts: Vec<Finding>, findings: &mut Vec<Finding>) {
    if conflicts.is_empty() {
        return;
    }
    let conflicted: HashSet<&Path> = conflicts
        .iter()
        .map(|conflict| conflict.at.path())
        .collect();
    findings.retain(|finding| !may_follow_from_conflict(finding, &conflicted));
    findings.extend(conflicts);
}

fn may_follow_from_conflict(finding: &Finding, conflicted: &HashSet<&Path>) -> bool {
    if conflicted.contains(finding.at.path()) {
        return !UNAFFECTED_RULES.contains(&finding.rule);
    }
    if !CROSS_FILE_RULES.contains(&finding.rule) {
        return false;
    }
    finding
        .related
        .iter()
        .any(|(at, _)| conflicted.contains(at.path()))
}

fn conflict_in_principles(shared: &Shared) -> Option<Location> {
    let principles = shared.document(PRINCIPLES)?;
    let markers = conflict_markers(principles.text());
    Some(principles.at(markers.first()?))
}

fn is_readiness_input(name: &str) -> bool {
    REQUIRED_INPUTS.contains(&name) || OPTIONAL_INPUTS.contains(&name) || name == GATES
}
