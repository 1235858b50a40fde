//! What must be fetched before a workspace can be checked.
//!
//! A workspace states its needs, the disk layer meets them, and the rules stay pure.

use std::sync::Arc;

use super::layout::{self, PRINCIPLES};
use super::{Document, File, Shared, Workspace};
use crate::model::artifact::ENG_REVIEW;
use crate::model::digest::READINESS;
use crate::model::{CursorField, Key, Phase, State};

/// While these stay the same, typing reads nothing from the disk and hashes nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct RequiredInputs {
    pub slug: String,
    pub parent: Option<String>,
    pub is_named: bool,
    /// Whether the manifests of its ancestors are wanted.
    pub is_sealed_release: bool,
    /// Whether the project files that its manifest and notes name are wanted.
    pub checks_sources: bool,
    /// Whether its digests are judged at all.
    pub checks_digests: bool,
    pub recorded_readiness: Option<String>,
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
            checks_sources: is_sealed && checks_digests,
            checks_digests,
            recorded_readiness: None,
            principles: None,
        };
        if checks_digests && let Some(review) = workspace.document(ENG_REVIEW) {
            inputs.recorded_readiness = READINESS.find(review.text()).ok().map(String::from);
            inputs.principles = shared.files.get(PRINCIPLES).and_then(File::saved).cloned();
        }
        inputs
    }
}
