//! The slices of a workspace as a graph, with the state of each.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use serde::Serialize;

use super::activity::{built_slices, open_questions, slices_in_flight};
use super::sources::{Reference, problems};
use crate::model::artifact::{EVIDENCE, QUESTIONS, STATE, TASKS};
use crate::model::tasks::{Edge, SliceOutline, Tasks, find_cycles, slice_number_at_start};
use crate::text::{counted, excerpt, listed};
use crate::workspace::{SliceProgress, Workspace};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SliceState {
    Built,
    Building,
    Ready,
    Blocked,
    Deferred,
}

impl SliceState {
    pub const ALL: [Self; 5] = [
        Self::Built,
        Self::Building,
        Self::Ready,
        Self::Blocked,
        Self::Deferred,
    ];

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Built => "built",
            Self::Building => "building",
            Self::Ready => "ready",
            Self::Blocked => "blocked",
            Self::Deferred => "deferred",
        }
    }

    /// What tells the state where there is no colour.
    pub const fn mark(self) -> char {
        match self {
            Self::Built => '✓',
            Self::Building => '◐',
            Self::Ready => '○',
            Self::Blocked => '◌',
            Self::Deferred => '–',
        }
    }
}

/// `docs/plan.md` describes the keys.
#[derive(Debug, Serialize)]
pub struct PlannedSlice {
    #[serde(rename = "id")]
    pub name: Reference,
    pub title: String,
    pub state: SliceState,
    pub depends_on: Vec<String>,
    pub workspace_dependencies: Vec<String>,
    /// Those of both kinds of dependency that keep it `blocked`.
    pub blocked_by: Vec<String>,
    /// The dependency that leads back to this slice.
    pub cycle_through: Option<String>,
    pub satisfies: Vec<String>,
    pub questions: Vec<Reference>,
    /// The index of each slice that it depends on. An id that names no slice has none.
    #[serde(skip)]
    pub dependencies: Vec<usize>,
}

#[derive(Debug, Serialize)]
pub struct Plan {
    /// In the order of the file.
    pub slices: Vec<PlannedSlice>,
    /// Why the graph cannot be built as it stands, or is not the whole truth.
    pub problems: Vec<String>,
    #[serde(skip)]
    progress: Option<SliceProgress>,
}

impl Plan {
    /// The files of a workspace that its plan is made from, beside a lease.
    pub const FILES: [&str; 4] = [TASKS, STATE, QUESTIONS, EVIDENCE];

    /// The slugs of the other workspaces that the plan needs: those whose slices it depends on, and
    /// the `active` one, whose lease may hold slices of this one.
    pub fn neighbours<'a>(workspace: &'a Workspace, active: Option<&'a str>) -> HashSet<&'a str> {
        let mut slugs = HashSet::from_iter(active);
        if let Some(tasks) = workspace.document(TASKS) {
            for slice in tasks.slice_outlines() {
                slugs.extend(slice.workspace_dependencies.iter().map(|(slug, _)| slug));
            }
        }
        slugs.remove(workspace.slug.as_str());
        slugs
    }

    pub fn new(workspace: &Workspace, neighbours: &[Workspace]) -> Self {
        let mut plan = Self {
            slices: Vec::new(),
            problems: problems(workspace, &Self::FILES),
            progress: workspace.slice_progress(),
        };
        let Some(tasks) = workspace.parsed::<Tasks>(TASKS) else {
            return plan;
        };
        let outlines = tasks.document.slice_outlines();
        let statuses = tasks.document.slice_statuses();
        let index = SliceIndex::new(outlines);
        let built = built_slices(workspace, neighbours);
        let in_flight = slices_in_flight(workspace, neighbours);
        let mut questions = open_questions(workspace);
        let mut unknown = Vec::new();

        for (outline, status) in outlines.iter().zip(statuses) {
            let at = tasks.at(outline.id);
            let number = slice_number_at_start(outline.id);
            let mut slice = PlannedSlice {
                title: at.title(),
                name: Reference::new(at),
                state: SliceState::Ready,
                depends_on: Vec::new(),
                workspace_dependencies: Vec::new(),
                blocked_by: Vec::new(),
                cycle_through: None,
                satisfies: outline.satisfies.iter().map(ToString::to_string).collect(),
                questions: questions.remove(&number).unwrap_or_default(),
                dependencies: Vec::new(),
            };
            let mut seen = HashSet::new();
            for &written in &outline.dependencies {
                let target = index.find(written);
                let id = target.map_or(written, |target| outlines[target].id);
                if !seen.insert(id) {
                    continue;
                }
                slice.depends_on.push(id.into());
                slice.dependencies.extend(target);
                if target.is_none() {
                    unknown.push(id);
                }
                if !target.is_some_and(|target| workspace.looks_built(&statuses[target])) {
                    slice.blocked_by.push(id.into());
                }
            }
            for &(slug, id) in &outline.workspace_dependencies {
                slice.workspace_dependencies.push(format!("{slug}/{id}"));
                if !built.contains(&(slug, slice_number_at_start(id))) {
                    slice.blocked_by.push(format!("{slug}/{id}"));
                }
            }
            if status.is_deferred {
                slice.state = SliceState::Deferred;
            } else if workspace.looks_built(status) {
                slice.state = SliceState::Built;
            } else if number.is_some_and(|number| in_flight.contains(&number)) {
                slice.state = SliceState::Building;
            } else if !slice.blocked_by.is_empty() {
                slice.state = SliceState::Blocked;
            }
            if slice.state != SliceState::Blocked {
                slice.blocked_by.clear();
            }
            plan.slices.push(slice);
        }

        plan.mark_cycles();
        plan.report("Defined twice", index.repeated);
        plan.report("Depended on, but not defined", unknown);
        let unread = tasks.unread_ids.iter().map(ToString::to_string).collect();
        plan.report("Left out, since the engine misses the heading", unread);
        plan
    }

    /// As in `2 of 4 slices built, 1 deferred`.
    pub fn summary(&self) -> String {
        let Some(SliceProgress { built, total }) = self.progress else {
            if self.problems.is_empty() {
                return "no slices yet".into();
            }
            return "no slice can be read".into();
        };
        let summary = format!("{built} of {} built", counted(total, "slice"));
        match self.slices.len() - total {
            0 => summary,
            deferred => format!("{summary}, {deferred} deferred"),
        }
    }

    fn report<T: Ord + Display>(&mut self, problem: &str, mut ids: Vec<T>) {
        ids.sort();
        ids.dedup();
        if !ids.is_empty() {
            self.problems.push(format!("{problem}: {}", listed(ids)));
        }
    }

    fn mark_cycles(&mut self) {
        let mut edges = Vec::new();
        for slice in &self.slices {
            let to = |&target: &usize| Edge { id: target, target };
            edges.push(slice.dependencies.iter().map(to).collect());
        }
        for mut cycle in find_cycles(&edges) {
            // The last dependency names the slice in which the first one is written.
            cycle.rotate_right(1);
            let id = |&index: &usize| self.slices[index].name.id.clone();
            let ids: Vec<String> = cycle.iter().map(id).collect();
            for (position, &index) in cycle.iter().enumerate() {
                self.slices[index].cycle_through = Some(ids[(position + 1) % ids.len()].clone());
            }
            self.problems.push(match &ids[..] {
                [only] => format!("A cycle: {} depends on itself", excerpt(only)),
                _ => format!("A cycle: {} depend on each other", listed(&ids)),
            });
        }
    }
}

/// Finds the slice that a dependency names.
#[derive(Default)]
struct SliceIndex<'a> {
    by_id: HashMap<&'a str, usize>,
    by_number: HashMap<u32, usize>,
    repeated: Vec<&'a str>,
}

impl<'a> SliceIndex<'a> {
    fn new(slices: &[SliceOutline<'a>]) -> Self {
        let mut index = Self::default();
        for (position, slice) in slices.iter().enumerate() {
            if *index.by_id.entry(slice.id).or_insert(position) != position {
                index.repeated.push(slice.id);
            }
            if let Some(number) = slice_number_at_start(slice.id) {
                index.by_number.entry(number).or_insert(position);
            }
        }
        index
    }

    /// `SLICE-7` means `SLICE-007`, unless a slice is spelt that way.
    fn find(&self, id: &str) -> Option<usize> {
        let by_number = || self.by_number.get(&slice_number_at_start(id)?);
        self.by_id.get(id).or_else(by_number).copied()
    }
}
