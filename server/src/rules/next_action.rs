//! A next action that a current engine would refuse to go on from.

use super::catalog::UNRUNNABLE_ACTION;
use super::context::RuleContext;
use super::finding::Finding;
use crate::model::next_action::{Owner, find_rejection};
use crate::model::{Key, Phase};

pub(super) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
    if !context.engine.is_current() || context.has_reached(Phase::Done) {
        return;
    }
    let Some(state) = context.state else {
        return;
    };
    let Some(action) = state.value(Key::NextAction) else {
        return;
    };
    let owner = Owner::new(&context.workspace.slug, state.model);
    let Some(rejection) = find_rejection(action, owner) else {
        return;
    };
    let problem = format!(
        "the engine will not run this next action: {}",
        rejection.cause
    );
    let help = "write one command and its arguments, then any remark after ` — `";
    let finding = Finding::new(&UNRUNNABLE_ACTION, state.at(action), problem, help);
    findings.push(finding.with_correction(rejection.corrected.as_deref()));
}
