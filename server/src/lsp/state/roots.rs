//! The roots that are served, and what is kept of each workspace.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::pauses::PauseTracker;
use super::queue::Cause;
use crate::disk::Relatives;
use crate::lsp::jobs::{JobNumber, WorkspaceFiles};
use crate::lsp::scope::{Address, CheckScope};
use crate::lsp::summary::Dependencies;
use crate::project::Project;
use crate::workspace::{RequiredInputs, Shared, SourceCheck};

pub type Roots = BTreeMap<PathBuf, Root>;

pub struct Root {
    /// The root as the client spells it.
    pub spelling: PathBuf,
    /// Whether it is served only as another worktree of what the client has open.
    pub in_other_worktree: bool,
    /// None until it is first loaded.
    pub shared: Option<SharedFiles>,
    pub link_target: Option<PathBuf>,
    pub workspaces: BTreeMap<PathBuf, WorkspaceSlot>,
    /// What the loads have read of each other's workspaces. It is replaced when that changes.
    pub relatives: Arc<Relatives>,
    /// Why that is out of date, if it has yet to be replaced.
    pub relatives_changed_by: Option<Cause>,
    /// Whether it is out of date in which workspaces are continued, too.
    pub have_parents_changed: bool,
    /// The workspaces that depend on a file in this root, such as a transcript.
    pub with_sources_in_root: BTreeSet<PathBuf>,
    pub pauses: PauseTracker,
    /// Whether the next load of the shared files is to list the workspaces, so that all are read.
    pub wants_scan: bool,
    pub was_scanned: bool,
}

pub struct SharedFiles {
    pub on_disk: Arc<Shared>,
    /// With the unsaved edits.
    pub shown: Arc<Shared>,
    /// What the closed workspaces are checked against. While the user types, it lags behind
    /// `shown`.
    pub settled: Arc<Shared>,
}

#[derive(Default)]
pub struct WorkspaceSlot {
    /// None until it is first loaded.
    pub dependencies: Option<Dependencies>,
    /// The fingerprints that its files had before they last changed.
    pub earlier_files: Vec<u64>,
    /// Only while one of its files is open or asked about. A closed workspace keeps none.
    pub files: Option<WorkspaceFiles>,
    pub required_by_edits: Option<RequiredInputs>,
    /// The last look at the project files that its seal names, while none of them has changed.
    pub sources: Option<Arc<SourceCheck>>,
    /// The first job whose look at them is newer than their last change.
    pub first_job_after_source_change: JobNumber,
    /// Whether to hash them again after the next load, in case a change has sent no event.
    pub doubts_sources: bool,
    /// Whether the watcher has seen its Markdown change. Comparing two loads does not always tell:
    /// a child may have read it in between, just as `git stash` had taken a file away.
    pub was_touched: bool,
}

impl WorkspaceSlot {
    pub fn forget_sources(&mut self, next_job: JobNumber) {
        self.sources = None;
        self.first_job_after_source_change = next_job;
        self.doubts_sources = false;
    }
}

impl Root {
    /// `is_new` says that the root was made while the server ran. Then even the pauses found by its
    /// first load are announced as new.
    pub fn new(address: &Address, is_new: bool) -> Self {
        Self {
            spelling: address.spelt_root.clone(),
            in_other_worktree: false,
            shared: None,
            link_target: None,
            workspaces: BTreeMap::new(),
            relatives: Arc::new(Relatives::new(&address.root)),
            relatives_changed_by: None,
            have_parents_changed: false,
            with_sources_in_root: BTreeSet::new(),
            pauses: PauseTracker::new(is_new),
            wants_scan: false,
            was_scanned: false,
        }
    }

    pub fn project(&self, shared: &Arc<Shared>, gate: bool) -> Project {
        Project::new(shared.clone(), self.relatives.clone(), gate)
    }

    pub fn active(&self) -> Option<&str> {
        self.shared.as_ref()?.on_disk.active()
    }

    pub fn dependencies(&self, folder: &Path) -> Option<&Dependencies> {
        self.workspaces.get(folder)?.dependencies.as_ref()
    }

    /// The scopes of the root at `path`.
    pub fn scopes(&self, path: &Path) -> BTreeSet<CheckScope> {
        let mut scopes = BTreeSet::new();
        for folder in self.workspaces.keys() {
            scopes.insert(CheckScope::Workspace(folder.clone()));
        }
        scopes.insert(CheckScope::Shared(path.into()));
        scopes
    }
}
