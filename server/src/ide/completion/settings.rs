//! The keys and values of `AFK` and `lsp.toml`.

use super::{Item, Typed};
use crate::model::afk::{AFK_KEYS, AfkKey, AfkType};
use crate::model::questions::Gate;
use crate::rules::catalog::RULES;
use crate::rules::level_names;

pub(super) fn in_afk(typed: Typed) -> Vec<Item> {
    if typed.lead.is_empty() {
        return AFK_KEYS
            .iter()
            .map(|key| typed.key(key.name, ": ", key.meaning))
            .collect();
    }
    let gates = Gate::ALL.map(Gate::as_str);
    match typed
        .field()
        .and_then(|field| Some((AfkKey::named(field.key)?.value, field.value)))
    {
        Some((AfkType::OneOf(words), "")) => typed.values(words.iter().copied()),
        Some((AfkType::Gates, "")) => {
            let listed = |item: Item| Item {
                text: item.text.replace(&item.label, &format!("[{}]", item.label)),
                ..item
            };
            typed.values(gates).into_iter().map(listed).collect()
        }
        Some((AfkType::Gates, _)) => typed.values(gates),
        _ => Vec::new(),
    }
}

pub(super) fn in_config(typed: Typed) -> Vec<Item> {
    match typed.lead.split_once('=').map(|(_, value)| value.trim()) {
        Some("") => typed.values(level_names().map(|level| format!("\"{level}\""))),
        Some("\"" | "'") => typed.values(level_names()),
        None if typed.lead.trim().is_empty() => RULES
            .iter()
            .map(|rule| typed.key(rule.code, " = ", rule.summary()))
            .collect(),
        _ => Vec::new(),
    }
}
