//! What the guards judge.

use std::sync::Arc;

use crate::markdown::conflict_markers;
use crate::rules::history::first_changed_line;
use crate::workspace::{Document, Location, Workspace};

/// The means by which an agent makes a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Edit,
    Command,
}

/// A workspace before and after one call of an agent.
pub struct Revision<'a> {
    pub before: &'a Workspace,
    pub after: &'a Workspace,
    pub tool: Tool,
    pub is_afk: bool,
    /// The texts under the workspace's `history/`, after the call.
    pub history: &'a [String],
    /// The texts that `questions.md` had before earlier calls broke a guard. The agent was asked to
    /// undo those changes, so going back breaks none.
    pub originals: &'a [String],
}

impl Revision<'_> {
    /// The earlier text of the file called `name`, if it has changed and the change can be judged.
    pub(super) fn changed_file(&self, name: &str) -> Option<&Arc<Document>> {
        let before = self.before.document(name)?;
        if let Some(file) = self.after.files.get(name)
            && file.document()? == before
        {
            return None;
        }
        // Whoever resolves a merge conflict must throw one side away.
        conflict_markers(before.text()).is_empty().then_some(before)
    }

    /// Where to report that something is gone from the file whose earlier text is `before`.
    pub(super) fn place_of_removal(&self, before: &Arc<Document>) -> Location {
        match self.after.document(before.name()) {
            Some(after) => first_changed_line(before, after),
            None => before.first_line(),
        }
    }
}
