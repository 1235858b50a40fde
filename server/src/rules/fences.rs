//! Code fences that hide what the engine should read.
//!
//! One unclosed fence makes everything below it an example, so other rules report all of that as
//! missing. These checks report the fence, with what it obscures, so that it silences them.

use std::sync::Arc;

use super::catalog::STRAY_FENCE;
use super::context::RuleContext;
use super::finding::{Finding, Subject};
use crate::markdown::{FenceProblem, StrayFence};
use crate::model::Key;
use crate::model::artifact::{GATES, QUESTIONS, SPEC, STATE, TASKS};
use crate::model::hidden::{HiddenItem, HiddenText};
use crate::text::{Edit, excerpt, words};
use crate::workspace::Document;

pub(super) fn check_shared(context: &RuleContext, findings: &mut Vec<Finding>) {
    for (_, spec) in context.shared.specs() {
        check_document(spec.document, findings);
    }
}

pub(super) fn check_workspace(context: &RuleContext, findings: &mut Vec<Finding>) {
    for name in [STATE, QUESTIONS, SPEC, TASKS, GATES] {
        if let Some(document) = context.workspace.document(name) {
            check_document(document, findings);
        }
    }
}

fn check_document(document: &Arc<Document>, findings: &mut Vec<Finding>) {
    for hidden in document.hidden_texts() {
        if let Some((first, others)) = hidden.items.split_first() {
            let mut finding = stray_fence(document, &hidden.fence, first, others.len());
            finding.obscures = obscured_subjects(document, hidden);
            findings.push(finding);
        }
    }
}

fn stray_fence(
    document: &Arc<Document>,
    fence: &StrayFence,
    first: &HiddenItem,
    other_count: usize,
) -> Finding {
    let (cause, help) = match fence.problem {
        FenceProblem::NeverClosed => (
            "is never closed",
            "close it where the code ends, or remove it",
        ),
        FenceProblem::WrapsFile => ("wraps the whole file", "remove this line and the last one"),
    };
    let name = excerpt(first.name);
    let mut problem = format!("this fence {cause}, so it hides {} `{name}`", first.noun);
    if other_count > 0 {
        problem += &format!(" and {other_count} more");
    }
    let at = document.at(fence.opener.text.trim());
    let finding = Finding::new(&STRAY_FENCE, at, problem, help)
        .with_related(document.at(first.name), "read as code");
    // An unclosed fence has no fix: only the writer knows where it was meant to end.
    let Some(closer) = fence.closer else {
        return finding;
    };
    let edits = vec![
        Edit::delete(document.span(fence.opener.whole)),
        Edit::delete(document.span(closer.whole)),
    ];
    let language = words(fence.opener.text).next().unwrap_or_default();
    finding.with_fix("Remove the fence around the file", edits, language)
}

/// What a fence makes other rules miss.
fn obscured_subjects(document: &Document, hidden: &HiddenText) -> Vec<Subject> {
    let mut subjects = vec![Subject::File(document.name().into())];
    for item in &hidden.items {
        match Key::parse(item.name) {
            Some(key) if document.name() == STATE => subjects.push(Subject::CursorField(key)),
            _ => subjects.push(Subject::Id(item.name.into())),
        }
    }
    // The question above a fence is whole, unless some of its fields are below it.
    let hides_fields = hidden
        .items
        .iter()
        .any(|item| matches!(item.name, "status" | "gate"));
    if document.name() == QUESTIONS && !hides_fields {
        return subjects;
    }
    subjects.extend(hidden.cut_block.map(Subject::Block));
    subjects
}
