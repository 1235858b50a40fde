//! What an editor asks about a workspace, answered in byte offsets.

pub mod actions;
pub mod completion;
pub mod entries;
pub mod hover;
pub mod lenses;
pub mod navigation;
pub mod outline;
pub mod ranges;
pub mod saving;
pub mod syntax;
pub mod target;

use std::sync::Arc;

use crate::workspace::{Document, ExternalInputs, Kind, Parsed, Shared, Workspace, layout};

/// A document among the files around it.
#[derive(Clone, Copy, Debug)]
pub struct Scope<'a> {
    pub shared: &'a Shared,
    /// None for a file that lies in no workspace.
    pub workspace: Option<&'a Workspace>,
    pub document: &'a Arc<Document>,
    pub external: Option<&'a ExternalInputs>,
    /// The workspaces of `work/`. They are fetched only for a target that spans workspaces.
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
        let of_shared_spec = || {
            self.shared
                .specs()
                .find(|(_, spec)| spec.document.path() == self.document.path())
        };
        self.workspace
            .map(|workspace| &*workspace.slug)
            .or_else(|| Some(of_shared_spec()?.0))
    }

    /// The workspace, unless it is history or the document cannot be read as a part of it.
    fn live_workspace(self) -> Option<&'a Workspace> {
        let holds_document = |workspace: &Workspace| {
            workspace
                .documents()
                .any(|own| Arc::ptr_eq(own, self.document))
        };
        self.workspace.filter(|workspace| {
            !layout::is_archived(&workspace.folder) && holds_document(workspace)
        })
    }
}
