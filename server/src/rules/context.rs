//! What a check may look at.

use std::sync::Arc;

use super::policy::Policy;
use crate::model::artifact::SPEC;
use crate::model::{Key, Phase, SECTIONS, State};
use crate::workspace::{
    Document, Engine, ExternalInputs, Kind, Location, Parsed, Shared, Workspace,
};

/// The input of every check.
pub(super) struct RuleContext<'a> {
    pub shared: &'a Shared,
    /// Empty while the shared files are checked.
    pub workspace: &'a Workspace,
    pub external: &'a ExternalInputs,
    pub policy: &'a Policy,
    /// The workspace's `state.md`, if it can be read.
    pub state: Option<Parsed<'a, State<'a>>>,
    /// The phase as the engine reads it. `Workspace::phase` also accepts a misspelt field.
    pub engine_phase: Option<Phase>,
    pub engine: Engine,
}

impl<'a> RuleContext<'a> {
    pub fn new(
        shared: &'a Shared,
        workspace: &'a Workspace,
        external: &'a ExternalInputs,
        policy: &'a Policy,
    ) -> Self {
        let state = workspace.state();
        Self {
            shared,
            workspace,
            external,
            policy,
            state,
            engine_phase: state.and_then(|state| state.engine_phase()),
            engine: Engine::new(
                workspace,
                shared.release.as_ref(),
                external.readiness_recipe,
            ),
        }
    }

    /// Whether the workspace is in `phase` or a later one. False if the engine reads no phase.
    pub fn has_reached(&self, phase: Phase) -> bool {
        self.engine_phase.is_some_and(|current| current >= phase)
    }

    /// Whether the work is done, or has a GO and another workspace continues it. The sources have
    /// moved on since then, so its digests are not judged unless the user names the workspace.
    pub fn is_finished(&self) -> bool {
        if self.external.is_named {
            return false;
        }
        self.has_reached(Phase::Done) || self.external.is_continued == Some(true)
    }

    /// Whether the engine's `check seal` lies ahead of the workspace.
    pub fn is_sealing(&self) -> bool {
        self.has_reached(Phase::Seal) && !self.is_finished()
    }

    /// Whether the workspace has a file called `name` that cannot be read.
    pub fn is_unreadable(&self, name: &str) -> bool {
        let file = self.workspace.files.get(name);
        file.is_some_and(|file| file.read_error.is_some())
    }

    /// Whether the current phase requires the section that is kept in `file`.
    pub fn requires_section(&self, file: &str) -> bool {
        SECTIONS
            .iter()
            .any(|section| section.file == file && self.has_reached(section.required_from))
            && !self.is_just_opened()
    }

    /// Whether this is a successor as the engine opens it: in `spec`, with no `spec.md` yet. It is
    /// not ready, but nothing is broken.
    pub fn is_just_opened(&self) -> bool {
        self.engine_phase == Some(Phase::Spec)
            && !self.workspace.files.contains_key(SPEC)
            && self
                .state
                .is_some_and(|state| state.sequence_parent().is_some())
    }

    /// The document called `name`, unless the engine counts it as missing or `stub-section`
    /// reports it.
    pub fn present_document(&self, name: &str) -> Option<&'a Arc<Document>> {
        if self.requires_section(name) {
            return self.workspace.filled(name);
        }
        self.workspace
            .document(name)
            .filter(|document| !document.is_stub_to_engine())
    }

    /// The model of [`Self::present_document`].
    pub fn present_model<T: Kind<'a>>(&self, name: &str) -> Option<Parsed<'a, T>> {
        Parsed::new(self.present_document(name)?)
    }
}

/// Where a finding about the workspace as a whole goes.
pub(super) fn phase_location(state: Parsed<State>) -> Location {
    match state.get(Key::Phase) {
        Some(field) => state.at(field.value_or_line()),
        None => state.document.first_line(),
    }
}
