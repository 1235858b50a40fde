//! Reading what one workspace has for the inbox, from as few of its files as will do.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use jiff::Timestamp;

use crate::disk::{self, Relatives};
use crate::project::Project;
use crate::views::{AgentState, Attention, GateOutlook, InboxItem, Running};
use crate::workspace::{Workspace, layout};

/// One workspace's part of the inbox. It outlives the files that it was read from.
#[derive(Clone, Debug, PartialEq)]
pub struct WorkspaceInbox {
    pub folder: PathBuf,
    pub items: Vec<InboxItem>,
    /// Set if the work is under way, and nothing holds it up.
    pub running: Option<Running>,
    /// When the items will change even if nothing is written, as when the agent falls silent.
    pub changes_at: Option<Timestamp>,
}

/// Reads the workspaces of one root, from any thread. It keeps the time, `ACTIVE`, `AFK` and what
/// the workspaces say of each other: make a new one after any change.
pub struct InboxReader {
    /// It has only the files directly in the root.
    pub project: Project,
    /// With the capability specs too. Only a next step that depends on the gate needs those.
    whole_project: OnceLock<Project>,
}

impl InboxReader {
    pub fn new(root: &Path) -> Self {
        let shared = Arc::new(disk::load_root_files(root));
        Self {
            project: Project::new(shared, Arc::new(Relatives::new(root)), false),
            whole_project: OnceLock::new(),
        }
    }

    /// `workspace` must have the files that `disk::load_for_inbox` reads.
    pub fn read(&self, workspace: &Workspace) -> WorkspaceInbox {
        let situation = self.project.situation(workspace);
        let attention = Attention::list(&situation);
        let outlook = LazyCell::new(|| self.check(&workspace.folder));
        WorkspaceInbox {
            folder: workspace.folder.clone(),
            items: InboxItem::list(&situation, &attention, &|| *outlook),
            running: Running::new(&situation, &attention),
            changes_at: situation.changes_at(),
        }
    }

    /// The state of each item that holds the agent up, and the id of its question unless that has
    /// lost an answer. A shell prompt asks for this, so it must be quick.
    pub fn states(&self, workspace: &Workspace) -> Vec<(AgentState, Option<String>)> {
        let mut states = Vec::new();
        for attention in self.project.attention(workspace) {
            if attention.state().is_held_up() {
                let id = attention.question.map(|question| question.id.to_owned());
                states.push((attention.state(), id));
            }
        }
        if !states.is_empty() {
            let earlier_answers = workspace.earlier_answers();
            for (_, id) in &mut states {
                id.take_if(|id| earlier_answers.contains_key(id.as_str()));
            }
        }
        states
    }

    fn check(&self, folder: &Path) -> GateOutlook {
        let open = || Project::open_for_status(&self.project.shared.root);
        match self.whole_project.get_or_init(open).check(folder, false) {
            Some(checked) => GateOutlook::new(&checked.workspace, &checked.report),
            None => GateOutlook::default(),
        }
    }
}

/// The items of the workspace in `folder`, even if it is only a copy.
pub fn items_of(folder: &Path) -> Vec<InboxItem> {
    let reader = InboxReader::new(layout::root_of(folder).unwrap_or(folder));
    reader.read(&disk::load_for_inbox(folder)).items
}

/// The item about the question `id` of the workspace in `folder`, if it has one.
pub fn item_about(folder: &Path, id: &str) -> Option<InboxItem> {
    let mut items = items_of(folder).into_iter();
    items.find(|item| item.question.as_ref().is_some_and(|it| it.id == id))
}
