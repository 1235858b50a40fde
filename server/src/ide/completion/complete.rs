//! Choosing the items by the kind of file.

use super::item::Item;
use super::prefix::LinePrefix;
use super::{ids, questions, settings, state, tasks};
use crate::ide::Scope;
use crate::markdown::Examples;
use crate::workspace::Model;
use crate::workspace::layout::ACTIVE;

/// The items at `offset`, the most likely first. `now` dates the id of a new question.
pub fn at(scope: Scope, offset: usize, now: &str) -> Vec<Item> {
    let Some(prefix) = LinePrefix::new(scope.document, offset) else {
        return Vec::new();
    };
    if Examples::new(scope.document.text()).contains(offset.saturating_sub(1)) {
        return Vec::new();
    }
    let file_specific = match scope.document.model() {
        Model::State(model) => state::items(scope, model, prefix),
        Model::Questions(_) => questions::items(scope, prefix, now),
        Model::Tasks(_) => tasks::items(scope, prefix),
        Model::Batch(_) => Some(questions::batch_items(scope, prefix)),
        Model::Afk(_) => Some(settings::afk_items(prefix)),
        Model::Config(_) => Some(settings::config_items(prefix)),
        _ if scope.is_root_file(ACTIVE) => Some(prefix.value_items(scope.shared.slugs.iter())),
        _ => None,
    };
    // Anywhere else, the word may be the start of an id.
    file_specific.unwrap_or_else(|| ids::matching(scope, prefix, now))
}
