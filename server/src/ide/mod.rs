//! What an editor asks about a workspace, answered in byte offsets.

pub mod actions;
pub mod completion;
pub mod entries;
pub mod hints;
pub mod hover;
pub mod lenses;
mod merge;
pub mod navigation;
pub mod outline;
pub mod ranges;
pub mod syntax;
pub mod target;
pub mod unsaved;

use std::sync::Arc;

use crate::workspace::{Document, ExternalInputs, Kind, Parsed, Shared, Workspace, layout};

/// What an editor request may look at: a document, with the files around it.
#[derive(Clone, Copy, Debug)]
pub struct Scope<'a> {
    pub shared: &'a Shared,
    /// None for a file that lies in no workspace.
    pub workspace: Option<&'a Workspace>,
    pub document: &'a Arc<Document>,
    pub external: Option<&'a ExternalInputs>,
    /// The workspaces of `work/`. They are loaded only for a target that spans workspaces.
    pub neighbours: &'a [Workspace],
}

impl<'a> Scope<'a> {
    /// The document's model, if it is of this kind.
    fn model<T: Kind<'a>>(self) -> Option<Parsed<'a, T>> {
        Parsed::new(self.document)
    }

    fn is_root_file(self, name: &str) -> bool {
        self.document.path() == self.shared.root.join(name)
    }

    /// The capability of the document's Requirement blocks, unless a delta heading names another.
    fn capability(self) -> Option<&'a str> {
        if let Some(workspace) = self.workspace {
            return Some(&workspace.slug);
        }
        self.shared
            .specs()
            .find(|(_, spec)| spec.document.path() == self.document.path())
            .map(|(capability, _)| capability)
    }

    /// The workspace, if actions may change it: it is not archived, and was checked with this very
    /// version of the document.
    fn live_workspace(self) -> Option<&'a Workspace> {
        let workspace = self.workspace?;
        let holds_document = workspace
            .documents()
            .any(|document| Arc::ptr_eq(document, self.document));
        if layout::is_archived(&workspace.folder) || !holds_document {
            return None;
        }
        Some(workspace)
    }
}
