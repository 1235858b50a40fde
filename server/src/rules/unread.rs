//! Slices, criteria and gates that the engine skips because of their spelling.
//!
//! Where such a line blocks the workspace, a gate rule has reported it already. This check reports
//! the rest, which would otherwise go unnoticed.

use std::collections::HashSet;
use std::sync::Arc;

use super::catalog::UNREAD_FIELD;
use super::context::RuleContext;
use super::finding::Finding;
use crate::model::ParseProblem;
use crate::model::artifact::{GATES, SPEC, TASKS};
use crate::model::gates::Ledger;
use crate::model::spec::Spec;
use crate::model::tasks::Tasks;
use crate::text::Span;
use crate::workspace::Document;

pub(super) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
    // The releases that wrote such a workspace read none of these files.
    if !context.engine.has_gate() {
        return;
    }
    let workspace = context.workspace;
    if let Some(spec) = workspace.parsed::<Spec>(SPEC) {
        report_once(spec.document, &spec.unread_criteria, findings);
    }
    if let Some(tasks) = workspace.parsed::<Tasks>(TASKS) {
        report_once(tasks.document, &tasks.unread, findings);
    }
    if let Some(ledger) = workspace.parsed::<Ledger>(GATES) {
        report_once(ledger.document, &ledger.unread, findings);
    }
}

fn report_once(document: &Arc<Document>, unread: &[ParseProblem], findings: &mut Vec<Finding>) {
    if unread.is_empty() {
        return;
    }
    let already_reported: HashSet<Span> = findings
        .iter()
        .filter(|finding| finding.blocks && finding.at.path() == document.path())
        .map(|finding| finding.at.span)
        .collect();
    for problem in unread {
        if !already_reported.contains(&document.span(problem.at)) {
            findings.push(Finding::from_problem(&UNREAD_FIELD, document, problem));
        }
    }
}
