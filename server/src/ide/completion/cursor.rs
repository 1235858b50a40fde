//! The keys and values of `state.md`.

use super::{Item, ItemKind, Typed, ids};
use crate::ide::Scope;
use crate::model::cursor_key::{NEWEST_SCHEMA, STATUSES};
use crate::model::{Key, Phase, State};

/// None where neither a key nor a value from a known set is being typed.
pub(super) fn items(scope: Scope, state: &State, typed: Typed) -> Option<Vec<Item>> {
    let key = match typed.lead.split('|').map(str::trim).collect::<Vec<_>>()[..] {
        ["", ""] => {
            return Some(keys(scope, state, typed, |key| {
                typed.key(key.name(), " | ", key.meaning())
            }));
        }
        ["" | "-" | "*" | "+"] if typed.lead.is_empty() || typed.lead.ends_with(' ') => {
            return Some(keys(scope, state, typed, |key| {
                typed.key(key.bullet_name(), ": ", key.meaning())
            }));
        }
        ["", key, ""] => key,
        _ => typed.field().filter(|field| field.value.is_empty())?.key,
    };
    let workspace = scope.workspace?;
    let or_none = |items: Vec<Item>| items.into_iter().chain(typed.values(["none"])).collect();
    Some(match Key::parse(key)? {
        Key::Phase | Key::ReturnPhase => Phase::all()
            .map(|phase| typed.item(ItemKind::Value, phase.name(), Some(phase.purpose())))
            .collect(),
        Key::Status => typed.values(STATUSES),
        Key::QuestionId => or_none(ids::questions(workspace.question_list().open(), typed)),
        Key::ActiveSlice => or_none(ids::slices(workspace, typed).collect()),
        Key::Schema => typed.values([NEWEST_SCHEMA.to_string()]),
        Key::SequenceParent => typed.values(
            scope
                .shared
                .slugs
                .iter()
                .filter(|slug| **slug != workspace.slug),
        ),
        Key::SequenceRole => typed.values(["release"]),
        Key::SliceMode => typed.values(["AFK", "HITL", "none"]),
        Key::RunMode => typed.values(["afk", "hitl"]),
        _ => return None,
    })
}

/// The keys that no other line has, since a second one would not be read. Each pause has its own
/// id.
fn keys(scope: Scope, state: &State, typed: Typed, item: impl Fn(Key) -> Item) -> Vec<Item> {
    let is_elsewhere = |key| {
        state
            .get(key)
            .is_some_and(|field| !scope.document.span(field.line).covers(typed.span))
    };
    Key::all()
        .filter(|&key| key == Key::QuestionId || !is_elsewhere(key))
        .map(item)
        .collect()
}
