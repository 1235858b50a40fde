//! How many of a workspace's slices are built.

use serde::Serialize;

use crate::model::artifact::{STATE, TASKS};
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
        let slices = workspace.document(TASKS)?.slice_statuses();
        if slices.is_empty() {
            return None;
        }
        let state = workspace.document(STATE);
        let mut built = 0;
        for &(id, says_it_is_built) in slices {
            let is_ticked = state.is_some_and(|state| state.slice_ticks().ticked.contains(id));
            if is_ticked || says_it_is_built || workspace.is_built(id) {
                built += 1;
            }
        }
        Some(Self {
            built,
            total: slices.len(),
        })
    }
}
