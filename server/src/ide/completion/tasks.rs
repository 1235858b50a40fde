//! New slices and dependencies in `tasks.md`.

use super::item::Item;
use super::prefix::LinePrefix;
use super::{ids, templates};
use crate::ide::Scope;
use crate::model::ids::Family;
use crate::model::tasks::DEPENDENCY_KEYS;

/// None where neither a heading nor a dependency is being typed.
pub(super) fn items(scope: Scope, prefix: LinePrefix) -> Option<Vec<Item>> {
    let workspace = scope.workspace?;
    if prefix.lead == "## " {
        let mut items = Vec::new();
        items.extend(templates::slice(scope, prefix));
        items.push(ids::next_free_item(workspace, Family::Slice, prefix));
        return Some(items);
    }
    if let Some(field) = prefix.field()
        && DEPENDENCY_KEYS.contains(&field.key)
    {
        let mut items = ids::slices(workspace, prefix);
        items.push(prefix.value_item("none"));
        return Some(items);
    }
    let template = templates::slice(scope, prefix)?;
    Some(vec![template])
}
