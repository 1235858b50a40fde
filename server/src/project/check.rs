//! Loading a workspace and checking it. The command line and the server both come through here.

use std::path::Path;
use std::sync::Arc;

use super::attention::Attention;
use crate::disk::{self, Relatives};
use crate::model::Phase;
use crate::rules::{self, Policy, Report};
use crate::workspace::{ExternalInputs, RequiredInputs, Shared, SourceCheck, Workspace};

/// A root, ready to have its workspaces checked one by one, from any thread.
#[derive(Clone)]
pub struct Project {
    pub shared: Arc<Shared>,
    pub policy: Policy,
    relatives: Arc<Relatives>,
}

/// A workspace as it is on disk, with all that its rules need from outside it.
pub struct LoadedWorkspace {
    pub workspace: Workspace,
    pub required: RequiredInputs,
    pub external: Arc<ExternalInputs>,
}

/// A workspace with its findings.
pub struct CheckedWorkspace {
    pub workspace: Workspace,
    pub report: Report,
}

impl Project {
    /// Reads the shared files of `root`. With `gate`, whatever keeps a workspace in its phase is an
    /// error.
    pub fn open(root: &Path, gate: bool) -> Self {
        Self::new(
            Arc::new(disk::load_shared(root)),
            Arc::new(Relatives::new(root)),
            gate,
        )
    }

    pub fn new(shared: Arc<Shared>, relatives: Arc<Relatives>, gate: bool) -> Self {
        Self {
            policy: Policy::new(&shared, gate),
            shared,
            relatives,
        }
    }

    /// Loads and checks the workspace in `folder`, if there is one. Finished work is judged in full
    /// only if the user has named it.
    pub fn check(&self, folder: &Path, is_named: bool) -> Option<CheckedWorkspace> {
        let LoadedWorkspace {
            workspace,
            external,
            ..
        } = self.load(folder, is_named, None);
        if !workspace.exists() {
            return None;
        }
        let report = self.check_workspace(&workspace, &external);
        Some(CheckedWorkspace { workspace, report })
    }

    /// `known_sources` must be none if any project file that it names may have changed.
    pub fn load(
        &self,
        folder: &Path,
        is_named: bool,
        known_sources: Option<&Arc<SourceCheck>>,
    ) -> LoadedWorkspace {
        let workspace = disk::load_workspace(folder);
        let required = RequiredInputs::new(&self.shared, &workspace, is_named);
        let external = self.read_external(&workspace, &required, known_sources);
        LoadedWorkspace {
            workspace,
            required,
            external,
        }
    }

    pub fn read_external(
        &self,
        on_disk: &Workspace,
        required: &RequiredInputs,
        known_sources: Option<&Arc<SourceCheck>>,
    ) -> Arc<ExternalInputs> {
        let external =
            disk::read_external_inputs(on_disk, required, &self.relatives, known_sources);
        Arc::new(external)
    }

    /// Checks `workspace`, whose files may have proposed text in the place of the disk's.
    pub fn check_workspace(&self, workspace: &Workspace, external: &ExternalInputs) -> Report {
        rules::check_workspace(&self.shared, workspace, external, &self.policy)
    }

    /// Whether the work is done, or another workspace continues it. The first call that has to ask
    /// reads the cursor of every workspace.
    pub fn is_finished(&self, workspace: &Workspace) -> bool {
        workspace.phase() == Some(Phase::Done) || self.relatives.is_continued(&workspace.slug)
    }

    /// All that needs a person in `workspace`, the most pressing first.
    pub fn attention<'a>(&self, workspace: &'a Workspace) -> Vec<Attention<'a>> {
        Attention::list(&self.shared, workspace, || self.is_finished(workspace))
    }

    pub fn check_shared(&self) -> Report {
        rules::check_shared(&self.shared, &self.policy)
    }
}
