//! What each slice is for and what it needs, read as its writer meant it.

use std::collections::HashMap;

use super::contract::{SliceBlock, slice_blocks};
use super::scan::{Dialect, SliceList};
use super::syntax::id_at_start;
use crate::markdown::{Field, MARKUP_CHARS, Scan, list_item};
use crate::model::artifact::is_slug;
use crate::model::ids::{self, Family, Id};
use crate::text::Span;

#[derive(Debug)]
pub struct SliceOutline<'a> {
    pub id: &'a str,
    pub dependencies: Vec<&'a str>,
    /// The slices of other workspaces that it needs, each as a slug and an id.
    pub workspace_dependencies: Vec<(&'a str, &'a str)>,
    pub satisfies: Vec<Id>,
}

/// One for each of `slice_statuses`, in the same order.
pub fn slice_outlines<'a>(tasks: &Scan<'a>) -> Vec<SliceOutline<'a>> {
    let place = |id| Span::locate(id, tasks.text());
    let mut dependencies_at = HashMap::new();
    for slice in SliceList::read(tasks, Dialect::Later).slices {
        let mut ids = slice.dependency_ids().to_vec();
        // The engine passes over `- **Depends on:** SLICE-001`, but its meaning is plain.
        if slice.dependencies.is_none()
            && slice.depends_on.is_none()
            && let Some(field) = slice.misspelt_field
        {
            ids = field.dependencies.ids;
        }
        dependencies_at.insert(place(slice.id), ids);
    }

    let mut outlines = Vec::new();
    for block in slice_blocks(tasks) {
        let satisfies = values(&block, "Satisfies").join("\n");
        let mentions: Vec<_> = ids::scan(&satisfies).collect();
        outlines.push(SliceOutline {
            id: block.id,
            dependencies: dependencies_at.remove(&place(block.id)).unwrap_or_default(),
            workspace_dependencies: workspace_dependencies(&block),
            satisfies: ids::expand(&mentions, Family::Criterion),
        });
    }
    outlines
}

/// The value of the first field with `key`. If that is empty, the list items below it.
fn values<'a>(block: &SliceBlock<'a>, key: &str) -> Vec<&'a str> {
    for (index, line) in block.unfenced.iter().enumerate() {
        let Some(field) = Field::parse(line).filter(|it| it.key.eq_ignore_ascii_case(key)) else {
            continue;
        };
        if !field.value.is_empty() {
            return vec![field.value];
        }
        let below = &block.unfenced[index + 1..];
        return below.iter().map_while(|line| list_item(line)).collect();
    }
    Vec::new()
}

fn workspace_dependencies<'a>(block: &SliceBlock<'a>) -> Vec<(&'a str, &'a str)> {
    let mut found = Vec::new();
    for value in values(block, "Workspace dependencies") {
        for word in value.split([',', ';', ' ', '\t', '[', ']']) {
            if let Some((slug, rest)) = word.trim_matches(MARKUP_CHARS).split_once('/')
                && is_slug(slug)
                && let Some(id) = id_at_start(rest)
            {
                found.push((slug, id));
            }
        }
    }
    found
}
