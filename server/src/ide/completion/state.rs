//! The keys and values of `state.md`.

use super::ids;
use super::item::{Item, ItemKind};
use super::prefix::LinePrefix;
use crate::ide::Scope;
use crate::model::cursor_key::{NEWEST_SCHEMA, STATUSES};
use crate::model::{Key, Phase, State};

/// None where neither a key nor a value from a known set is being typed.
pub(super) fn items(scope: Scope, state: &State, prefix: LinePrefix) -> Option<Vec<Item>> {
    let cells: Vec<&str> = prefix.lead.split('|').map(str::trim).collect();
    match cells[..] {
        // `| pha`
        ["", ""] => {
            let keys = available_keys(scope, state, prefix).into_iter();
            let items = keys.map(|key| prefix.key_item(key.name(), " | ", key.meaning()));
            Some(items.collect())
        }
        // `Pha` or `- Pha`
        ["" | "-" | "*" | "+"] if prefix.lead.is_empty() || prefix.lead.ends_with(' ') => {
            let keys = available_keys(scope, state, prefix).into_iter();
            let items = keys.map(|key| prefix.key_item(key.bullet_name(), ": ", key.meaning()));
            Some(items.collect())
        }
        // `| phase | bui`
        ["", key, ""] => values(scope, key, prefix),
        // `- Phase: bui`
        _ => values(scope, prefix.key_before_word()?, prefix),
    }
}

/// The keys that no other line has, since the engine would not read a second one. The exception is
/// the question id, of which each pause has its own.
fn available_keys(scope: Scope, state: &State, prefix: LinePrefix) -> Vec<Key> {
    let mut keys = Vec::new();
    for key in Key::all() {
        let is_on_other_line = state
            .get(key)
            .is_some_and(|field| !scope.document.span(field.line).covers(prefix.word_span));
        if key == Key::QuestionId || !is_on_other_line {
            keys.push(key);
        }
    }
    keys
}

fn values(scope: Scope, key: &str, prefix: LinePrefix) -> Option<Vec<Item>> {
    let workspace = scope.workspace?;
    let items = match Key::parse(key)? {
        Key::Phase | Key::ReturnPhase => Phase::all()
            .map(|phase| prefix.item(ItemKind::Value, phase.name(), Some(phase.purpose())))
            .collect(),
        Key::Status => prefix.value_items(STATUSES),
        Key::QuestionId => {
            let mut items = ids::questions(workspace.question_list().open(), prefix);
            items.push(prefix.value_item("none"));
            items
        }
        Key::ActiveSlice => {
            let mut items = ids::slices(workspace, prefix);
            items.push(prefix.value_item("none"));
            items
        }
        Key::Schema => vec![prefix.value_item(NEWEST_SCHEMA.to_string())],
        Key::SequenceParent => {
            let slugs = scope.shared.slugs.iter();
            prefix.value_items(slugs.filter(|slug| **slug != workspace.slug))
        }
        Key::SequenceRole => vec![prefix.value_item("release")],
        Key::SliceMode => prefix.value_items(["AFK", "HITL", "none"]),
        Key::RunMode => prefix.value_items(["afk", "hitl"]),
        _ => return None,
    };
    Some(items)
}
