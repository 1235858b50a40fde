//! The keys and values that each kind of file offers.

use super::ids;
use super::item::{Item, ItemKind, LinePrefix};
use crate::ide::Scope;
use crate::model::afk::{AFK_KEYS, AfkKey, AfkType};
use crate::model::cursor_key::{NEWEST_SCHEMA, STATUSES};
use crate::model::definition::{Definition, Form};
use crate::model::ids::Family;
use crate::model::questions::{Gate, Name, Status};
use crate::model::tasks::DEPENDENCY_KEYS;
use crate::model::{Key, Phase, State};
use crate::rules::catalog::RULES;
use crate::rules::level_names;
use crate::workspace::Model;
use crate::workspace::layout::ACTIVE;

/// The items at `offset`, the most likely first. `now` dates the id of a new question.
pub fn at(scope: Scope, offset: usize, now: &str) -> Vec<Item> {
    let Some(prefix) = LinePrefix::new(scope.document, offset) else {
        return Vec::new();
    };
    if scope
        .document
        .scan()
        .is_example_at(offset.saturating_sub(1))
    {
        return Vec::new();
    }
    let file_specific = match scope.document.model() {
        Model::State(model) => state_items(scope, model, prefix),
        Model::Questions(_) => questions_items(scope, prefix, now),
        Model::Tasks(_) => tasks_items(scope, prefix),
        Model::Batch(_) => Some(batch_items(scope, prefix)),
        Model::Afk(_) => Some(afk_items(prefix)),
        Model::Config(_) => Some(config_items(prefix)),
        _ if scope.is_root_file(ACTIVE) => Some(prefix.value_items(scope.shared.slugs.iter())),
        _ => None,
    };
    // Anywhere else, the word may be the start of an id.
    prefix.fit(file_specific.unwrap_or_else(|| ids::matching(scope, prefix, now)))
}

/// None where neither a key nor a value from a known set is being typed.
fn state_items(scope: Scope, state: &State, prefix: LinePrefix) -> Option<Vec<Item>> {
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
        ["", key, ""] => state_values(scope, key, prefix),
        // `- Phase: bui`
        _ => state_values(scope, prefix.key_before_word()?, prefix),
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

fn state_values(scope: Scope, key: &str, prefix: LinePrefix) -> Option<Vec<Item>> {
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

/// None where neither a key, a heading nor a value from a known set is being typed.
fn questions_items(scope: Scope, prefix: LinePrefix, now: &str) -> Option<Vec<Item>> {
    let template = ids::question_template(scope, prefix, now);
    if template.is_none() && !matches!(prefix.lead, "" | "## ") {
        return questions_values(scope, prefix);
    }
    let mut items = Vec::new();
    if prefix.lead.is_empty() {
        for name in Name::ALL {
            items.push(prefix.key_item(name.as_str(), ": ", name.meaning()));
        }
    }
    items.extend(template);
    items.extend(ids::next_question(scope, prefix, now));
    Some(items)
}

fn questions_values(scope: Scope, prefix: LinePrefix) -> Option<Vec<Item>> {
    let workspace = scope.workspace?;
    let items = match Name::parse(prefix.key_before_word()?)? {
        Name::Status => prefix.value_items(Status::ALL.map(Status::as_str)),
        Name::Gate => prefix.value_items(Gate::ALL.map(Gate::as_str)),
        Name::Slice => {
            let mut items = ids::slices(workspace, prefix);
            items.extend(prefix.value_items(["spec", "plan"]));
            items
        }
        Name::Supersedes => {
            // A block ends at its last word, which may be the key on this very line.
            let line = scope.document.line_around(prefix.word_span.start);
            let file = workspace.questions()?;
            let is_own = |text| file.at(text).span.meets(line);
            let mut earlier = Vec::new();
            for question in workspace.question_list().iter() {
                if !question.is_open() && !question.extents().any(is_own) {
                    earlier.push(question);
                }
            }
            ids::questions(earlier.into_iter(), prefix)
        }
        _ => return None,
    };
    Some(items)
}

/// The open questions, at the start of a line of a batch file.
fn batch_items(scope: Scope, prefix: LinePrefix) -> Vec<Item> {
    let Some(workspace) = scope.workspace else {
        return Vec::new();
    };
    if !matches!(prefix.lead.trim(), "" | "--drop") {
        return Vec::new();
    }
    let mut items = ids::questions(workspace.question_list().open(), prefix);
    for item in &mut items {
        item.text.push_str(": ");
    }
    items
}

/// None where neither a heading nor a dependency is being typed.
fn tasks_items(scope: Scope, prefix: LinePrefix) -> Option<Vec<Item>> {
    let workspace = scope.workspace?;
    if prefix.lead == "## " {
        let mut items = Vec::new();
        items.extend(ids::slice_template(scope, prefix));
        items.push(ids::next_free_item(workspace, Family::Slice, prefix));
        return Some(items);
    }
    if let Some(field) = prefix.field()
        && DEPENDENCY_KEYS.contains(&field.key)
    {
        let mut items = ids::slices(workspace, prefix);
        if let Some(own) = slice_around(scope, prefix.word_span.start) {
            items.retain(|item| item.label != own);
        }
        items.push(prefix.value_item("none"));
        return Some(items);
    }
    let template = ids::slice_template(scope, prefix)?;
    Some(vec![template])
}

/// The id in the last slice heading above `offset`.
fn slice_around(scope: Scope, offset: usize) -> Option<String> {
    let document = scope.document;
    let mut nearest: Option<&Definition> = None;
    for definition in &document.ids().definitions {
        let start = definition.span.start;
        if definition.id.family == Family::Slice
            && definition.form == Form::Heading
            && start < offset
            && nearest.is_none_or(|other| other.span.start < start)
        {
            nearest = Some(definition);
        }
    }
    Some(nearest?.id.to_string())
}

fn afk_items(prefix: LinePrefix) -> Vec<Item> {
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

fn config_items(prefix: LinePrefix) -> Vec<Item> {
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
