//! How far a workspace has come: its slices, its AFK budget, its seal, and its last change.

use std::collections::HashSet;

use jiff::Timestamp;
use serde::Serialize;

use super::{Shared, Workspace};
use crate::model::Phase;
use crate::model::artifact::{GATES, SEAL, SHIP, STATE, TASKS};
use crate::model::tasks::contract::SliceStatus;
use crate::model::tasks::slice_number_at_start;
use crate::model::verdict::Verdict;

/// The signs of life of a workspace's agent.
#[derive(Clone, Copy, Debug, Default)]
pub struct Activity {
    /// When it last wrote to the workspace.
    pub last_change: Option<Timestamp>,
    /// When `AFK` or `ACTIVE` was last written, if the workspace runs unattended.
    pub run_start: Option<Timestamp>,
}

/// The slices that are to be built. A deferred one is in neither count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct SliceProgress {
    pub built: usize,
    pub total: usize,
}

impl SliceProgress {
    pub const fn unbuilt(self) -> usize {
        self.total - self.built
    }
}

/// The slices that look built, by their numbers.
pub struct BuiltSlices(HashSet<u32>);

impl BuiltSlices {
    pub fn new(workspace: &Workspace) -> Self {
        let mut built = HashSet::new();
        for slice in workspace
            .document(TASKS)
            .map_or(&[][..], |it| it.slice_statuses())
        {
            if workspace.looks_built(slice) {
                built.extend(slice_number_at_start(slice.id));
            }
        }
        Self(built)
    }

    pub fn contains(&self, number: u32) -> bool {
        self.0.contains(&number)
    }
}

impl Workspace {
    /// None if there are no slices.
    pub fn slice_progress(&self) -> Option<SliceProgress> {
        let slices = self.document(TASKS)?.slice_statuses();
        if slices.is_empty() {
            return None;
        }
        let mut progress = SliceProgress { built: 0, total: 0 };
        for slice in slices.iter().filter(|slice| !slice.is_deferred) {
            progress.total += 1;
            progress.built += usize::from(self.looks_built(slice));
        }
        Some(progress)
    }

    /// Agents record a built slice in several ways. This takes any of them, and not just those
    /// that the engine reads.
    pub fn looks_built(&self, slice: &SliceStatus) -> bool {
        let state = self.document(STATE);
        slice.says_it_is_built
            || state.is_some_and(|state| state.slice_ticks().ticked.contains(slice.id))
            || self.is_built(slice.id)
    }

    /// Whether the agent has built all that it may build unattended, and has more to build. If the
    /// slices cannot be read, it is taken to have more.
    pub fn is_budget_spent(&self, shared: &Shared) -> bool {
        let Some(state) = self.state() else {
            return false;
        };
        state.phase() == Some(Phase::Build)
            && state.afk_slices_remaining() == Some(0)
            && shared.counts_afk_slices()
            && self.slice_progress().is_none_or(|it| it.unbuilt() > 0)
    }

    /// The verdict of `seal.md`, from phase `seal` on. An agent that has gone back to build leaves
    /// the old one in the file.
    pub fn standing_verdict(&self) -> Option<Verdict> {
        if self.phase() >= Some(Phase::Seal) {
            self.verdict()
        } else {
            None
        }
    }

    /// Whether the workspace is finished if another names it as its parent. A child alone does not
    /// make it so, since successors are opened while their parent still builds.
    pub fn is_sealed_with_go(&self) -> bool {
        self.standing_verdict() == Some(Verdict::Go)
    }

    /// The files beside the cursor and the questions that tell, in this phase, whether the agent
    /// has stopped.
    pub fn files_that_tell_a_stop(&self) -> &'static [&'static str] {
        match self.phase() {
            Some(Phase::Done) => &[],
            Some(Phase::Seal | Phase::Ship) => &[TASKS, GATES, SHIP, SEAL],
            _ => &[TASKS, GATES, SHIP],
        }
    }
}
