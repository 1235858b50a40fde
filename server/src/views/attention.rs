//! Whether it is a person's turn in a workspace, and why. The inbox, the status and the hook all
//! ask here.

use std::collections::HashMap;

use super::damage::why_stuck;
use super::kind::{AgentState, AttentionKind};
use super::situation::Situation;
use super::stops::{changed_answer, prompt, why_idle, why_stopped};
use crate::model::Phase;
use crate::model::questions::{Gate, Question};
use crate::rules;
use crate::text::excerpt;
use crate::workspace::Workspace;

/// One thing that needs a person.
#[derive(Debug)]
pub struct Attention<'a> {
    pub kind: AttentionKind,
    pub reason: String,
    pub question: Option<&'a Question<'a>>,
}

impl<'a> Attention<'a> {
    /// All that needs a person, the most pressing first: an entry for each question, and one for
    /// the workspace as a whole unless a question says why it is held up.
    pub fn list(situation: &Situation<'a>) -> Vec<Self> {
        let workspace = situation.workspace;
        let mut items = Vec::new();
        // What lies behind a link can be read, but neither the engine nor a resolve would follow it.
        if workspace.unreadable.is_none() {
            items = Self::about_questions(workspace);
        }
        if items.iter().all(|item| item.state() != AgentState::Waiting) {
            items.extend(prompt(situation).map(Self::about_workspace));
        }
        let has = |state| items.iter().any(|item| item.state() == state);
        if situation.is_finished {
            items.retain(|item| item.state() == AgentState::Waiting);
            // A sealed parent has yet to be shipped, and would be shipped on the old answer.
            if items.is_empty() {
                items.extend(changed_answer(situation).map(Self::about_workspace));
            }
        } else if has(AgentState::Waiting) {
            // The person is on their way already, and the item's next step mends any damage first.
        } else if let Some(reason) = why_stuck(situation) {
            items.insert(0, Self::about_workspace((AttentionKind::Drift, reason)));
        } else if !has(AgentState::Stuck) {
            let stop = why_stopped(situation).or_else(|| why_idle(situation));
            items.extend(stop.map(Self::about_workspace));
        }
        items.sort_by_key(|item| item.kind);
        items
    }

    pub const fn state(&self) -> AgentState {
        self.kind.state()
    }

    fn about_workspace((kind, reason): (AttentionKind, String)) -> Self {
        Self {
            kind,
            reason,
            question: None,
        }
    }

    fn about_questions(workspace: &'a Workspace) -> Vec<Self> {
        let mut items = Vec::new();
        let mut open_again = HashMap::new();
        for lost in workspace.lost_answers() {
            if lost.question.is_open() {
                open_again.insert(lost.question.id, lost);
            } else {
                // An open question has an item anyway, and a closed one would pass in silence.
                items.push(Self {
                    kind: AttentionKind::Drift,
                    reason: lost.describe(),
                    question: Some(lost.question),
                });
            }
        }
        for question in workspace.question_list().open() {
            let (kind, mut reason) = why_open(workspace, question);
            // The agent did pause for it. A stale copy has only brought the question back.
            if let Some(lost) = open_again.get(question.id) {
                reason = lost.describe();
            }
            items.push(Self {
                kind,
                reason,
                question: Some(question),
            });
        }
        items
    }
}

/// What the open `question` means for the agent.
fn why_open(workspace: &Workspace, question: &Question) -> (AttentionKind, String) {
    let id = excerpt(question.id);
    let open = || (AttentionKind::OpenQuestion, format!("{id} is open"));
    let Some(state) = workspace.state() else {
        return open();
    };
    if state.is_paused_on(question.id) {
        return (AttentionKind::Pause, format!("the agent waits on {id}"));
    }
    let is_proving = state.phase() >= Some(Phase::Prove) && state.phase() < Some(Phase::Done);
    if is_proving && question.gate() == Some(Gate::Validating) {
        let reason = format!("the work cannot be sealed until you answer {id}");
        return (AttentionKind::SignOff, reason);
    }
    if rules::is_unpaused(state.model, question) {
        let gate = question.gate().map_or("open", Gate::as_str);
        let reason = format!("{id} is {gate}, but the agent has not paused for it");
        return (AttentionKind::Drift, reason);
    }
    if let Some(gate) = question.unknown_gate_that_may_block()
        && state.pauses.is_empty()
    {
        let gate = excerpt(gate);
        let reason = format!("{id} has the unknown gate `{gate}`, and may be meant to block");
        return (AttentionKind::Drift, reason);
    }
    open()
}
