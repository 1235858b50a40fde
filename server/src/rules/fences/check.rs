//! Reporting stray fences.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::consequences::Consequences;
use super::hidden::{HiddenItem, hidden_items};
use crate::markdown::{FenceProblem, StrayFence, stray_fences};
use crate::model::artifact::{GATES, QUESTIONS, SPEC, STATE, TASKS};
use crate::rules::catalog::STRAY_FENCE;
use crate::rules::context::RuleContext;
use crate::rules::{Finding, Policy};
use crate::text::{Edit, Span, excerpt, words};
use crate::workspace::Document;

pub(in crate::rules) fn check_shared(context: &RuleContext, findings: &mut Vec<Finding>) {
    // Each spec gets only its own findings. Otherwise a thousand damaged specs would each go
    // through the findings of all the others.
    let mut by_path: HashMap<PathBuf, Vec<Finding>> = HashMap::new();
    for finding in findings.drain(..) {
        let path = finding.at.path().to_owned();
        by_path.entry(path).or_default().push(finding);
    }
    for (_, spec) in context.shared.specs() {
        let mut in_spec = by_path.remove(spec.document.path()).unwrap_or_default();
        check_document(spec.document, context.policy, &mut in_spec);
        findings.extend(in_spec);
    }
    findings.extend(by_path.into_values().flatten());
}

pub(in crate::rules) fn check_workspace(context: &RuleContext, findings: &mut Vec<Finding>) {
    for name in [STATE, QUESTIONS, SPEC, TASKS, GATES] {
        if let Some(document) = context.workspace.document(name) {
            check_document(document, context.policy, findings);
        }
    }
}

fn check_document(document: &Arc<Document>, policy: &Policy, findings: &mut Vec<Finding>) {
    let mut consequences = Consequences::new(document);
    let mut fence_findings = Vec::new();
    let mut previous_end = 0;
    for fence in stray_fences(document.text()) {
        let text_above = Span::new(previous_end, document.span(fence.opener.whole).start);
        previous_end = document.span(fence.hidden).end;
        let hidden = hidden_items(document, fence.hidden);
        if let Some((first, others)) = hidden.split_first() {
            fence_findings.push(stray_fence(document, &fence, first, others.len()));
            consequences.add_fence(&hidden, text_above);
        }
    }
    let Some(first_fence) = fence_findings.first() else {
        return;
    };
    // If `lsp.toml` turns `stray-fence` off, removing these warnings would leave no sign at all.
    if !policy.lowered().any(|code| code == STRAY_FENCE.code) {
        findings.retain(|finding| finding.blocks || !consequences.include(finding));
    }
    // A blocking finding must stay, or the workspace would pass. It points to the fence instead.
    for finding in findings.iter_mut() {
        if finding.blocks && consequences.include(finding) {
            finding.help = format!(
                "a stray fence in {} hides it: close or remove that fence",
                document.name()
            );
            let fence_at = first_fence.at.clone();
            finding.related.push((fence_at, "the fence".into()));
        }
    }
    findings.extend(fence_findings);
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
