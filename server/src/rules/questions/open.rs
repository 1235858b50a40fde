//! The finding that every open question gets.

use super::message::display_name;
use crate::model::cursor_key::RUNNING;
use crate::model::questions::{Gate, Name, Question, Questions};
use crate::model::{Key, Phase, State};
use crate::rules::catalog::{OPEN_QUESTION, UNPAUSED_QUESTION};
use crate::rules::context::RuleContext;
use crate::rules::{Finding, Severity};
use crate::text::excerpt;
use crate::workspace::Parsed;

/// Whether the agent should have paused for the open `question`, and runs on.
pub fn is_unpaused(state: &State, question: &Question) -> bool {
    state.engine_phase() >= Some(Phase::Clarify)
        && question.gate() >= Some(Gate::Blocking)
        && state.status_is(RUNNING)
        && state.pauses.is_empty()
}

pub(super) fn open_question(
    context: &RuleContext,
    file: Parsed<Questions>,
    question: &Question,
) -> Finding {
    let at = file.at(question.anchor());
    let id = display_name(question);
    let quote = match question.text(Name::Question) {
        Some(text) => format!(": {}", excerpt(&text)),
        None => String::new(),
    };
    let help = if question.typed_answer().is_some() {
        "its typed answer is not recorded yet: use \"Resolve question\" to record it"
    } else {
        "use \"Resolve question\" or \"Drop question\" in your editor, or `devrites-lsp resolve`"
    };

    // No question blocks before `clarify`, and an advisory one never does.
    let (state, phase) = match (context.state, context.engine_phase) {
        (Some(state), Some(phase)) if phase >= Phase::Clarify && question.blocks() => {
            (state, phase)
        }
        _ => {
            let problem = format!("{id} is open{quote}");
            let finding = Finding::new(&OPEN_QUESTION, at, problem, help);
            return finding.lowered_to(Severity::Information);
        }
    };

    let gate = question.gate().map_or("open", Gate::as_str);
    if is_unpaused(state.model, question) {
        let problem = format!("{id} is {gate}, but the agent has not paused for it{quote}");
        let status_at = state.value(Key::Status).map(|status| state.at(status));
        return Finding::new(&UNPAUSED_QUESTION, at, problem, help)
            .with_related(status_at, "still running");
    }
    let problem = if state.is_paused_on(question.id) {
        format!("the agent waits on {id}{quote}")
    } else {
        let phase = phase.name();
        format!("{id} is {gate} and keeps the workspace in `{phase}`{quote}")
    };
    Finding::new(&OPEN_QUESTION, at, problem, help)
}
