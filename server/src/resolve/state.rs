//! The edits to `state.md`.

use std::collections::{BTreeMap, HashSet};

use super::edits::{edit_lines, set_value};
use super::{Context, ResolveError};
use crate::model::cursor_key::{AWAITING_HUMAN, RUNNING};
use crate::model::{CursorField, Key, Pause, Phase, State};
use crate::text::{Edit, Span, line_ending};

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
    if state.pauses.iter().all(|pause| cleared.contains(pause.id)) {
        check_status_is_settable(&state)?;
    }
    Ok(edit_lines(text, |text| {
        let state = State::parse(text);
        let phase = state
            .phase()
            .filter(|&phase| phase != Phase::Done)
            .unwrap_or(Phase::Build);
        let gone = lines_to_remove(&state, &cleared);
        let mut edits = Vec::new();
        for (line, &is_gone) in state.lines.iter().zip(&gone) {
            if is_gone {
                edits.push(Edit::delete(Span::locate(line.whole, text)));
            }
        }
        match state
            .pauses
            .iter()
            .find(|pause| !cleared.contains(pause.id))
        {
            Some(left) => edits.extend(point_at(text, &state, &cleared, left)),
            None => edits.extend(resume(text, &state, phase, context.slug)),
        }
        let resolved = ids.iter().filter(|id| state.is_paused_on(id));
        let entries =
            resolved.map(|id| format!("- {} {}: resolved {id}", context.time, phase.name()));
        edits.push(log(text, &state, &gone, entries));
        edits
    }))
}

/// The engine takes the first line with the key for the status, even if that is a sentence or heads
/// another table.
fn check_status_is_settable(state: &State) -> Result<(), ResolveError> {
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

/// For each line, whether it goes.
fn lines_to_remove(state: &State, cleared: &HashSet<&str>) -> Vec<bool> {
    let mut gone = vec![false; state.lines.len()];
    let mut sections: BTreeMap<usize, Vec<&Pause>> = BTreeMap::new();
    for pause in &state.pauses {
        if cleared.contains(pause.id) {
            gone[pause.lines.clone()].fill(true);
            for &number in &pause.loose_lines {
                gone[number] = true;
            }
        }
        if let Some(heading) = pause.heading {
            sections.entry(heading).or_default().push(pause);
        }
    }
    // A section's heading goes with its last pause.
    for (heading, pauses) in sections {
        if pauses.iter().all(|pause| cleared.contains(pause.id)) {
            gone[heading..pauses[0].lines.start].fill(true);
        }
    }
    // A field of the cursor stays even if it stands inside a pause. Only the header of a pause's
    // own table may go, and only if the engine does not take it for that field.
    for field in &state.fields {
        let is_effective = state
            .get(field.key)
            .is_some_and(|first| first.number == field.number);
        if field.key != Key::QuestionId && (is_effective || !field.is_caption) {
            gone[field.number] = false;
        }
    }
    // Where a removed stretch had a blank line on each side, one is enough.
    let mut last_kept_is_blank = true;
    for (number, line) in state.lines.iter().enumerate() {
        if last_kept_is_blank && line.is_blank() && number > 0 && gone[number - 1] {
            gone[number] = true;
        }
        if !gone[number] {
            last_kept_is_blank = line.is_blank();
        }
    }
    gone
}

fn resume(text: &str, state: &State, phase: Phase, slug: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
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
                    edits.push(set(text, field, RUNNING));
                }
            }
        }
        (None, Some(phase)) => edits.push(add_status(text, state, phase)),
        (None, None) => {}
    }
    if let Some(field) = next_action(state)
        && let Some(action) = phase.resume_action(slug)
    {
        edits.push(set(text, field, &action));
    }
    edits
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

fn set(text: &str, field: &CursorField, value: &str) -> Edit {
    if field.is_row && field.value.is_empty() {
        let at = Span::locate(field.value, text).start;
        let blanks = text[at..].len() - text[at..].trim_start_matches([' ', '\t']).len();
        return Edit::replace(Span::new(at, at + blanks), format!(" {value} "));
    }
    set_value(text, field.value, value)
}

/// A status under the phase, in the phase's encoding.
fn add_status(text: &str, state: &State, phase: &CursorField) -> Edit {
    let line = state.lines[phase.number + usize::from(phase.is_caption)];
    let status = if phase.is_row {
        format!("| status | {RUNNING} |")
    } else {
        format!("- Status: {RUNNING}")
    };
    Edit::insert(Span::locate(line.whole, text).end, status + line.ending())
}

/// Makes the next action name the pause that is `left` instead of a cleared one.
fn point_at(text: &str, state: &State, cleared: &HashSet<&str>, left: &Pause) -> Vec<Edit> {
    let action = next_action(state).map_or("", |field| field.value);
    let words = action.split(|c: char| c.is_whitespace() || "`\"'(),;:<>[]*".contains(c));
    let mut edits = Vec::new();
    for word in words {
        // An id may end a sentence, or may itself end in a dot.
        let candidates = [word, word.trim_end_matches('.')];
        if let Some(id) = candidates.into_iter().find(|id| cleared.contains(id)) {
            edits.push(Edit::replace(Span::locate(id, text), left.id));
        }
    }
    edits
}

/// Adds `entries` after the last line of the log that stays, or else in a new `## Log` section.
fn log(text: &str, state: &State, gone: &[bool], entries: impl Iterator<Item = String>) -> Edit {
    if let Some(mut log) = state.log.clone()
        && let Some(last) = log.rfind(|&number| !gone[number] && !state.lines[number].is_blank())
    {
        let line = state.lines[last];
        let added: String = entries.map(|entry| entry + line.ending()).collect();
        return Edit::insert(Span::locate(line.whole, text).end, added);
    }
    let newline = line_ending(text);
    let last_kept = gone.iter().rposition(|&is_gone| !is_gone);
    let ends_blank = last_kept.is_none_or(|number| state.lines[number].is_blank());
    let gap = if ends_blank { "" } else { newline };
    let added: String = entries.map(|entry| entry + newline).collect();
    Edit::insert(text.len(), format!("{gap}## Log{newline}{added}"))
}
