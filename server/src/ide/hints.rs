//! Inlay hints: a slice's state at its heading, and a criterion's slices and proof at its
//! definition.

use std::path::Path;
use std::sync::Arc;

use super::Scope;
use crate::model::artifact::{SPEC, TASKS};
use crate::model::lease::LEASE;
use crate::rules::Report;
use crate::text::{excerpt, listed};
use crate::views::plan::{Criterion, Plan, PlannedSlice, Reference, Trace};
use crate::workspace::{Location, Workspace};

/// A hint has to fit beside its line, so the rest of a longer list is only counted.
const MAX_LINKS: usize = 3;

#[derive(Debug)]
pub struct Hint {
    /// The end of the line that it is about.
    pub offset: usize,
    /// Its pieces, each with the place that it names.
    pub label: Vec<(String, Option<Location>)>,
    /// It holds no text from a file.
    pub tooltip: Option<&'static str>,
}

impl Hint {
    fn new(about: &Reference, text: String) -> Self {
        Self {
            offset: about.at.document.line_around(about.at.span.start).end,
            label: vec![(text, None)],
            tooltip: None,
        }
    }

    fn add_links(&mut self, lead: &str, references: &[Reference]) {
        for (index, reference) in references.iter().take(MAX_LINKS).enumerate() {
            let lead = if index == 0 { lead } else { ", " };
            self.label.push((lead.into(), None));
            let id = excerpt(&reference.id).into();
            self.label.push((id, Some(reference.at.clone())));
        }
        if references.len() > MAX_LINKS {
            let more = format!(" and {} more", references.len() - MAX_LINKS);
            self.label.push((more, None));
        }
    }
}

/// The scope must have the [neighbours](Plan::neighbours) of the plan, and `report` is its check.
pub fn in_document(scope: Scope, report: &Report) -> Vec<Hint> {
    let Some(workspace) = scope.workspace else {
        return Vec::new();
    };
    // A `spec.md` in a subfolder has that name too.
    let is = |name| {
        let document = workspace.document(name);
        document.is_some_and(|it| Arc::ptr_eq(it, scope.document))
    };
    if is(TASKS) {
        let plan = Plan::new(workspace, scope.neighbours);
        plan.slices.iter().map(slice_hint).collect()
    } else if is(SPEC) {
        let trace = Trace::new(workspace, report);
        trace.criteria.iter().map(criterion_hint).collect()
    } else {
        Vec::new()
    }
}

fn slice_hint(slice: &PlannedSlice) -> Hint {
    let mut text = format!("{} {}", slice.state.mark(), slice.state.as_str());
    if !slice.blocked_by.is_empty() {
        text += &format!(" by {}", listed(&slice.blocked_by));
    }
    if slice.cycle_through.is_some() {
        text += ", in a cycle";
    }
    let mut hint = Hint::new(&slice.name, text);
    hint.add_links(" · open: ", &slice.questions);
    hint
}

fn criterion_hint(criterion: &Criterion) -> Hint {
    let proof = criterion.proof;
    let mut text = format!("{} {}", proof.mark(), proof.as_str());
    if criterion.slices.is_empty() {
        text += " · in no slice";
    }
    let mut hint = Hint::new(&criterion.name, text);
    hint.add_links(" · ", &criterion.slices);
    hint.tooltip = Some(proof.meaning());
    hint
}

/// Whether the file at `path` may have hints.
pub fn has_hints(path: &Path) -> bool {
    path.ends_with(TASKS) || path.ends_with(SPEC)
}

/// Whether the hints of the file at `path` may differ because another file has changed. After an
/// edit of the file itself, a client asks again unprompted.
pub fn are_outdated(path: &Path, before: &Workspace, after: &Workspace) -> bool {
    let address = |workspace: &Workspace, name| workspace.document(name).map(Arc::as_ptr);
    let mut sources = Plan::FILES.into_iter().chain(Trace::FILES).chain([LEASE]);
    has_hints(path)
        && sources
            .any(|name| address(before, name) != address(after, name) && !path.ends_with(name))
}
