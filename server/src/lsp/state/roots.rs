//! What is kept of a root, and of each of its workspaces.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::disk::Relatives;
use crate::lsp::scope::{Address, CheckScope};
use crate::lsp::summary::Dependencies;
use crate::project::Project;
use crate::rules::Report;
use crate::workspace::{ExternalInputs, RequiredInputs, Shared, SourceCheck, Workspace};

pub type Roots = BTreeMap<PathBuf, Root>;

pub struct Root {
    /// The root as the client spells it.
    pub spelling: PathBuf,
    /// Whether it is served only as another worktree of what the client has open.
    pub in_other_worktree: bool,
    pub shared: SharedFiles,
    pub link_target: Option<PathBuf>,
    pub workspaces: BTreeMap<PathBuf, WorkspaceSlot>,
    /// What the workspaces have read of each other. It is replaced when that changes.
    pub relatives: Arc<Relatives>,
    /// The workspaces that depend on a file in this root, such as a transcript.
    pub with_sources_in_root: BTreeSet<PathBuf>,
    /// The workspaces that were there from the start, and have yet to be read. What they need of the
    /// user then is no news.
    pub original_slugs: BTreeSet<String>,
    /// Whether all its workspaces are to be read, once it is watched. A change before that would
    /// send no event.
    pub awaits_scan: bool,
    pub was_scanned: bool,
    /// Whether the last scan found no such folder.
    pub is_absent: bool,
    /// The workspaces of the first scan that have no summary yet.
    pub never_read: BTreeSet<PathBuf>,
}

pub struct SharedFiles {
    pub on_disk: Arc<Shared>,
    /// With the unsaved edits.
    pub shown: Arc<Shared>,
    /// What the closed workspaces are checked against. While the user types, it lags behind
    /// `shown`.
    pub settled: Arc<Shared>,
    /// The check of those on disk. What fails it blocks every workspace.
    pub report: Arc<Report>,
}

#[derive(Default)]
pub struct WorkspaceSlot {
    /// None until it is first read.
    pub dependencies: Option<Dependencies>,
    /// The fingerprints that its files had before they last changed.
    pub earlier_files: Vec<u64>,
}

/// A workspace that has an open file. No other keeps its files in memory.
pub struct OpenWorkspace {
    pub on_disk: Workspace,
    /// What its rules last needed from outside it, and what they got. While a keystroke leaves the
    /// first the same, nothing is read.
    pub external: Option<(RequiredInputs, Arc<ExternalInputs>)>,
    /// The last look at the project files that it names.
    pub sources: Option<Arc<SourceCheck>>,
}

impl OpenWorkspace {
    pub fn has_relatives(&self) -> bool {
        self.external.as_ref().is_some_and(|(required, _)| {
            required.parent.is_some() || !required.predecessors.is_empty()
        })
    }
}

impl WorkspaceSlot {
    /// Of a workspace that has yet to be read, anything may be true.
    pub fn may_have(&self, holds: impl Fn(&Dependencies) -> bool) -> bool {
        self.dependencies.as_ref().is_none_or(holds)
    }
}

impl Root {
    /// `is_new` says that the root was made while the server ran. Then even the pauses that its
    /// first reading finds are announced.
    pub fn new(address: &Address, shared: Arc<Shared>, is_new: bool) -> Self {
        let mut original_slugs = BTreeSet::new();
        if !is_new {
            original_slugs.clone_from(&shared.slugs);
        }
        Self {
            spelling: address.spelt_root.clone(),
            in_other_worktree: false,
            shared: SharedFiles {
                on_disk: shared.clone(),
                shown: shared.clone(),
                settled: shared,
                report: Arc::default(),
            },
            link_target: None,
            workspaces: BTreeMap::new(),
            relatives: Arc::new(Relatives::new(&address.root)),
            with_sources_in_root: BTreeSet::new(),
            original_slugs,
            awaits_scan: true,
            was_scanned: false,
            is_absent: false,
            never_read: BTreeSet::new(),
        }
    }

    pub fn project(&self, shared: &Arc<Shared>, gate: bool) -> Project {
        let mut project = Project::new(shared.clone(), self.relatives.clone(), gate);
        project.shared_report = Some(self.shared.report.clone());
        project
    }

    pub fn active(&self) -> Option<&str> {
        self.shared.on_disk.active()
    }

    pub fn dependencies(&self, folder: &Path) -> Option<&Dependencies> {
        self.workspaces.get(folder)?.dependencies.as_ref()
    }

    pub fn was_unreadable(&self, folder: &Path) -> bool {
        self.dependencies(folder).is_some_and(|it| it.is_unreadable)
    }

    /// Whether a scan has listed `folder`, and its reading is still to come.
    pub fn is_yet_to_be_read(&self, folder: &Path) -> bool {
        self.workspaces
            .get(folder)
            .is_some_and(|it| it.dependencies.is_none())
    }

    pub fn is_in_first_reading(&self) -> bool {
        !self.was_scanned || !self.never_read.is_empty()
    }

    /// The scopes of the root at `path`.
    pub fn scopes(&self, path: &Path) -> Vec<CheckScope> {
        let mut scopes = vec![CheckScope::Shared(path.into())];
        for folder in self.workspaces.keys() {
            scopes.push(CheckScope::Workspace(folder.clone()));
        }
        scopes
    }
}
