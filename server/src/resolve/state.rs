//! The edits to `state.md`.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::checked_edits::{CheckedEdits, Part, edit_file};
use super::{Context, ResolveError};
use crate::markdown::{Border, Table};
use crate::model::agent_command::HostSpelling;
use crate::model::artifact::STATE;
use crate::model::cursor_key::{AWAITING_HUMAN, RUNNING};
use crate::model::{CursorField, Key, Pause, Phase, State, appended_text, joined_lines};
use crate::text::{Span, between, line_ending};

/// `text` without the pauses on `ids`, each logged as resolved. Ids that no pause names are passed
/// over.
pub(super) fn clear_pauses(
    text: &str,
    ids: &[&str],
    context: Context,
) -> Result<String, ResolveError> {
    let cleared: HashSet<&str> = ids.iter().copied().collect();
    let state = State::parse(text);
    if !ids.iter().any(|id| state.is_paused_on(id)) {
        return Ok(text.into());
    }
    check_status_is_settable(&state, &cleared)?;
    edit_file(STATE, text, |text, edits| {
        let state = State::parse(text);
        let phase = state
            .phase()
            .filter(|&phase| phase != Phase::Done)
            .unwrap_or(Phase::Build);
        let gone = remove_pauses(text, &state, &cleared, edits);
        match state
            .pauses
            .iter()
            .find(|pause| !cleared.contains(pause.id))
        {
            Some(left) => point_at(&state, &cleared, left, edits),
            None => resume(text, &state, phase, context.slug, edits),
        }
        let resolved = ids.iter().filter(|id| state.is_paused_on(id));
        let entries =
            resolved.map(|id| format!("- {} {}: resolved {id}", context.time, phase.name()));
        log(text, &state, &gone, entries, edits);
    })
}

/// Why the pause on `id`, if there is one, could not be taken out of `text`.
pub(super) fn check_can_clear(text: &str, state: &State, id: &str) -> Result<(), ResolveError> {
    if !state.is_paused_on(id) {
        return Ok(());
    }
    let cleared = HashSet::from([id]);
    check_status_is_settable(state, &cleared)?;
    let mut edits = CheckedEdits::new(text);
    remove_pauses(text, state, &cleared, &mut edits);
    edits.check(STATE)
}

/// The engine takes the first line with the key for the status, even if that is a sentence or heads
/// another table.
fn check_status_is_settable(state: &State, cleared: &HashSet<&str>) -> Result<(), ResolveError> {
    // While a pause is left, the status stays as it is.
    if !state.pauses.iter().all(|pause| cleared.contains(pause.id)) {
        return Ok(());
    }
    let (status, kind) = match state.get(Key::Status) {
        Some(status) if status.is_caption => (status, "the header of a table"),
        Some(status) if status.is_prose() => (status, "a sentence"),
        _ => return Ok(()),
    };
    Err(ResolveError::NotAStatus {
        line: status.number + 1,
        kind,
    })
}

/// Removes the `cleared` pauses, and says for each line whether it is gone.
fn remove_pauses(
    text: &str,
    state: &State,
    cleared: &HashSet<&str>,
    edits: &mut CheckedEdits,
) -> Vec<bool> {
    let mut gone = vec![false; state.lines.len()];
    for (part, lines) in parts_to_remove(state, cleared) {
        let last = state.lines[lines.end - 1];
        let mut bytes = between(text, state.lines[lines.start].whole, last.whole);
        gone[lines.clone()].fill(true);
        if matches!(part, Part::PauseField)
            && let Some(appended) = appended_text(last.text)
        {
            bytes = between(text, bytes, &appended[..0]);
            gone[lines.end - 1] = false;
        }
        edits.remove(part, bytes);
    }
    // Where a removed stretch had a blank line on each side, one is enough.
    let mut last_kept_is_blank = true;
    for (number, line) in state.lines.iter().enumerate() {
        let follows_removal = number > 0 && gone[number - 1];
        if last_kept_is_blank && follows_removal && line.is_blank() && !gone[number] {
            gone[number] = true;
            edits.remove(Part::BlankLine, line.whole);
        }
        if !gone[number] {
            last_kept_is_blank = line.is_blank();
        }
    }
    gone
}

/// The lines of each part of the `cleared` pauses.
fn parts_to_remove(state: &State, cleared: &HashSet<&str>) -> Vec<(Part<'static>, Range<usize>)> {
    let mut parts = Vec::new();
    let mut sections: BTreeMap<usize, Vec<&Pause>> = BTreeMap::new();
    for pause in &state.pauses {
        if cleared.contains(pause.id) {
            for lines in &pause.parts {
                parts.push((Part::PauseField, lines.clone()));
            }
        }
        if let Some(heading) = pause.heading {
            sections.entry(heading).or_default().push(pause);
        }
    }
    // A section's heading goes with its last pause, and so does the header of a table that several
    // of them share.
    for (heading, pauses) in sections {
        if !pauses.iter().all(|pause| cleared.contains(pause.id)) {
            continue;
        }
        parts.push((Part::PauseHeading, heading..heading + 1));
        let start = pauses[0].lines.start;
        if start > heading + 2 && Table::has_header(&state.lines[start - 2..], Border::Both) {
            parts.push((Part::PauseField, start - 2..start - 1));
            parts.push((Part::PauseField, start - 1..start));
        }
    }
    // A field of the cursor stays even if it stands inside a pause. Only the header of a pause's
    // own table may go, and only if the engine does not take it for that field.
    let mut is_cursor_field = vec![false; state.lines.len()];
    for field in &state.fields {
        let is_effective = state
            .get(field.key)
            .is_some_and(|first| first.number == field.number);
        // To the engine, an option such as `2. Phase: go back to plan` is no field.
        let is_repeat = !field.is_caption && (field.key_is_seen || field.is_row);
        is_cursor_field[field.number] = field.key != Key::QuestionId && (is_effective || is_repeat);
    }
    for (_, lines) in &mut parts {
        if let Some(number) = lines.clone().find(|&number| is_cursor_field[number]) {
            lines.end = number;
        }
    }
    parts.retain(|(_, lines)| !lines.is_empty());
    parts
}

fn resume(text: &str, state: &State, phase: Phase, slug: &str, edits: &mut CheckedEdits) {
    match (state.get(Key::Status), state.get(Key::Phase)) {
        (Some(first), _) => {
            for field in state
                .fields
                .iter()
                .filter(|field| field.key == Key::Status && !field.is_caption)
            {
                // An agent that reads a second status, as in the frontmatter, must not go on
                // waiting.
                if field.number == first.number || field.is(AWAITING_HUMAN) {
                    set(text, field, RUNNING, edits);
                }
            }
        }
        (None, Some(phase)) => add_status(state, phase, edits),
        (None, None) => {}
    }
    if let Some(field) = next_action(state)
        && let Some(words) = phase.resume_words(slug)
    {
        let command = HostSpelling::of_cursor(state).command(&words);
        set(text, field, &command.to_string(), edits);
    }
}

/// The cursor's next action. The header of a table such as `| Next step | Owner |` is none.
fn next_action<'s, 'a>(state: &'s State<'a>) -> Option<&'s CursorField<'a>> {
    let first = state.get(Key::NextAction)?;
    if !first.is_caption {
        return Some(first);
    }
    state
        .fields
        .iter()
        .find(|field| field.key == Key::NextAction && field.key_is_seen && !field.is_caption)
}

fn set(text: &str, field: &CursorField, value: &str, edits: &mut CheckedEdits) {
    if field.is_row && field.value.is_empty() {
        let rest = &text[Span::locate(field.value, text).start..];
        let blanks = &rest[..rest.len() - rest.trim_start_matches([' ', '\t']).len()];
        edits.replace(Part::CursorValue, blanks, format!(" {value} "));
    } else if !field.is_row
        && let Some(appended) = appended_text(field.value)
    {
        let old = between(text, field.value, &appended[..0]);
        edits.set_value(
            Part::CursorValue,
            old,
            &format!("{value}{}", line_ending(text)),
        );
    } else if !field.is_row
        && let Some(joined) = joined_lines(field.value).next()
    {
        // In `- Status: awaiting_human - Risk: frost` the second field gets its line back.
        let own = between(text, field.value, &joined[..0]);
        edits.set_value(
            Part::CursorValue,
            own,
            &format!("{value}{}", line_ending(text)),
        );
    } else {
        edits.set_value(Part::CursorValue, field.value, value);
    }
}

/// Adds a status under the phase, in the phase's encoding.
fn add_status(state: &State, phase: &CursorField, edits: &mut CheckedEdits) {
    let line = state.lines[phase.number + usize::from(phase.is_caption)];
    let status = if phase.is_row {
        format!("| status | {RUNNING} |")
    } else {
        format!("- Status: {RUNNING}")
    };
    edits.insert_after(line.whole, status + line.ending());
}

/// Makes the next action name the pause that is `left` instead of a cleared one.
fn point_at(state: &State, cleared: &HashSet<&str>, left: &Pause, edits: &mut CheckedEdits) {
    let action = next_action(state).map_or("", |field| field.value);
    for word in action.split(|c: char| c.is_whitespace() || "`\"'(),;:<>[]*".contains(c)) {
        // An id may end a sentence, or may itself end in a dot.
        let candidates = [word, word.trim_end_matches('.')];
        if let Some(id) = candidates.into_iter().find(|id| cleared.contains(id)) {
            edits.replace(Part::CursorValue, id, left.id);
        }
    }
}

/// Adds `entries` after the last line of the log that stays, or else in a new `## Log` section.
fn log(
    text: &str,
    state: &State,
    gone: &[bool],
    entries: impl Iterator<Item = String>,
    edits: &mut CheckedEdits,
) {
    if let Some(mut log) = state.log.clone()
        && let Some(last) = log.rfind(|&number| !gone[number] && !state.lines[number].is_blank())
    {
        let line = state.lines[last];
        let added: String = entries.map(|entry| entry + line.ending()).collect();
        edits.insert_after(line.whole, added);
        return;
    }
    let newline = line_ending(text);
    let last_kept = gone.iter().rposition(|&is_gone| !is_gone);
    let ends_blank = last_kept.is_none_or(|number| state.lines[number].is_blank());
    let gap = if ends_blank { "" } else { newline };
    let added: String = entries.map(|entry| entry + newline).collect();
    edits.insert(text.len(), format!("{gap}## Log{newline}{added}"));
}
