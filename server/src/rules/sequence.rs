//! The fields that chain workspaces into a sequence.

use super::catalog::{INVALID_SEQUENCE, Severity};
use super::context::RuleContext;
use super::finding::{Finding, did_you_mean};
use crate::model::{CursorField, Key, State};
use crate::text::{excerpt, listed, nearest};
use crate::workspace::{ChainEnd, Lineage, Location, MAX_CHAIN_LENGTH, Parsed};

pub(super) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
    let Some(state) = context.state else {
        return;
    };
    findings.extend(malformed_number(state, Key::SequencePosition));
    findings.extend(malformed_number(state, Key::SequenceRemaining));
    findings.extend(unknown_role(state));

    let Some(parent_field) = state.get_set(Key::SequenceParent) else {
        findings.extend(position_without_parent(state));
        return;
    };
    if let Some(finding) = broken_chain(context, state, parent_field) {
        findings.push(finding);
    } else if let Some(parent) = parent_state(&context.external.lineage) {
        findings.extend(missing_position(state, parent));
        findings.extend(position_does_not_follow(state, parent));
        findings.extend(remaining_does_not_fall(state, parent));
    }
}

fn invalid(at: Location, problem: &str, help: &str) -> Finding {
    Finding::new(&INVALID_SEQUENCE, at, problem, help)
}

fn malformed_number(state: Parsed<State>, key: Key) -> Option<Finding> {
    let field = state.get(key)?;
    let at = state.at(field.value_or_line());
    match state.sequence_number(key) {
        Some(0) if key == Key::SequencePosition => {
            Some(invalid(at, "there is no position 0", "count from 1"))
        }
        Some(_) => None,
        None => {
            let value = excerpt(field.value);
            let problem = format!("`{value}` is no number for `{}`", key.name());
            let help = "write digits only, with no sign and no leading zero";
            Some(invalid(at, &problem, help))
        }
    }
}

fn unknown_role(state: Parsed<State>) -> Option<Finding> {
    let role = state.get_set(Key::SequenceRole)?;
    if role.is_release() {
        return None;
    }
    let problem = format!("`{}` is not a sequence role", excerpt(role.value));
    let help = "write `release`, or remove the field";
    Some(invalid(state.at(role.value_or_line()), &problem, help))
}

fn position_without_parent(state: Parsed<State>) -> Option<Finding> {
    if state.sequence_number(Key::SequencePosition)? <= 1 {
        return None;
    }
    let position = state.get(Key::SequencePosition)?;
    let problem = format!("position {} has no `sequence_parent`", position.value);
    let help = "name the workspace before it, or make this position 1";
    Some(invalid(state.at(position.value_or_line()), &problem, help))
}

/// A problem further up the chain, such as a missing grandparent, is left to the workspace that
/// has it. Otherwise every later workspace would repeat it.
fn broken_chain(
    context: &RuleContext,
    state: Parsed<State>,
    parent_field: &CursorField,
) -> Option<Finding> {
    let lineage = &context.external.lineage;
    let own_slug = &context.workspace.slug;
    let at = state.at(parent_field.value_or_line());
    let name = excerpt(parent_field.value);
    match lineage.end() {
        ChainEnd::Missing(slug) if lineage.parent().is_none() => {
            return Some(missing_parent(context, at, slug));
        }
        // A cycle that starts at another workspace in work/ is reported there.
        ChainEnd::Cycle(repeated)
            if repeated == own_slug || !context.shared.slugs.contains(repeated) =>
        {
            let mut members = vec![own_slug];
            members.extend(lineage.ancestors().map(|ancestor| &ancestor.slug));
            members.push(repeated);
            let problem = format!("the parents run in a circle: {}", listed(members));
            return Some(invalid(at, &problem, "remove the first workspace's parent"));
        }
        ChainEnd::TooLong => {
            let problem = format!("the sequence is longer than {MAX_CHAIN_LENGTH} workspaces");
            return Some(invalid(at, &problem, "start a new one"));
        }
        _ => {}
    }

    let parent = lineage.parent()?;
    if parent.is_in_work_and_archive {
        let problem = format!("the parent `{name}` is in both work/ and archive/");
        return Some(invalid(at, &problem, "remove or rename one"));
    }
    if parent.state.is_none() {
        let problem = format!("the state.md of the parent `{name}` cannot be read");
        return Some(invalid(at, &problem, "mend that file"));
    }
    None
}

fn missing_parent(context: &RuleContext, at: Location, slug: &str) -> Finding {
    let slugs = &context.shared.slugs;
    let name = excerpt(at.text()).into_owned();
    if slugs.contains(slug) {
        let problem = format!("the parent `{name}` has no state.md");
        return invalid(at, &problem, "restore that file");
    }
    let others = slugs
        .iter()
        .map(String::as_str)
        .filter(|other| *other != context.workspace.slug);
    let suggestion = nearest(at.text(), others);
    let problem = format!("the parent `{name}` is in neither work/ nor archive/");
    let help = did_you_mean(suggestion, "name the workspace that this one continues");
    invalid(at, &problem, &help)
}

fn parent_state(lineage: &Lineage) -> Option<Parsed<'_, State<'_>>> {
    Parsed::new(lineage.parent()?.state.as_ref()?)
}

/// A chain in which no workspace has a position is sound.
fn missing_position(state: Parsed<State>, parent: Parsed<State>) -> Option<Finding> {
    let key = Key::SequencePosition;
    if state.get(key).is_some() || parent.get(key).is_none() {
        return None;
    }
    let at = state.at(state.get(Key::SequenceParent)?.value_or_line());
    let problem = "the workspace has no `sequence_position`, but its parent has one";
    Some(invalid(at, problem, "add it: the parent's position plus 1"))
}

fn position_does_not_follow(state: Parsed<State>, parent: Parsed<State>) -> Option<Finding> {
    let key = Key::SequencePosition;
    let ours = state.sequence_number(key)?;
    // The first workspace may have been written before anyone knew that a sequence would follow.
    let is_unnumbered_first = parent.get(key).is_none() && parent.sequence_parent().is_none();
    let theirs = if is_unnumbered_first {
        1
    } else {
        parent.sequence_number(key)?
    };
    // Position 0 has a finding of its own.
    if ours == 0 || ours - 1 == theirs {
        return None;
    }
    let problem = format!("position {ours} does not follow the parent's position {theirs}");
    mismatch_with_parent(state, parent, key, &problem, "make it the parent's plus 1")
}

fn remaining_does_not_fall(state: Parsed<State>, parent: Parsed<State>) -> Option<Finding> {
    let key = Key::SequenceRemaining;
    let ours = state.sequence_number(key)?;
    let theirs = parent.sequence_number(key)?;
    if ours < theirs {
        return None;
    }
    let problem =
        format!("{ours} workspaces remain here, which is not below the parent's {theirs}");
    let help = "lower it: each workspace of a sequence uses up one";
    let finding = mismatch_with_parent(state, parent, key, &problem, help)?;
    if ours > theirs {
        // A human may have lowered the parent's count since, and the engine then takes that one.
        return Some(finding.lowered_to(Severity::Warning));
    }
    Some(finding)
}

fn mismatch_with_parent(
    state: Parsed<State>,
    parent: Parsed<State>,
    key: Key,
    problem: &str,
    help: &str,
) -> Option<Finding> {
    let at = state.at(state.get(key)?.value_or_line());
    let in_parent = parent.value(key).map(|value| parent.at(value));
    Some(invalid(at, problem, help).with_related(in_parent, "the parent's"))
}
