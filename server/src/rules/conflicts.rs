//! Files that Git could not merge, and the findings that only follow from that.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::catalog::{
    AWAITING_CLOSED_QUESTION, AWAITING_UNKNOWN_QUESTION, AWAITING_WRONG_STATUS, BROKEN_LINK,
    DUPLICATE_ID, INVALID_BATCH_LINE, INVALID_GATE, MERGE_CONFLICT, MISSING_STATE, STALE_READINESS,
    STRAY_FILE, UNDEFINED_ID, UNPAUSED_QUESTION,
};
use super::{Finding, Rule};
use crate::markdown::conflict_markers;
use crate::model::artifact::GATES;
use crate::text::excerpt;
use crate::workspace::layout::PRINCIPLES;
use crate::workspace::readiness::{OPTIONAL_INPUTS, REQUIRED_INPUTS};
use crate::workspace::{Document, File, Shared, Workspace};

/// The rules that cannot be misled by a file that holds two versions of itself. All others are silent in such a file.
static UNAFFECTED: [&Rule; 4] = [&MISSING_STATE, &STRAY_FILE, &BROKEN_LINK, &UNDEFINED_ID];

/// The rules that compare two files, and would take one side of a conflict in the other file for the truth.
static COMPARING: [&Rule; 7] = [
    &AWAITING_UNKNOWN_QUESTION,
    &AWAITING_CLOSED_QUESTION,
    &AWAITING_WRONG_STATUS,
    &UNPAUSED_QUESTION,
    &INVALID_BATCH_LINE,
    &INVALID_GATE,
    &DUPLICATE_ID,
];

/// Runs after the other rules, since it takes some of their findings out.
pub(super) fn check_shared(shared: &Shared, findings: &mut Vec<Finding>) {
    check(shared.files.values().filter_map(File::document), findings);
}

/// Runs after the other rules, since it takes some of their findings out.
pub(super) fn check_workspace(shared: &Shared, workspace: &Workspace, findings: &mut Vec<Finding>) {
    let conflicted = check(workspace.documents(), findings);
    // The markers alone change the digest. Whether the review still holds shows once they are gone.
    if conflicted
        .iter()
        .any(|document| is_readiness_input(document.name()))
    {
        findings.retain(|finding| finding.rule != &STALE_READINESS);
    }
    for finding in findings
        .iter_mut()
        .filter(|finding| finding.rule == &STALE_READINESS)
    {
        if let Some(principles) = shared.document(PRINCIPLES)
            && let Some(marker) = conflict_markers(principles.text()).first()
        {
            finding.reported_elsewhere = true;
            finding.related.push((
                principles.at(marker),
                "this conflict changes the digest".into(),
            ));
        }
    }
}

/// Reports each conflict in the place of its consequences, and returns the documents that have one.
fn check<'a>(
    documents: impl Iterator<Item = &'a Arc<Document>>,
    findings: &mut Vec<Finding>,
) -> Vec<&'a Arc<Document>> {
    let mut conflicted = Vec::new();
    let mut conflicts = Vec::new();
    for document in documents {
        let markers = conflict_markers(document.text());
        if !markers.is_empty() {
            conflicted.push(document);
        }
        for marker in markers {
            let problem = format!(
                "{} has a merge conflict that is not resolved",
                excerpt(document.name())
            );
            let help = "keep what should stay of each side, and delete all of Git's marker lines";
            conflicts.push(Finding::new(
                &MERGE_CONFLICT,
                document.at(marker),
                problem,
                help,
            ));
        }
    }
    if !conflicted.is_empty() {
        let paths = conflicted.iter().map(|document| document.path()).collect();
        findings.retain(|finding| !may_follow_from_conflict(finding, &paths));
        findings.append(&mut conflicts);
    }
    conflicted
}

fn may_follow_from_conflict(finding: &Finding, conflicted: &HashSet<&Path>) -> bool {
    if conflicted.contains(finding.at.path()) {
        return !UNAFFECTED.contains(&finding.rule);
    }
    COMPARING.contains(&finding.rule)
        && finding
            .related
            .iter()
            .any(|(at, _)| conflicted.contains(at.path()))
}

fn is_readiness_input(name: &str) -> bool {
    REQUIRED_INPUTS.contains(&name) || OPTIONAL_INPUTS.contains(&name) || name == GATES
}
