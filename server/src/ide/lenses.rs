//! Code lenses: Resolve and Drop on an open question, and the gate's verdict on the phase.

use std::sync::Arc;

use super::Scope;
use super::actions::{DROP, Invocation, RECORD_AGAIN, RESOLVE, Verb};
use crate::model::questions::{Question, Questions};
use crate::model::verdict::Verdict;
use crate::model::{Key, Phase, State};
use crate::rules::Report;
use crate::text::{Span, counted};

#[derive(Debug)]
pub struct Lens {
    pub span: Span,
    pub title: String,
    /// None for a lens that only informs.
    pub invocation: Option<Invocation>,
}

/// `check` gives the workspace's report. It is called only for a `state.md` with a phase.
pub fn in_document(scope: Scope, check: impl FnOnce() -> Arc<Report>) -> Vec<Lens> {
    let mut lenses = Vec::new();
    let Some(workspace) = scope.live_workspace() else {
        return lenses;
    };
    let questions = workspace.question_list();
    if scope.model::<Questions>().is_some() {
        for lost in workspace.lost_answers() {
            lenses.push(Lens {
                span: scope.document.span(lost.question.anchor()),
                title: RECORD_AGAIN.into(),
                invocation: Some(Invocation::new(Verb::RecordAgain, lost.question)),
            });
        }
        for question in questions.open().filter(|question| !question.id.is_empty()) {
            let span = scope.document.span(question.anchor());
            lenses.extend(resolve_and_drop(span, question));
        }
    } else if let Some(state) = scope.model::<State>() {
        if let Some(field) = state.get(Key::Phase)
            && let Some(phase) = state.phase()
        {
            lenses.push(Lens {
                span: scope.document.span(field.value),
                title: phase_title(phase, workspace.verdict(), &check()),
                invocation: None,
            });
        }
        for (pause, question) in questions.open_pauses(state.model) {
            lenses.extend(resolve_and_drop(scope.document.span(pause.id), question));
        }
    }
    lenses
}

fn resolve_and_drop(span: Span, question: &Question) -> [Lens; 2] {
    [(RESOLVE, Verb::Resolve), (DROP, Verb::Drop)].map(|(title, verb)| Lens {
        span,
        title: title.into(),
        invocation: Some(Invocation::new(verb, question)),
    })
}

/// This holds no text from a file: VS Code draws `$(name)` in a title as an icon.
fn phase_title(phase: Phase, verdict: Option<Verdict>, report: &Report) -> String {
    let title = format!("Phase {}: {}", phase.name(), gate_summary(report));
    match verdict {
        Some(verdict) => format!("{title}; the verdict is {}", verdict.as_str()),
        None => title,
    }
}

fn gate_summary(report: &Report) -> String {
    if report.is_finished {
        return "finished".into();
    }
    if report.blocker_count == 0 {
        return "the gate would pass".into();
    }
    let mut codes: Vec<&str> = report
        .blockers
        .iter()
        .map(|finding| finding.rule.code)
        .collect();
    codes.sort_unstable();
    codes.dedup();
    let count = counted(report.blocker_count, "finding");
    format!("blocked by {count} ({})", codes.join(", "))
}
