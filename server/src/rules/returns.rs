//! The fields that say where to go back to after a detour, such as one through `clarify`.

use super::catalog::INVALID_RETURN;
use super::context::RuleContext;
use super::cursor::unknown_phase;
use super::finding::Finding;
use crate::model::{Key, Phase, State};
use crate::workspace::Parsed;

pub(super) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
    let Some(state) = context.state else {
        return;
    };
    let phase = Key::ReturnPhase;
    let action = Key::ReturnNextAction;
    findings.extend(incomplete_pair(state, phase, action));
    findings.extend(incomplete_pair(state, action, phase));
    findings.extend(invalid_return_phase(state));
}

/// The field for `key` is empty, or stands without the one for `partner`.
fn incomplete_pair(state: Parsed<State>, key: Key, partner: Key) -> Option<Finding> {
    let field = state.get(key)?;
    let at = state.at(field.value_or_line());
    if field.value.is_empty() {
        let problem = format!("`{}` is empty", key.name());
        let help = "fill it in, or remove both return fields";
        return Some(Finding::new(&INVALID_RETURN, at, problem, help));
    }
    if state.get(partner).is_none() {
        let problem = format!("`{}` stands without `{}`", key.name(), partner.name());
        let help = "add the other, or remove this one";
        return Some(Finding::new(&INVALID_RETURN, at, problem, help));
    }
    None
}

fn invalid_return_phase(state: Parsed<State>) -> Option<Finding> {
    let field = state.get(Key::ReturnPhase)?;
    if field.value.is_empty() {
        return None;
    }
    let Some(phase) = Phase::parse(field.value) else {
        return Some(unknown_phase(&INVALID_RETURN, state, field));
    };
    if state.engine_phase() != Some(Phase::Clarify) || phase > Phase::Clarify {
        return None;
    }
    let at = state.at(field.value_or_line());
    let problem = format!(
        "`clarify` cannot return to `{}`, which is not a later phase",
        phase.name()
    );
    let help = "name the phase that was left for `clarify`";
    Some(Finding::new(&INVALID_RETURN, at, problem, help))
}
