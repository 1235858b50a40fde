//! Reading what the plan and the trace of a workspace are made from.

use std::path::Path;

use super::check::Project;
use crate::disk;
use crate::model::artifact::is_slug;
use crate::views::plan::{Plan, Trace};
use crate::workspace::layout::{self, ARCHIVE};
use crate::workspace::{RequiredInputs, Shared, Workspace};

/// A workspace as it is on disk, with the root that holds it.
pub struct PlanReader {
    project: Project,
    pub workspace: Workspace,
}

impl PlanReader {
    /// None if there is no workspace in `folder`.
    pub fn open(folder: &Path) -> Option<Self> {
        let project = Project::open(layout::root_of(folder)?, false);
        let workspace = disk::load_workspace(folder);
        let exists = workspace.exists(project.shared.active());
        exists.then_some(Self { project, workspace })
    }

    pub fn plan(&self) -> Plan {
        let neighbours = read_neighbours(&self.project.shared, &self.workspace);
        Plan::new(&self.workspace, &neighbours)
    }

    /// This checks the workspace, which at the seal means to hash the inputs of its gates.
    pub fn trace(&self) -> Trace {
        let (project, workspace) = (&self.project, &self.workspace);
        let required = RequiredInputs::new(&project.shared, workspace, false);
        let external = project.read_external(workspace, &required, None);
        Trace::new(workspace, &project.check_workspace(workspace, &external))
    }
}

/// The other workspaces that the plan of `workspace` needs, from `work/` or else from `archive/`.
pub fn read_neighbours(shared: &Shared, workspace: &Workspace) -> Vec<Workspace> {
    let mut neighbours = Vec::new();
    for slug in Plan::neighbours(workspace, shared.active()) {
        if !is_slug(slug) {
            continue;
        }
        let mut neighbour = disk::load_workspace(&shared.workspace_folder(slug));
        if !neighbour.exists(None) {
            neighbour = disk::load_workspace(&shared.root.join(ARCHIVE).join(slug));
        }
        neighbours.push(neighbour);
    }
    neighbours
}
