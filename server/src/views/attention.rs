//! Whether an agent needs a person, and why. The inbox, the status and the hook all ask here.
//!
//! Only `state.md`, `questions.md`, the journal and `AFK` are looked at.

use std::collections::HashMap;

use serde::Serialize;

use crate::model::Phase;
use crate::model::artifact::{QUESTIONS, STATE};
use crate::model::questions::{Gate, Question};
use crate::rules;
use crate::text::{excerpt, line_number};
use crate::workspace::{Document, Shared, Workspace};

/// The most pressing one comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum AgentState {
    /// A pause names an open question.
    Waiting,
    /// The two files cannot be read or contradict each other, so the agent cannot go on soundly.
    Stuck,
    /// The agent will not go on by itself, though no question holds it up.
    Stopped,
    /// A question is open, and the agent works on.
    Open,
}

impl AgentState {
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Stuck => "stuck",
            Self::Stopped => "stopped",
            Self::Open => "open",
        }
    }

    /// Whether the agent is not getting on. Only then is a person called, or counted in a prompt.
    pub const fn is_held_up(self) -> bool {
        match self {
            Self::Waiting | Self::Stuck | Self::Stopped => true,
            Self::Open => false,
        }
    }
}

/// One thing that needs a person.
#[derive(Debug)]
pub struct Attention<'a> {
    pub state: AgentState,
    pub reason: String,
    pub question: Option<&'a Question<'a>>,
}

impl<'a> Attention<'a> {
    /// All that needs a person in `workspace`, the most pressing first.
    ///
    /// `is_continued` says whether another workspace names this one as its parent. That takes a
    /// look at all of them, so it is asked only if the answer matters.
    pub fn list(
        shared: &Shared,
        workspace: &'a Workspace,
        is_continued: impl FnOnce() -> bool,
    ) -> Vec<Self> {
        let mut items = Vec::new();
        if let Some(reason) = why_stuck(shared, workspace) {
            items.push(Self::about_workspace(AgentState::Stuck, reason));
        }
        // What lies behind a link can be read, but neither the engine nor a resolve would follow it.
        if workspace.unreadable.is_some() {
            return items;
        }
        let mut open_again = HashMap::new();
        for lost in workspace.lost_answers() {
            if lost.question.is_open() {
                open_again.insert(lost.question.id, lost);
            } else {
                // An open question has an item anyway, and a closed one would pass in silence.
                items.push(Self {
                    state: AgentState::Stuck,
                    reason: lost.describe(),
                    question: Some(lost.question),
                });
            }
        }
        if let Some(reason) = why_stopped(shared, workspace) {
            items.push(Self::about_workspace(AgentState::Stopped, reason.into()));
        }
        for question in workspace.question_list().open() {
            let mut item = Self::about_question(workspace, question);
            // The agent did pause for it. A stale copy has only brought the question back.
            if let Some(lost) = open_again.get(question.id) {
                item.reason = lost.describe();
            }
            items.push(item);
        }
        items.sort_by_key(|item| item.state);

        let is_waiting = |item: &Self| item.state == AgentState::Waiting;
        if !items.iter().all(is_waiting)
            && (workspace.phase() == Some(Phase::Done) || is_continued())
        {
            items.retain(is_waiting);
        }
        items
    }

    /// Whether the workspace as a whole is stuck.
    pub(super) fn is_damage(&self) -> bool {
        self.state == AgentState::Stuck && self.question.is_none()
    }

    const fn about_workspace(state: AgentState, reason: String) -> Self {
        Self {
            state,
            reason,
            question: None,
        }
    }

    fn about_question(workspace: &Workspace, question: &'a Question<'a>) -> Self {
        let id = excerpt(question.id);
        let (state, reason) = match workspace.state() {
            Some(cursor) if cursor.is_paused_on(question.id) => {
                (AgentState::Waiting, format!("the agent waits on {id}"))
            }
            Some(cursor) if rules::is_unpaused(cursor.model, question) => {
                let gate = question.gate().map_or("open", Gate::as_str);
                let reason = format!("{id} is {gate}, but the agent has not paused for it");
                (AgentState::Stuck, reason)
            }
            _ => (AgentState::Open, format!("{id} is open")),
        };
        Self {
            state,
            reason,
            question: Some(question),
        }
    }
}

/// The first way in which the two files cannot be read, or have drifted apart.
fn why_stuck(shared: &Shared, workspace: &Workspace) -> Option<String> {
    if let Some(reason) = find_damage(workspace) {
        return Some(reason);
    }
    let Some(state) = workspace.state() else {
        let has_questions = workspace.files.contains_key(QUESTIONS);
        return has_questions.then(|| format!("{STATE} is absent"));
    };
    if state.fields.is_empty() {
        return Some(format!("{STATE} has no cursor"));
    }
    if let Some(finding) = rules::check_drift(shared, workspace).into_iter().next() {
        return Some(finding.problem);
    }
    for pause in state.distinct_pauses() {
        if workspace.question_list().get(pause.id)?.status().is_none() {
            let id = excerpt(pause.id);
            return Some(format!(
                "the workspace waits on {id}, which has no valid status"
            ));
        }
    }
    None
}

/// Why the agent will not go on by itself, though no question holds it up.
pub(super) fn why_stopped(shared: &Shared, workspace: &Workspace) -> Option<&'static str> {
    let state = workspace.state()?;
    if state.status_is("blocked") {
        return Some("the status is blocked");
    }
    let is_budget_spent = state.phase() == Some(Phase::Build)
        && state.afk_slices_remaining() == Some(0)
        && shared.counts_afk_slices();
    is_budget_spent.then_some("the AFK budget is spent")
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
