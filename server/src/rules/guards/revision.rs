//! What the guards are given.

use std::sync::Arc;

use crate::rules::history::first_changed_line;
use crate::workspace::{Document, Location, Shared, Workspace};

/// The means by which an agent makes a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Edit,
    Command,
}

/// The text of a file from before an earlier call lost or hid a guarded value in it.
pub struct EarlierText {
    pub document: Arc<Document>,
    /// Whether the user has said nothing to that agent since. What was removed on their word may
    /// be set anew.
    pub is_of_this_turn: bool,
}

/// A workspace before and after one call of an agent.
#[derive(Clone, Copy)]
pub struct Revision<'a> {
    pub before: &'a Workspace,
    pub after: &'a Workspace,
    /// The shared files, after the call.
    pub shared: &'a Shared,
    pub tool: Tool,
    /// Whether an edit changes the journal's lines, be they of a kind that we can read or not.
    pub edits_journal: bool,
    /// The texts under the workspace's `history/`, after the call.
    pub history: &'a [String],
    /// For each file, the newest comes first.
    pub earlier: &'a [EarlierText],
}

impl<'a> Revision<'a> {
    /// Whether the file called `name` has changed into something that can be judged.
    pub(super) fn has_changed(&self, name: &str) -> bool {
        match self.after.files.get(name) {
            Some(file) if file.read_error.is_some() => false,
            _ => self.after.document(name) != self.before.document(name),
        }
    }

    pub(super) fn earlier_texts(
        &self,
        name: &'static str,
    ) -> impl Iterator<Item = &'a EarlierText> + use<'a> {
        let texts = self.earlier.iter();
        texts.filter(move |text| text.document.name() == name)
    }

    /// Where to report that something is gone from the file whose earlier text is `before`.
    pub(super) fn place_of_removal(&self, before: &Arc<Document>) -> Location {
        match self.after.document(before.name()) {
            Some(after) => first_changed_line(before, after),
            None => before.first_line(),
        }
    }
}
