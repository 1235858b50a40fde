//! What the plan and the trace both say of the files that they come from.

use serde::{Serialize, Serializer};

use crate::workspace::{Location, Workspace};

/// An id, with the place that defines it. In JSON it is the id alone.
#[derive(Clone, Debug)]
pub struct Reference {
    pub id: String,
    pub at: Location,
}

impl Reference {
    /// For the id that is written at this place.
    pub(super) fn new(at: Location) -> Self {
        Self {
            id: at.text().into(),
            at,
        }
    }
}

impl Serialize for Reference {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.id)
    }
}

/// A sentence on each of the files with these `names` that exists and cannot be read.
pub(super) fn unreadable(workspace: &Workspace, names: &[&str]) -> Vec<String> {
    let mut problems = Vec::new();
    for (name, error) in workspace.read_errors(names) {
        problems.push(format!("{name} {error}, so what it says is missing here"));
    }
    problems
}
