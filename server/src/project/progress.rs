//! How many of a workspace's slices are built.

use std::collections::HashSet;

use serde::Serialize;

use crate::markdown::{checkbox, unfenced};
use crate::model::artifact::{EVIDENCE, STATE, TASKS};
use crate::model::tasks::contract::slice_blocks;
use crate::model::tasks::{BuiltSlices, slice_number_at_start};
use crate::workspace::Workspace;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct SliceProgress {
    pub built: usize,
    pub total: usize,
}

impl SliceProgress {
    /// None if there are no slices.
    ///
    /// Agents record a built slice in several ways. This only informs, so it takes any of them,
    /// and not just those that the engine reads.
    pub fn new(workspace: &Workspace) -> Option<Self> {
        let slices = slice_blocks(workspace.document(TASKS)?.text());
        if slices.is_empty() {
            return None;
        }
        let text_of = |name| workspace.document(name).map_or("", |it| it.text());
        let by_engine = BuiltSlices::new(text_of(STATE), text_of(EVIDENCE));
        let mut ticked = HashSet::new();
        for line in unfenced(text_of(STATE)) {
            if let Some((true, item)) = checkbox(line) {
                ticked.extend(slice_number_at_start(item));
            }
        }
        let mut built = 0;
        for slice in &slices {
            let is_ticked = slice_number_at_start(slice.id).is_some_and(|it| ticked.contains(&it));
            if is_ticked || slice.says_it_is_built() || by_engine.contains(slice.id) {
                built += 1;
            }
        }
        Some(Self {
            built,
            total: slices.len(),
        })
    }
}
