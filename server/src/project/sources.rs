//! TEMPORARY

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use crate::model::artifact::{MANIFEST, NOTES};
use crate::workspace::{Document, ExternalInputs, Workspace};

#[derive(Debug)]
pub struct SourceCheck {
    pub paths: BTreeSet<PathBuf>,
    pub external: Arc<ExternalInputs>,
    named_in: [Option<Arc<Document>>; 2],
}

impl SourceCheck {
    pub fn new(workspace: &Workspace, external: Arc<ExternalInputs>) -> Self {
        Self {
            paths: external.sources.clone(),
            external,
            named_in: [MANIFEST, NOTES].map(|name| workspace.saved(name).cloned()),
        }
    }
    pub fn is_for(&self, workspace: &Workspace) -> bool {
        self.named_in == [MANIFEST, NOTES].map(|name| workspace.saved(name).cloned())
    }
}
