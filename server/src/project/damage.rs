//! What keeps `state.md` or `questions.md` from being read whole.
//!
//! Such damage looks like drift, or like nothing at all: the question under a stray fence is "not in
//! questions.md". So the inbox and the status ask here first, and name the real cause.

use crate::model::artifact::{QUESTIONS, STATE};
use crate::text::{excerpt, line_number};
use crate::workspace::{Document, Workspace};

/// The first such damage, in words.
pub(super) fn find(workspace: &Workspace) -> Option<String> {
    if let Some(folder) = &workspace.unreadable
        && let Some(error) = &folder.read_error
    {
        return Some(format!("its folder {error}"));
    }
    for name in [STATE, QUESTIONS] {
        let Some(file) = workspace.files.get(name) else {
            continue;
        };
        if let Some(error) = &file.read_error {
            return Some(format!("{name} {error}"));
        }
        let document = file.document()?;
        if name == STATE && document.text().is_empty() {
            return Some(format!("{name} is empty"));
        }
        if !document.conflict_markers().is_empty() {
            return Some(format!("{name} has a merge conflict that is not resolved"));
        }
    }
    hidden_pause(workspace).or_else(|| hidden_question(workspace))
}

fn hidden_pause(workspace: &Workspace) -> Option<String> {
    let state = workspace.state()?;
    describe(state.document, "the pause on")
}

/// A fence that hides only closed questions keeps nobody waiting, so it is left to `check`.
fn hidden_question(workspace: &Workspace) -> Option<String> {
    describe(workspace.document(QUESTIONS)?, "the open question")
}

fn describe(document: &Document, what: &str) -> Option<String> {
    let mut hidden = document.hidden_texts().iter();
    let (fence, id) = hidden.find_map(|it| Some((it.fence, it.waiting_id?)))?;
    Some(format!(
        "a stray fence on line {} of {} hides {what} {}",
        line_number(document.text(), fence.opener.text),
        document.name(),
        excerpt(id)
    ))
}
