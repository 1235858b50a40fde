//! The keys and values of `AFK` and `lsp.toml`.

use super::item::Item;
use super::prefix::LinePrefix;
use crate::model::afk::{AFK_KEYS, AfkKey, AfkType};
use crate::model::questions::Gate;
use crate::rules::catalog::RULES;
use crate::rules::level_names;

pub(super) fn afk_items(prefix: LinePrefix) -> Vec<Item> {
    if prefix.lead.is_empty() {
        return AFK_KEYS
            .iter()
            .map(|key| prefix.key_item(key.name, ": ", key.meaning))
            .collect();
    }
    let Some(field) = prefix.field() else {
        return Vec::new();
    };
    let Some(key) = AfkKey::named(field.key) else {
        return Vec::new();
    };
    let starts_value = field.value.is_empty();
    match key.value {
        AfkType::OneOf(words) if starts_value => prefix.value_items(words.iter().copied()),
        AfkType::Gates => {
            let mut items = prefix.value_items(Gate::ALL.map(Gate::as_str));
            // The value is a list, so its first gate brings the brackets.
            if starts_value {
                for item in &mut items {
                    item.text = item.text.replace(&item.label, &format!("[{}]", item.label));
                }
            }
            items
        }
        _ => Vec::new(),
    }
}

pub(super) fn config_items(prefix: LinePrefix) -> Vec<Item> {
    if prefix.lead.trim().is_empty() {
        return RULES
            .iter()
            .map(|rule| prefix.key_item(rule.code, " = ", rule.summary()))
            .collect();
    }
    let Some((_, value)) = prefix.lead.split_once('=') else {
        return Vec::new();
    };
    match value.trim() {
        "" => prefix.value_items(level_names().map(|level| format!("\"{level}\""))),
        "\"" | "'" => prefix.value_items(level_names()),
        _ => Vec::new(),
    }
}
