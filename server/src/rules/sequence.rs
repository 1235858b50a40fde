//! The fields that chain workspaces into a sequence.

use super::catalog::INVALID_SEQUENCE;
use super::finding::did_you_mean;
use super::{Finding, Subject};
use crate::model::{CursorField, Key, State};
use crate::text::{excerpt, listed, nearest};
use crate::workspace::{ChainEnd, MAX_CHAIN_LENGTH, Parsed};

pub(super) fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    let state = subject.state;
    findings.extend(
        [Key::SequencePosition, Key::SequenceRemaining]
            .into_iter()
            .filter_map(|key| malformed(state, key)),
    );
    if let Some(role) = state
        .get_set(Key::SequenceRole)
        .filter(|role| !role.is_release())
    {
        let problem = format!("`{}` is not a sequence role", excerpt(role.value));
        findings.push(invalid(
            state,
            role,
            problem,
            "write `release`, or remove the field",
        ));
    }
    let Some(parent) = state.get_set(Key::SequenceParent) else {
        if let Some(position) = state
            .get(Key::SequencePosition)
            .filter(|_| state.sequence_number(Key::SequencePosition) > Some(1))
        {
            let problem = format!("position {} has no `sequence_parent`", position.value);
            findings.push(invalid(
                state,
                position,
                problem,
                "name the workspace before it, or make this position 1",
            ));
        }
        return;
    };
    if state.get(Key::SequencePosition).is_none() {
        let problem = "the workspace has a parent, but no `sequence_position`";
        findings.push(invalid(
            state,
            parent,
            problem,
            "add it: the parent's position plus 1",
        ));
    }
    match broken_chain(subject, parent) {
        Some(finding) => findings.push(finding),
        None => check_against_parent(subject, findings),
    }
}

fn invalid(
    state: Parsed<State>,
    field: &CursorField,
    problem: impl Into<String>,
    help: impl Into<String>,
) -> Finding {
    Finding::new(
        &INVALID_SEQUENCE,
        state.at(field.value_or_line()),
        problem,
        help,
    )
}

fn malformed(state: Parsed<State>, key: Key) -> Option<Finding> {
    let field = state.get(key)?;
    match state.sequence_number(key) {
        Some(0) if key == Key::SequencePosition => Some(invalid(
            state,
            field,
            "there is no position 0",
            "count from 1",
        )),
        Some(_) => None,
        None => {
            let problem = format!(
                "`{}` is no number for `{}`",
                excerpt(field.value),
                key.name()
            );
            Some(invalid(
                state,
                field,
                problem,
                "write digits only, with no sign and no leading zero",
            ))
        }
    }
}

/// Trouble further up the chain is left to the workspace that has it.
fn broken_chain(subject: &Subject, parent: &CursorField) -> Option<Finding> {
    let (lineage, own, name) = (
        &subject.external.lineage,
        &subject.workspace.slug,
        excerpt(parent.value),
    );
    let finding =
        |problem: String, help: String| Some(invalid(subject.state, parent, problem, help));
    match (&lineage.end, lineage.ancestors.first()) {
        (ChainEnd::Missing(slug), None) if subject.shared.slugs.contains(slug) => finding(
            format!("the parent `{name}` has no state.md"),
            "restore that file".into(),
        ),
        (ChainEnd::Missing(_), None) => {
            let guess = nearest(
                parent.value,
                subject
                    .shared
                    .slugs
                    .iter()
                    .map(String::as_str)
                    .filter(|slug| slug != own),
            );
            let help = did_you_mean(guess, "name the workspace that this one continues");
            finding(
                format!("the parent `{name}` is in neither work/ nor archive/"),
                help,
            )
        }
        (ChainEnd::Cycle(repeated), _)
            if repeated == own || !subject.shared.slugs.contains(repeated) =>
        {
            let chain = [own]
                .into_iter()
                .chain(lineage.ancestors.iter().map(|ancestor| &ancestor.slug));
            let members = listed(chain.chain([repeated]));
            finding(
                format!("the parents run in a circle: {members}"),
                "remove the first workspace's parent".into(),
            )
        }
        (ChainEnd::TooLong, _) => finding(
            format!("the sequence is longer than {MAX_CHAIN_LENGTH} workspaces"),
            "start a new one".into(),
        ),
        (_, Some(first)) if first.is_in_work_and_archive => finding(
            format!("the parent `{name}` is in both work/ and archive/"),
            "remove or rename one".into(),
        ),
        (_, Some(first)) if first.state.is_none() => finding(
            format!("the state.md of the parent `{name}` cannot be read"),
            "mend that file".into(),
        ),
        _ => None,
    }
}

fn check_against_parent(subject: &Subject, findings: &mut Vec<Finding>) {
    let state = subject.state;
    let parent = subject
        .external
        .lineage
        .ancestors
        .first()
        .and_then(|parent| parent.state.as_ref());
    let Some(parent) = parent.and_then(Parsed::<State>::new) else {
        return;
    };
    let mut report = |key: Key, problem: String, help: String| {
        let theirs = parent.value(key).map(|value| parent.at(value));
        findings.extend(
            state
                .get(key)
                .map(|field| invalid(state, field, problem, help).related(theirs, "the parent's")),
        );
    };
    let numbers = |key| state.sequence_number(key).zip(parent.sequence_number(key));
    let is_unnumbered_first =
        parent.get(Key::SequencePosition).is_none() && parent.sequence_parent().is_none();
    let after_first = || {
        state
            .sequence_number(Key::SequencePosition)
            .zip(is_unnumbered_first.then_some(1))
    };
    let positions = numbers(Key::SequencePosition).or_else(after_first);
    if let Some((ours, theirs)) = positions.filter(|&(ours, theirs)| ours > 0 && ours - 1 != theirs)
    {
        let problem = format!("position {ours} does not follow the parent's position {theirs}");
        report(
            Key::SequencePosition,
            problem,
            "make it the parent's plus 1".into(),
        );
    }
    if let Some((ours, theirs)) =
        numbers(Key::SequenceRemaining).filter(|(ours, theirs)| ours >= theirs)
    {
        let problem =
            format!("{ours} workspaces remain here, which is not below the parent's {theirs}");
        report(
            Key::SequenceRemaining,
            problem,
            "each workspace of a sequence uses up one".into(),
        );
    }
}
