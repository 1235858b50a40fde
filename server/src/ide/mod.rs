//! What an editor asks about a workspace, answered in byte offsets.

pub mod actions;
pub mod lenses;
pub mod outline;
pub mod ranges;
pub mod status;
pub mod syntax;

use std::sync::Arc;

use crate::workspace::{Document, Kind, Parsed, Shared, Workspace, layout};

/// A document among the files around it.
#[derive(Clone, Copy, Debug)]
pub struct Scope<'a> {
    pub shared: &'a Shared,
    /// None for a file that lies in no workspace.
    pub workspace: Option<&'a Workspace>,
    pub document: &'a Arc<Document>,
}

impl<'a> Scope<'a> {
    /// The document's model, if it is of this kind.
    fn model<T: Kind<'a>>(self) -> Option<Parsed<'a, T>> {
        Parsed::of(self.document)
    }

    /// The workspace, unless it is history or the document cannot be read as a part of it.
    fn live_workspace(self) -> Option<&'a Workspace> {
        let holds_document = |workspace: &Workspace| workspace.documents().any(|own| Arc::ptr_eq(own, self.document));
        self.workspace.filter(|workspace| !layout::is_archived(&workspace.folder) && holds_document(workspace))
    }
}
