//! Slices, criteria and gates that the engine passes over, so that nothing blocks and nothing checks them.

use std::collections::HashSet;
use std::sync::Arc;

use super::Finding;
use super::catalog::UNREAD_FIELD;
use crate::model::ParseProblem;
use crate::model::artifact::{GATES, SPEC, TASKS};
use crate::model::gates::Ledger;
use crate::model::spec::Spec;
use crate::model::tasks::Tasks;
use crate::text::Span;
use crate::workspace::{Document, Workspace};

/// Runs after the gate rules. Where a near miss blocks the workspace, they have named it already.
pub(super) fn check(workspace: &Workspace, findings: &mut Vec<Finding>) {
    // The releases that wrote such a workspace read none of these files.
    if workspace
        .state()
        .is_some_and(|state| state.is_released_bullet_form())
    {
        return;
    }
    if let Some(spec) = workspace.parsed::<Spec>(SPEC) {
        report(spec.document, &spec.unread_criteria, findings);
    }
    if let Some(tasks) = workspace.parsed::<Tasks>(TASKS) {
        report(tasks.document, &tasks.unread, findings);
    }
    if let Some(ledger) = workspace.parsed::<Ledger>(GATES) {
        report(ledger.document, &ledger.unread, findings);
    }
}

fn report(document: &Arc<Document>, unread: &[ParseProblem], findings: &mut Vec<Finding>) {
    if unread.is_empty() {
        return;
    }
    let blocking = findings
        .iter()
        .filter(|finding| finding.blocks && finding.at.path() == document.path());
    let named: HashSet<Span> = blocking.map(|finding| finding.at.span).collect();
    for problem in unread {
        if !named.contains(&document.span(problem.at)) {
            findings.push(Finding::from_problem(&UNREAD_FIELD, document, problem));
        }
    }
}
