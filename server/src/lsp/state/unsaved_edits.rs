//! What a status says of the buffers that have unsaved edits.

use std::borrow::Cow;
use std::collections::BTreeMap;

use lsp_types::Location;

use crate::lsp::snapshot::Snapshot;
use crate::lsp::to_proto;
use crate::model::artifact::QUESTIONS;
use crate::views::status::WorkspaceStatus;

/// What the editor adds to the status of a workspace, which is otherwise about the disk alone.
#[derive(Debug, Default, PartialEq)]
pub struct UnsavedEdits {
    pub files: Vec<String>,
    /// Where each open question stands in the buffer of `questions.md`, and what is typed into it.
    questions: BTreeMap<String, (Location, Option<String>)>,
}

impl UnsavedEdits {
    /// `files` are the names of those in `snapshot` that have unsaved edits.
    pub fn new(snapshot: &Snapshot, files: Vec<String>) -> Self {
        let mut questions = BTreeMap::new();
        if let Some(workspace) = &snapshot.workspace
            && let Some(file) = workspace.questions()
            && files.iter().any(|name| name == QUESTIONS)
        {
            for question in workspace.question_list().open() {
                let anchor = file.at(question.anchor());
                if let Some(location) = to_proto::location(&snapshot.converter, &anchor) {
                    questions.insert(question.id.into(), (location, question.typed_answer()));
                }
            }
        }
        Self { files, questions }
    }

    pub fn apply<'a>(
        &self,
        status: &'a WorkspaceStatus<Location>,
    ) -> Cow<'a, WorkspaceStatus<Location>> {
        if self.questions.is_empty() {
            return Cow::Borrowed(status);
        }
        let mut status = status.clone();
        for question in &mut status.open_questions {
            if let Some((location, typed)) = self.questions.get(&question.brief.id)
                && let Some(details) = &mut question.for_editors
            {
                details.location = location.clone();
                details.typed_answer.clone_from(typed);
            }
        }
        Cow::Owned(status)
    }
}
