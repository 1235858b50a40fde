//! The guard of the two counters that limit an unattended run.

use super::revision::Revision;
use crate::model::artifact::STATE;
use crate::model::{CursorField, Key, is_digits};
use crate::rules::catalog::RAISED_COUNTER;
use crate::rules::finding::Finding;
use crate::workspace::{Location, Workspace};

pub(super) fn check(revision: &Revision, findings: &mut Vec<Finding>) {
    let Some(before) = revision.changed_file(STATE) else {
        return;
    };
    for key in [Key::AfkSlicesRemaining, Key::SequenceRemaining] {
        // Setting a counter for the first time, or mending a malformed one, raises nothing.
        let Some((old, old_place)) = counter(revision.before, key) else {
            continue;
        };
        let name = key.name();
        let (at, problem) = match counter(revision.after, key) {
            Some((new, at)) if new > old => {
                (at, format!("this call raises `{name}` from {old} to {new}"))
            }
            None if key == Key::AfkSlicesRemaining
                && revision.is_afk
                && is_unset(revision.after, key) =>
            {
                let problem = format!("this call removes `{name}` while AFK is on");
                (revision.place_of_removal(before), problem)
            }
            _ => continue,
        };
        let help = format!(
            "keep it at {old} or lower; only a person gives more, so stop and ask when it is spent"
        );
        let finding = Finding::new(&RAISED_COUNTER, at, problem, help);
        let old_line = before.locate(before.line_around(old_place.span.start));
        findings.push(finding.with_related(old_line, "as it was"));
    }
}

/// The counter and its place, if it is a number.
fn counter(workspace: &Workspace, key: Key) -> Option<(u128, Location)> {
    let state = workspace.state()?;
    let value = state.value(key).filter(|value| is_digits(value))?;
    Some((value.parse().ok()?, state.at(value)))
}

fn is_unset(workspace: &Workspace, key: Key) -> bool {
    match workspace.state() {
        Some(state) => !state.get(key).is_some_and(CursorField::is_set),
        None => true,
    }
}
