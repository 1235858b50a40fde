//! Why a workspace is stuck: its files cannot be read whole, or contradict each other.

use super::situation::Situation;
use crate::model::artifact::{QUESTIONS, STATE, TASKS};
use crate::rules;
use crate::text::{excerpt, line_number};
use crate::workspace::{Document, Workspace};

/// The first cause, in words.
pub(super) fn why_stuck(situation: &Situation) -> Option<String> {
    let workspace = situation.workspace;
    if let Some(reason) = find_damage(workspace) {
        return Some(reason);
    }
    let Some(state) = workspace.state() else {
        // `/rite-spec` may write the cursor last, so a folder with only a spec is not stuck yet.
        let has_begun = [QUESTIONS, TASKS].map(|name| workspace.files.contains_key(name));
        return has_begun
            .contains(&true)
            .then(|| format!("{STATE} is absent"));
    };
    if state.fields.is_empty() {
        return Some(format!("{STATE} has no cursor"));
    }
    let mut drift = rules::check_drift(situation.shared, workspace).into_iter();
    if let Some(finding) = drift.next() {
        return Some(match situation.next_action().remark {
            Some(remark) if state.pauses.is_empty() => {
                format!("{}; the agent says: {remark}", finding.problem)
            }
            _ => finding.problem,
        });
    }
    for pause in state.distinct_pauses() {
        if workspace.question_list().get(pause.id)?.status().is_none() {
            let id = excerpt(pause.id);
            return Some(format!(
                "the workspace waits on {id}, which has no valid status"
            ));
        }
    }
    find_obstacle(situation)
}

/// What keeps the agent from going on, or keeps us from telling whether it does, though the two
/// files agree.
pub(super) fn find_obstacle(situation: &Situation) -> Option<String> {
    let workspace = situation.workspace;
    if let Some(questions) = workspace.questions()
        && let Some(place) = workspace.question_list().damaged_blocking_question()
    {
        let line = questions.at(place).line_number();
        return Some(format!(
            "line {line} of {QUESTIONS} has a damaged question, which may be blocking"
        ));
    }
    if let Some(finding) = rules::check_counter_under_afk(situation.shared, workspace) {
        return Some(finding.problem);
    }
    for name in workspace.files_that_tell_a_stop() {
        if let Some(file) = workspace.files.get(*name)
            && let Some(error) = &file.read_error
        {
            return Some(format!("{name} {error}"));
        }
    }
    None
}

/// The first thing that keeps `state.md` or `questions.md` from being read whole, in words.
///
/// Such damage looks like drift, or like nothing at all: the question under a stray fence is "not in
/// questions.md". So this is asked first, to name the real cause.
pub(super) fn find_damage(workspace: &Workspace) -> Option<String> {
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
    describe_hidden(state.document, "the pause on")
}

/// A fence that hides only closed questions keeps nobody waiting, so it is left to `check`.
fn hidden_question(workspace: &Workspace) -> Option<String> {
    describe_hidden(workspace.document(QUESTIONS)?, "the open question")
}

fn describe_hidden(document: &Document, what: &str) -> Option<String> {
    let mut hidden = document.hidden_texts().iter();
    let (fence, id) = hidden.find_map(|it| Some((it.fence, it.waiting_id?)))?;
    Some(format!(
        "a stray fence on line {} of {} hides {what} {}",
        line_number(document.text(), fence.opener.text),
        document.name(),
        excerpt(id)
    ))
}
