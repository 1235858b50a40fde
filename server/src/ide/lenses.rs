//! Code lenses: Resolve and Drop on an open question, and the verdict on the cursor.

use std::sync::Arc;

use super::Scope;
use super::actions::{DROP, Invocation, RESOLVE, Verb};
use crate::model::questions::{Question, Questions};
use crate::model::{Key, State};
use crate::rules::Report;
use crate::text::{Span, counted};

#[derive(Debug)]
pub struct Lens {
    pub span: Span,
    pub title: String,
    /// None for a lens that only informs.
    pub invocation: Option<Invocation>,
}

pub fn in_document(scope: Scope, check: impl FnOnce() -> Arc<Report>) -> Vec<Lens> {
    let Some(question_list) = scope
        .live_workspace()
        .map(|workspace| workspace.question_list())
    else {
        return Vec::new();
    };
    let on_question = |place: &str, question: &Question| {
        [(RESOLVE, Verb::Resolve), (DROP, Verb::Drop)].map(|(title, verb)| Lens {
            span: scope.document.span(place),
            title: title.into(),
            invocation: Some(Invocation::new(verb, question)),
        })
    };
    if scope.model::<Questions>().is_some() {
        let named = question_list
            .open()
            .filter(|question| !question.id.is_empty());
        return named
            .flat_map(|question| on_question(question.anchor(), question))
            .collect();
    }
    let Some(state) = scope.model::<State>() else {
        return Vec::new();
    };
    let verdict = state
        .get(Key::Phase)
        .zip(state.phase())
        .map(|(field, phase)| Lens {
            span: scope.document.span(field.value),
            title: format!("Phase {}: {}", phase.name(), verdict(&check())),
            invocation: None,
        });
    let on_pauses = question_list
        .sound_pauses(state.model)
        .flat_map(|(pause, question)| on_question(pause.id, question));
    verdict.into_iter().chain(on_pauses).collect()
}

/// Names only rules, since editors read icons and the like out of a lens's title.
fn verdict(report: &Report) -> String {
    let mut codes: Vec<&str> = report
        .blockers
        .iter()
        .map(|finding| finding.rule.code)
        .collect();
    codes.sort_unstable();
    codes.dedup();
    match report.blocker_count {
        0 => "the gate would pass".into(),
        count => format!(
            "blocked by {} ({})",
            counted(count, "finding"),
            codes.join(", ")
        ),
    }
}
