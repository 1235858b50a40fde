//! The keys and values of `questions.md`, and the ids in a batch file.

use super::item::Item;
use super::prefix::LinePrefix;
use super::{ids, templates};
use crate::ide::Scope;
use crate::model::questions::{Gate, Name, Status};

/// None where neither a key, a heading nor a value from a known set is being typed.
pub(super) fn items(scope: Scope, prefix: LinePrefix, now: &str) -> Option<Vec<Item>> {
    let template = templates::question(scope, prefix, now);
    if template.is_none() && !matches!(prefix.lead, "" | "## ") {
        return values(scope, prefix);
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

fn values(scope: Scope, prefix: LinePrefix) -> Option<Vec<Item>> {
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
            let all = workspace.question_list().iter();
            ids::questions(all.filter(|question| !question.is_open()), prefix)
        }
        _ => return None,
    };
    Some(items)
}

/// The open questions, at the start of a line of a batch file.
pub(super) fn batch_items(scope: Scope, prefix: LinePrefix) -> Vec<Item> {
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
