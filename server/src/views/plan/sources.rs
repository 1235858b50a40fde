//! What the plan and the trace both say of the files that they come from.

use serde::{Serialize, Serializer};

use crate::markdown::conflict_markers;
use crate::model::artifact::STATE;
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

/// A sentence on each of the files with these `names` that cannot be read, or not be trusted.
pub(super) fn problems(workspace: &Workspace, names: &[&str]) -> Vec<String> {
    let mut problems = Vec::new();
    for (name, error) in workspace.read_errors(names) {
        problems.push(format!("{name} {error}, so what it says is missing here"));
    }
    for &name in names {
        let Some(document) = workspace.document(name) else {
            continue;
        };
        if !conflict_markers(document.scan()).is_empty() {
            problems.push(format!(
                "{name} has a merge conflict, so this may mix both sides"
            ));
        }
    }
    if names.contains(&STATE)
        && !workspace.files.contains_key(STATE)
        && workspace.unreadable.is_none()
    {
        problems.push(format!(
            "{STATE} is absent, so built slices may show as not built"
        ));
    }
    problems
}
