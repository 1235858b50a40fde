//! The cursor of `state.md`: its phase, status, schema, next action and return fields, and those
//! that are repeated or misspelt.

use super::catalog::{
    DUPLICATE_FIELD, INVALID_PHASE, INVALID_RETURN, INVALID_SCHEMA, OUTDATED_SCHEMA, Rule,
    UNKNOWN_STATUS, UNREAD_FIELD, UNRUNNABLE_ACTION,
};
use super::context::{RuleContext, phase_location};
use super::finding::{Finding, Subject, did_you_mean};
use crate::model::cursor_key::{NEWEST_SCHEMA, STATUSES};
use crate::model::next_action::{Owner, find_rejection};
use crate::model::{CursorField, Key, Phase, Schema, State};
use crate::text::{excerpt, listed, nearest, shell_word};
use crate::workspace::{Parsed, Workspace};

pub(super) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
    let Some(state) = context.state else {
        return;
    };
    let status_problem = match state.get(Key::Status) {
        Some(field) => unknown_status(state, field),
        None => missing_status(context.workspace, state),
    };
    for (key, finding) in [
        (Key::Phase, invalid_phase(state)),
        (Key::Status, status_problem),
        (Key::Schema, schema_problem(context, state)),
    ] {
        if let Some(finding) = finding {
            findings.push(finding.about(Subject::CursorField(key)));
        }
    }
    for field in &state.fields {
        if let Some(finding) = unread_field(state, field) {
            findings.push(finding);
        } else if let Some(finding) = duplicate_field(state, field) {
            findings.push(finding);
        }
    }
    for miss in &state.misspelt_headings {
        findings.push(Finding::from_near_miss(&UNREAD_FIELD, state.document, miss));
    }
}

fn invalid_phase(state: Parsed<State>) -> Option<Finding> {
    let Some(field) = state.get(Key::Phase) else {
        return Some(missing_phase(state));
    };
    let line = state.at(field.line.trim());
    if field.follows_bom {
        let problem =
            "the engine does not read this as the phase: a byte order mark stands before its row";
        let help = "save the file as UTF-8 without a BOM, or start it with a title line";
        return Some(Finding::new(&INVALID_PHASE, line, problem, help));
    }
    if state.phase().is_some() {
        let miss = field.near_miss.as_ref()?;
        return Some(Finding::from_near_miss(
            &INVALID_PHASE,
            state.document,
            miss,
        ));
    }
    if field.is_caption {
        let problem = "the engine takes this table header for the phase, because it comes first";
        let help = "move the cursor above this table";
        return Some(Finding::new(&INVALID_PHASE, line, problem, help));
    }
    Some(unknown_phase(&INVALID_PHASE, state, field))
}

fn missing_phase(state: Parsed<State>) -> Finding {
    let is_fenced = state
        .lines
        .iter()
        .any(|line| line.fenced && line.text.to_ascii_lowercase().contains("phase"));
    let help = if is_fenced {
        "a phase in fenced code does not count: add one outside, or close the fence"
    } else {
        "add a row such as `| phase | spec |`, or a bullet such as `- Phase: spec`"
    };
    let at = state.document.first_line();
    Finding::new(&INVALID_PHASE, at, "state.md has no phase", help)
}

/// A finding of `rule` for a field whose value should be a phase and is not.
fn unknown_phase(rule: &'static Rule, state: Parsed<State>, field: &CursorField) -> Finding {
    let names: Vec<&str> = Phase::all().map(Phase::name).collect();
    let list_help = format!("use one of: {}", listed(&names));
    let word = Phase::word(field.value);
    if word.is_empty() {
        let problem = format!("`{}` is empty", field.key.name());
        return Finding::new(rule, state.at(field.line.trim()), problem, list_help);
    }
    let suggestion = nearest(word.trim_matches(|c: char| !c.is_alphanumeric()), names);
    let problem = format!("`{}` is not a phase", excerpt(word));
    let help = did_you_mean(suggestion, list_help);
    Finding::new(rule, state.at(word), problem, help).with_suggested_fix(suggestion)
}

fn unknown_status(state: Parsed<State>, field: &CursorField) -> Option<Finding> {
    if STATUSES.iter().any(|status| field.is(status)) {
        return None;
    }
    let at = state.at(field.value_or_line());
    let problem = if field.value.is_empty() {
        "the status is empty".to_owned()
    } else {
        format!("`{}` is not a status", excerpt(field.value))
    };
    let suggestion = nearest(field.value, STATUSES);
    let help = did_you_mean(suggestion, format!("use one of: {}", listed(STATUSES)));
    Some(Finding::new(&UNKNOWN_STATUS, at, problem, help).with_suggested_fix(suggestion))
}

fn missing_status(workspace: &Workspace, state: Parsed<State>) -> Option<Finding> {
    let mut open_pauses = workspace.question_list().open_pauses(state.model);
    // With no phase either, `invalid-phase` says that the cursor is missing. With an open pause,
    // `awaiting-wrong-status` asks for the status.
    if state.engine_phase().is_none() || open_pauses.next().is_some() {
        return None;
    }
    let at = phase_location(state);
    let problem = "state.md has no status, so it may have been cut off";
    let help = "add one, such as `| status | running |` or `- Status: running`";
    Some(Finding::new(&UNKNOWN_STATUS, at, problem, help))
}

fn schema_problem(context: &RuleContext, state: Parsed<State>) -> Option<Finding> {
    match state.schema() {
        Schema::Current => None,
        Schema::Malformed => {
            let help = "write the bare version, as in `4`";
            invalid_schema(state, "is not a positive integer", help)
        }
        Schema::Newer => {
            let reason = format!("is newer than {NEWEST_SCHEMA}, the newest that this tool knows");
            let help = "upgrade devrites-lsp, or correct the number";
            let finding = invalid_schema(state, &reason, help)?;
            Some(finding.for_agent("if you changed the number, put it back; else tell the user"))
        }
        // Nothing writes to finished work any more, so it need not be migrated.
        Schema::Outdated if context.engine_phase.is_none() || context.is_finished() => None,
        Schema::Outdated => Some(outdated_schema(context.workspace, state)),
    }
}

fn invalid_schema(state: Parsed<State>, reason: &str, help: &str) -> Option<Finding> {
    let field = state.get(Key::Schema)?;
    let at = state.at(field.value_or_line());
    let problem = format!("schema `{}` {reason}", excerpt(field.value));
    Some(Finding::new(&INVALID_SCHEMA, at, problem, help))
}

fn outdated_schema(workspace: &Workspace, state: Parsed<State>) -> Finding {
    let problem = format!(
        "the workspace is not at schema {NEWEST_SCHEMA}, so the engine will not write to it"
    );
    let slug = shell_word(&workspace.slug);
    let help = format!("run `devrites-engine migrate {}`", excerpt(&slug));
    Finding::new(&OUTDATED_SCHEMA, phase_location(state), problem, help)
}

fn unread_field(state: Parsed<State>, field: &CursorField) -> Option<Finding> {
    let miss = field.near_miss.as_ref()?;
    if !field.key.is_read_by_engine() {
        return None;
    }
    let is_effective = state
        .get(field.key)
        .is_some_and(|effective| effective.number == field.number);
    // `invalid-phase` reports this one.
    if is_effective && field.key == Key::Phase {
        return None;
    }
    // A line such as `1. Status: green` in the narrative is not meant for the cursor, if the cursor
    // has a status of its own.
    if !is_effective && !field.key_is_seen && field.key != Key::QuestionId {
        return None;
    }
    Some(Finding::from_near_miss(&UNREAD_FIELD, state.document, miss))
}

fn duplicate_field(state: Parsed<State>, field: &CursorField) -> Option<Finding> {
    let first = state.get(field.key)?;
    if first.number >= field.number || is_harmless_repeat(state, first, field) {
        return None;
    }
    let first_at = state.at(first.value_or_line());
    let problem = format!(
        "`{}` is set again; the first value, `{}` on line {}, wins",
        field.key.name(),
        excerpt(first.value),
        first_at.line_number()
    );
    let at = state.at(field.line.trim());
    let finding = Finding::new(&DUPLICATE_FIELD, at, problem, "keep one of the two");
    Some(finding.with_related(first_at, "this one wins"))
}

fn is_harmless_repeat(state: Parsed<State>, first: &CursorField, repeat: &CursorField) -> bool {
    if repeat.is(first.value) || repeat.in_pause || repeat.is_caption || !repeat.key_is_seen {
        return true;
    }
    match state.phase() {
        // Two spellings of one phase agree.
        Some(phase) if repeat.key == Key::Phase => Phase::parse(repeat.value) == Some(phase),
        // The first is only a table's header, such as `| Status | Owner |`.
        _ => first.is_caption,
    }
}

/// A next action that a current engine would refuse to go on from.
pub(super) fn check_next_action(context: &RuleContext, findings: &mut Vec<Finding>) {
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

/// The fields that say where to go back to after a detour, such as one through `clarify`.
pub(super) fn check_return_fields(context: &RuleContext, findings: &mut Vec<Finding>) {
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
