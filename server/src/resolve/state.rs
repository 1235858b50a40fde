//! The edits to `state.md`.

use std::collections::{BTreeMap, HashSet};

use super::{edit_lines, set_value};
use crate::model::cursor_key::RUNNING;
use crate::model::{CursorField, Key, Pause, Phase, State};
use crate::text::{Edit, Span, line_ending};

/// `text` without the pauses on `ids`, each logged as resolved at `time`. Ids that no pause names are passed over.
pub fn clear_pauses(text: &str, ids: &[&str], time: &str) -> String {
    edit_lines(text, |text| {
        let state = State::parse(text);
        let ids: Vec<&str> = ids.iter().copied().filter(|id| state.is_paused_on(id)).collect();
        if ids.is_empty() {
            return Vec::new();
        }
        let cleared: HashSet<&str> = ids.iter().copied().collect();
        let phase = state.phase().filter(|&phase| phase != Phase::Done).unwrap_or(Phase::Build);
        let gone = lines_to_remove(&state, &cleared);
        let removed = state.lines.iter().zip(&gone).filter(|(_, gone)| **gone);
        let mut edits: Vec<Edit> = removed.map(|(line, _)| Edit::delete(Span::locate(line.whole, text))).collect();
        edits.extend(match state.pauses.iter().find(|pause| !cleared.contains(pause.id)) {
            Some(left) => point_at(text, &state, &cleared, left),
            None => resume(text, &state, phase),
        });
        let entries = ids.iter().map(|id| format!("- {time} {}: resolved {id}", phase.name()));
        edits.push(log(text, &state, &gone, entries));
        edits
    })
}

/// For each line, whether it goes.
fn lines_to_remove(state: &State, cleared: &HashSet<&str>) -> Vec<bool> {
    let mut gone = vec![false; state.lines.len()];
    let mut sections: BTreeMap<usize, Vec<&Pause>> = BTreeMap::new();
    for pause in &state.pauses {
        if cleared.contains(pause.id) {
            gone[pause.lines.clone()].fill(true);
        }
        if let Some(heading) = pause.heading {
            sections.entry(heading).or_default().push(pause);
        }
    }
    for (heading, entries) in
        sections.iter().filter(|(_, entries)| entries.iter().all(|entry| cleared.contains(entry.id)))
    {
        gone[*heading..entries[0].lines.start].fill(true);
    }
    for field in state.fields.iter().filter(|field| field.key != Key::QuestionId) {
        gone[field.number] &= field.is_caption && state.get(field.key).is_none_or(|first| first.number != field.number);
    }
    // Where a removed stretch had a blank line on each side, one is enough.
    let mut after_blank = true;
    for (number, line) in state.lines.iter().enumerate() {
        gone[number] |= after_blank && line.is_blank() && number > 0 && gone[number - 1];
        after_blank = if gone[number] { after_blank } else { line.is_blank() };
    }
    gone
}

fn resume(text: &str, state: &State, phase: Phase) -> Vec<Edit> {
    let verb = phase.resume_verb().unwrap_or_default();
    let action = format!("(resume: `/rite-{verb} (Claude) / $rite-{verb} (Codex)` to continue the workflow)");
    let status = match (state.get(Key::Status), state.get(Key::Phase)) {
        (Some(status), _) => Some(set(text, status, RUNNING)),
        (None, phase) => phase.map(|phase| add_status(text, state, phase)),
    };
    status.into_iter().chain(state.get(Key::NextAction).map(|field| set(text, field, &action))).collect()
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
    let status = if phase.is_row { format!("| status | {RUNNING} |") } else { format!("- Status: {RUNNING}") };
    Edit::insert(Span::locate(line.whole, text).end, status + line.ending())
}

/// Makes the next action name the pause that is `left` instead of a cleared one.
fn point_at(text: &str, state: &State, cleared: &HashSet<&str>, left: &Pause) -> Vec<Edit> {
    let action = state.value(Key::NextAction).unwrap_or_default();
    let words = action.split(|c: char| c.is_whitespace() || "`\"'(),;:<>[]*".contains(c));
    let ids = words.filter_map(|word| [word, word.trim_end_matches('.')].into_iter().find(|id| cleared.contains(id)));
    ids.map(|id| Edit::replace(Span::locate(id, text), left.id)).collect()
}

fn log(text: &str, state: &State, gone: &[bool], entries: impl Iterator<Item = String>) -> Edit {
    let ended = |newline: &str| entries.map(|entry| entry + newline).collect::<String>();
    let kept = |number: &usize| !gone[*number];
    let last = state.log.clone().and_then(|log| log.filter(kept).rfind(|&number| !state.lines[number].is_blank()));
    if let Some(line) = last.map(|number| state.lines[number]) {
        return Edit::insert(Span::locate(line.whole, text).end, ended(line.ending()));
    }
    let newline = line_ending(text);
    let ends_blank = (0..gone.len()).rfind(kept).is_none_or(|number| state.lines[number].is_blank());
    Edit::insert(text.len(), format!("{}## Log{newline}{}", if ends_blank { "" } else { newline }, ended(newline)))
}
