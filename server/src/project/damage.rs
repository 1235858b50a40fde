//! What keeps `state.md` or `questions.md` from being read whole.
//!
//! Such damage looks like drift, or like nothing at all: the question under a stray fence is "not in
//! questions.md". So the inbox and the status ask here first, and name the real cause.

use crate::markdown::{StrayFence, conflict_markers, stray_fences};
use crate::model::State;
use crate::model::artifact::{QUESTIONS, STATE};
use crate::model::questions::Questions;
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
        let text = file.document()?.text();
        if name == STATE && text.is_empty() {
            return Some(format!("{name} is empty"));
        }
        if !conflict_markers(text).is_empty() {
            return Some(format!("{name} has a merge conflict that is not resolved"));
        }
    }
    hidden_pause(workspace).or_else(|| hidden_question(workspace))
}

fn hidden_pause(workspace: &Workspace) -> Option<String> {
    let state = workspace.state()?;
    for fence in stray_fences(state.document.text()) {
        for pause in State::parse(fence.hidden).pauses {
            if !state.is_paused_on(pause.id) {
                return Some(describe(state.document, &fence, "the pause on", pause.id));
            }
        }
    }
    None
}

/// A fence that hides only closed questions keeps nobody waiting, so it is left to `check`.
fn hidden_question(workspace: &Workspace) -> Option<String> {
    let document = workspace.document(QUESTIONS)?;
    for fence in stray_fences(document.text()) {
        let hidden = Questions::parse(fence.hidden);
        if let Some(question) = hidden.question_list(None).open().next() {
            return Some(describe(document, &fence, "the open question", question.id));
        }
    }
    None
}

fn describe(document: &Document, fence: &StrayFence, what: &str, id: &str) -> String {
    format!(
        "a stray fence on line {} of {} hides {what} {}",
        line_number(document.text(), fence.opener.text),
        document.name(),
        excerpt(id)
    )
}
