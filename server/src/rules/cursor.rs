//! The phase, status and schema of `state.md`, and its repeated or misspelt fields.

use super::catalog::{
    DUPLICATE_FIELD, INVALID_PHASE, INVALID_SCHEMA, OUTDATED_SCHEMA, UNKNOWN_STATUS, UNREAD_FIELD,
};
use super::finding::did_you_mean;
use super::{Finding, Subject};
use crate::model::cursor_key::{NEWEST_SCHEMA, STATUSES};
use crate::model::{CursorField, Key, Phase, Schema, State};
use crate::text::{excerpt, listed, nearest, shell_word};
use crate::workspace::Parsed;

pub(super) fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    let state = subject.state;
    findings.extend(
        [
            phase(state),
            status(state),
            absent_status(subject),
            schema(subject),
        ]
        .into_iter()
        .flatten(),
    );
    findings.extend(
        state
            .fields
            .iter()
            .filter_map(|field| unread(state, field).or_else(|| repeated(state, field))),
    );
    findings.extend(
        state
            .misspelt_headings
            .iter()
            .map(|miss| Finding::near_miss(&UNREAD_FIELD, state.document, miss)),
    );
}

fn phase(state: Parsed<State>) -> Option<Finding> {
    let Some(field) = state.get(Key::Phase) else {
        return Some(absent_phase(state));
    };
    if field.follows_bom {
        let problem =
            "the engine does not read this as the phase: a byte order mark stands before its row";
        let help = "save the file as UTF-8 without a BOM, or start it with a title line";
        return Some(Finding::new(
            &INVALID_PHASE,
            state.at(field.line.trim()),
            problem,
            help,
        ));
    }
    match (&field.near_miss, state.phase()) {
        (None, Some(_)) => None,
        (Some(miss), Some(_)) => Some(Finding::near_miss(&INVALID_PHASE, state.document, miss)),
        (_, None) if field.is_caption => {
            let problem =
                "the engine takes this table header for the phase, because it comes first";
            Some(Finding::new(
                &INVALID_PHASE,
                state.at(field.line.trim()),
                problem,
                "move the cursor above this table",
            ))
        }
        (_, None) => Some(unknown_phase(&INVALID_PHASE, state, field)),
    }
}

fn absent_phase(state: Parsed<State>) -> Finding {
    let is_fenced = state
        .lines
        .iter()
        .any(|line| line.fenced && line.text.to_ascii_lowercase().contains("phase"));
    let help = if is_fenced {
        "a phase in fenced code does not count: add one outside, or close the fence"
    } else {
        "add a row such as `| phase | spec |`, or a bullet such as `- Phase: spec`"
    };
    Finding::new(
        &INVALID_PHASE,
        state.document.first_line(),
        "state.md has no phase",
        help,
    )
}

/// A finding of `rule` on a field whose value should be a phase and is not.
pub(super) fn unknown_phase(
    rule: &'static super::Rule,
    state: Parsed<State>,
    field: &CursorField,
) -> Finding {
    let word = Phase::word(field.value);
    let names = || Phase::all().map(Phase::name);
    let all = format!("use one of: {}", listed(names()));
    if word.is_empty() {
        return Finding::new(
            rule,
            state.at(field.line.trim()),
            format!("`{}` is empty", field.key.name()),
            all,
        );
    }
    let guess = nearest(word.trim_matches(|c: char| !c.is_alphanumeric()), names());
    let problem = format!("`{}` is not a phase", excerpt(word));
    Finding::new(rule, state.at(word), problem, did_you_mean(guess, all)).or_replace_with(guess)
}

fn status(state: Parsed<State>) -> Option<Finding> {
    let field = state
        .get(Key::Status)
        .filter(|field| !STATUSES.iter().any(|status| field.is(status)))?;
    let guess = nearest(field.value, STATUSES);
    let problem = match field.value {
        "" => "the status is empty".into(),
        value => format!("`{}` is not a status", excerpt(value)),
    };
    let help = did_you_mean(guess, format!("use one of: {}", listed(STATUSES)));
    Some(
        Finding::new(
            &UNKNOWN_STATUS,
            state.at(field.value_or_line()),
            problem,
            help,
        )
        .or_replace_with(guess),
    )
}

fn absent_status(subject: &Subject) -> Option<Finding> {
    let state = subject.state;
    // With no phase either, the whole cursor is missing. With an open pause, `awaiting-wrong-status` says it.
    let is_paused = subject
        .workspace
        .question_list()
        .sound_pauses(state.model)
        .next()
        .is_some();
    if state.get(Key::Status).is_some() || state.engine_phase().is_none() || is_paused {
        return None;
    }
    let problem = "state.md has no status, so it may have been cut off";
    let help = "add one, such as `| status | running |` or `- Status: running`";
    Some(Finding::new(
        &UNKNOWN_STATUS,
        subject.at_phase(),
        problem,
        help,
    ))
}

fn schema(subject: &Subject) -> Option<Finding> {
    let state = subject.state;
    let invalid = |problem: &str, help: &str| {
        let field = state.get(Key::Schema)?;
        let problem = format!("schema `{}` {problem}", excerpt(field.value));
        Some(Finding::new(
            &INVALID_SCHEMA,
            state.at(field.value_or_line()),
            problem,
            help,
        ))
    };
    match state.schema() {
        Schema::Current => None,
        Schema::Malformed => invalid(
            "is not a positive integer",
            "write the bare version, as in `4`",
        ),
        Schema::Newer => invalid(
            &format!("is newer than {NEWEST_SCHEMA}, the newest that this tool knows"),
            "upgrade devrites-lsp, or correct the number",
        ),
        Schema::Outdated => state.engine_phase().map(|_| {
            let problem = format!(
                "the workspace is not at schema {NEWEST_SCHEMA}, so the engine will not write to it"
            );
            let help = format!(
                "run `devrites-engine migrate {}`",
                excerpt(&shell_word(&subject.workspace.slug))
            );
            Finding::new(&OUTDATED_SCHEMA, subject.at_phase(), problem, help)
        }),
    }
}

fn unread(state: Parsed<State>, field: &CursorField) -> Option<Finding> {
    let miss = field
        .near_miss
        .as_ref()
        .filter(|_| field.key.is_read_by_engine())?;
    let counts = state
        .get(field.key)
        .is_some_and(|winner| winner.number == field.number);
    let is_invalid_phase = counts && field.key == Key::Phase;
    // A numbered `Status:` in the narrative is not meant for the cursor when the cursor has its own.
    let is_meant = counts || field.key_is_seen || field.key == Key::QuestionId;
    (is_meant && !is_invalid_phase).then(|| Finding::near_miss(&UNREAD_FIELD, state.document, miss))
}

fn repeated(state: Parsed<State>, field: &CursorField) -> Option<Finding> {
    let winner = state
        .get(field.key)
        .filter(|winner| winner.number < field.number)?;
    let same_phase = field.key == Key::Phase
        && state.phase().is_some()
        && Phase::parse(field.value) == state.phase();
    let follows_a_header =
        winner.is_caption && (field.key != Key::Phase || state.phase().is_none());
    let is_excused = field.in_pause || !field.key_is_seen || field.is_caption || follows_a_header;
    if field.is(winner.value) || same_phase || is_excused {
        return None;
    }
    let first = state.at(winner.value_or_line());
    let problem = format!(
        "`{}` is set again; the first value, `{}` on line {}, wins",
        field.key.name(),
        excerpt(winner.value),
        first.line_number()
    );
    let finding = Finding::new(
        &DUPLICATE_FIELD,
        state.at(field.line.trim()),
        problem,
        "keep one of the two",
    );
    Some(finding.related(first, "this one wins"))
}
