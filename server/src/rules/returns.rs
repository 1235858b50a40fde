//! The fields that say where to go back to after a detour.

use super::catalog::INVALID_RETURN;
use super::cursor::unknown_phase;
use super::{Finding, Subject};
use crate::model::{CursorField, Key, Phase};

pub(super) fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    let state = subject.state;
    let invalid = |field: &CursorField, problem: String, help: &str| {
        Finding::new(
            &INVALID_RETURN,
            state.at(field.value_or_line()),
            problem,
            help,
        )
    };
    for (key, partner) in [
        (Key::ReturnPhase, Key::ReturnNextAction),
        (Key::ReturnNextAction, Key::ReturnPhase),
    ] {
        let Some(field) = state.get(key) else {
            continue;
        };
        if field.value.is_empty() {
            findings.push(invalid(
                field,
                format!("`{}` is empty", key.name()),
                "fill it in, or remove both return fields",
            ));
        } else if state.get(partner).is_none() {
            let problem = format!("`{}` stands without `{}`", key.name(), partner.name());
            findings.push(invalid(field, problem, "add the other, or remove this one"));
        }
    }
    let Some(field) = state
        .get(Key::ReturnPhase)
        .filter(|field| !field.value.is_empty())
    else {
        return;
    };
    match Phase::parse(field.value) {
        None => findings.push(unknown_phase(&INVALID_RETURN, state, field)),
        Some(phase) if phase <= Phase::Clarify && state.engine_phase() == Some(Phase::Clarify) => {
            let problem = format!(
                "`clarify` cannot return to `{}`, which is not a later phase",
                phase.name()
            );
            findings.push(invalid(
                field,
                problem,
                "name the phase that was left for `clarify`",
            ));
        }
        Some(_) => {}
    }
}
