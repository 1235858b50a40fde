//! What must be fetched before a workspace can be checked.
//!
//! A workspace states its needs, the disk layer meets them, and the rules stay pure.

use std::sync::Arc;

use super::layout::{self, PRINCIPLES};
use super::{Document, File, Shared, Workspace};
use crate::model::artifact::ENG_REVIEW;
use crate::model::release::Release;
use crate::model::{CursorField, Key, Phase, State};

/// While these stay the same, typing reads nothing from the disk and hashes nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct RequiredInputs {
    pub slug: String,
    pub parent: Option<String>,
    pub is_named: bool,
    /// Whether the manifests of its ancestors are wanted.
    pub is_sealed_release: bool,
    /// The phase as the engine reads it, which decides what files outside it are wanted.
    pub phase: Option<Phase>,
    /// Whether its digests are judged at all.
    pub checks_digests: bool,
    pub release: Option<Release>,
    pub is_sealed_with_go: bool,
    pub recorded_readiness: Option<String>,
    /// The slugs of the workspaces that its review binds.
    pub predecessors: Vec<String>,
    pub principles: Option<Arc<Document>>,
}

impl RequiredInputs {
    /// `is_named` says that a PATH on the command line is this very workspace.
    pub fn new(shared: &Shared, workspace: &Workspace, is_named: bool) -> Self {
        let state = workspace.state().map(|state| state.model);
        let phase = state.and_then(State::engine_phase);
        let is_finished = phase == Some(Phase::Done) || layout::is_archived(&workspace.folder);
        // The project moves on after a feature is finished, so its digests go stale by design.
        let checks_digests = phase >= Some(Phase::Vet) && (is_named || !is_finished);
        let is_sealed = phase >= Some(Phase::Seal);
        let role = state.and_then(|state| state.get(Key::SequenceRole));

        let mut inputs = Self {
            slug: workspace.slug.clone(),
            parent: state.and_then(State::sequence_parent).map(String::from),
            is_named,
            is_sealed_release: is_sealed && role.is_some_and(CursorField::is_release),
            phase,
            checks_digests,
            release: shared.release.clone(),
            is_sealed_with_go: phase < Some(Phase::Done) && workspace.is_sealed_with_go(),
            recorded_readiness: None,
            predecessors: Vec::new(),
            principles: None,
        };
        if let Some(review) = workspace.document(ENG_REVIEW) {
            inputs.recorded_readiness = review
                .recorded_readiness()
                .as_deref()
                .ok()
                .map(String::from);
            inputs.principles = shared.files.get(PRINCIPLES).and_then(File::saved).cloned();
            if checks_digests && !is_sealed {
                inputs.predecessors = bound_slugs(review);
            }
        }
        inputs
    }

    /// Whether the project files that its seal names are wanted.
    pub fn checks_seal(&self) -> bool {
        self.checks_digests && self.phase >= Some(Phase::Seal)
    }
}

fn bound_slugs(review: &Document) -> Vec<String> {
    let mut slugs = Vec::new();
    for binding in review.bindings().iter().flatten() {
        if let Some((slug, _)) = binding.slug_and_digest {
            slugs.push(slug.to_owned());
        }
    }
    slugs
}
