//! Loading a workspace and checking it.

use std::path::Path;

use crate::disk::{self, Relatives};
use crate::rules::{self, Policy, Report};
use crate::workspace::{RequiredInputs, Shared, Workspace};

/// A root, ready to have its workspaces checked one by one, from any thread.
pub struct Project {
    pub shared: Shared,
    pub policy: Policy,
    relatives: Relatives,
}

/// A workspace with its findings.
pub struct CheckedWorkspace {
    pub workspace: Workspace,
    pub report: Report,
}

impl Project {
    /// Reads the shared files of `root`. With `gate`, whatever keeps a workspace in its phase is an error.
    pub fn open(root: &Path, gate: bool) -> Self {
        let shared = disk::load_shared(root);
        Self {
            policy: Policy::new(&shared, gate),
            shared,
            relatives: Relatives::new(root),
        }
    }

    /// Loads and checks the workspace in `folder`, if there is one. Finished work is judged in full only if the user
    /// has named it.
    pub fn check(&self, folder: &Path, is_named: bool) -> Option<CheckedWorkspace> {
        let workspace = disk::load_workspace(folder);
        if !workspace.exists() {
            return None;
        }
        let required = RequiredInputs::new(&self.shared, &workspace, is_named);
        let external = disk::read_external_inputs(&workspace, &required, &self.relatives);
        let report = rules::check_workspace(&self.shared, &workspace, &external, &self.policy);
        Some(CheckedWorkspace { workspace, report })
    }
}
