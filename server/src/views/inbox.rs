//! The items of the inbox: what each says, their one order, and their totals.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Serialize;

use super::attention::{AgentState, Attention};
use super::next_step::{Advisor, NextStep};
use super::question::{QuestionView, QuestionViews};
use crate::model::Phase;
use crate::model::questions::Question;
use crate::text::one_line;
use crate::workspace::Workspace;

/// An [`Attention`] with all that is shown of it. It outlives the files that it was read from.
#[derive(Clone, Debug, PartialEq)]
pub struct InboxItem {
    pub state: AgentState,
    /// The workspace, or the root that cannot be read.
    pub folder: PathBuf,
    /// None for a root that cannot be read.
    pub slug: Option<String>,
    pub phase: Option<&'static str>,
    pub reason: String,
    pub question: Option<QuestionView>,
    pub next: Option<NextStep>,
    /// Its place among the items of its workspace.
    position: usize,
}

/// What makes an item the same one from one look to the next.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct ItemKey(String);

impl InboxItem {
    /// The items for the `attention` of `workspace`, which may have only its cursor files. Whether it
    /// `has_plan` is asked only if they are damaged.
    pub fn list(
        workspace: &Workspace,
        attention: &[Attention],
        has_plan: impl FnOnce() -> bool,
    ) -> Vec<Self> {
        if attention.is_empty() {
            return Vec::new();
        }
        // While the files are damaged an answer may be refused, so mending them comes first.
        let mut mending = None;
        if attention.iter().any(Attention::is_damage) {
            let advisor = Advisor::new(workspace, has_plan());
            let advice = advisor.and_then(|advisor| advisor.mend_or_answer(|| false));
            mending = Some(advice.map_or(NextStep::CheckWorkspace, |advice| advice.step));
        }
        let views = QuestionViews::new(workspace);
        let mut items = Vec::new();
        for (position, item) in attention.iter().enumerate() {
            let next = match (&mending, item.question) {
                // An answer mends a pause with a wrong status. Under another question, that step
                // would record the user's words for the wrong one.
                (None | Some(NextStep::Answer(_)), Some(question)) => answering_step(question),
                (Some(mending), _) => mending.clone(),
                (None, None) => NextStep::agent_status(),
            };
            items.push(Self {
                state: item.state,
                folder: workspace.folder.clone(),
                slug: Some(workspace.slug.clone()),
                phase: workspace.phase().map(Phase::name),
                reason: item.reason.clone(),
                question: item.question.map(|question| views.view(question)),
                next: Some(next),
                position,
            });
        }
        items
    }

    /// The item for a `root` that cannot be looked into, and so may hold a waiting agent.
    pub fn unreadable(root: &Path, reason: &str) -> Self {
        Self {
            state: AgentState::Stuck,
            folder: root.into(),
            slug: None,
            phase: None,
            reason: reason.into(),
            question: None,
            next: None,
            position: 0,
        }
    }

    pub fn key(&self) -> ItemKey {
        let folder = self.folder.display();
        let id = self.question.as_ref().map_or("", |question| &question.id);
        ItemKey(match self.lost_answer() {
            // A stale copy brings back first the question and then its pause. That is one loss.
            Some(answer) => format!("lost {id} {folder} {answer}"),
            None => format!("{} {id} {folder}", self.state.as_str()),
        })
    }

    /// Items sort by this: the most pressing state first, in each the oldest first, and then those of
    /// one's own worktree. It is a string so that a client can sort a new item into its list.
    pub fn order(&self, in_other_worktree: bool) -> String {
        format!(
            "{}{}{} {:06}",
            urgency(Some(self.state), self.raised_time()),
            u8::from(in_other_worktree),
            self.folder.display(),
            self.position
        )
    }

    pub fn raised_time(&self) -> Option<Timestamp> {
        self.question.as_ref()?.raised_time()
    }

    pub fn lost_answer(&self) -> Option<&str> {
        self.question.as_ref()?.earlier_answer.as_deref()
    }

    /// Whether the workspace as a whole is stuck, so that its files may hide other items.
    pub fn is_damage(&self) -> bool {
        self.state == AgentState::Stuck && self.question.is_none()
    }

    /// As in `seed-swap waits for you`, for a workspace that is called `name`.
    pub fn headline(&self, name: &str) -> String {
        if self.lost_answer().is_some() {
            return format!("{name} has lost your answer");
        }
        match self.state {
            AgentState::Waiting => format!("{name} waits for you"),
            AgentState::Stuck | AgentState::Stopped => format!("{name} is {}", self.state.as_str()),
            AgentState::Open => format!("{name} has a question"),
        }
    }

    /// What follows the headline.
    pub fn detail(&self) -> String {
        let Some(question) = &self.question else {
            return self.reason.clone();
        };
        let wording = question.question.as_ref().unwrap_or(&question.id);
        match self.lost_answer() {
            Some(answer) => format!("\"{}\" ({wording})", one_line(answer)),
            None if self.state == AgentState::Stuck => self.reason.clone(),
            None => wording.clone(),
        }
    }
}

fn answering_step(question: &Question) -> NextStep {
    if question.id.is_empty() || !question.repeats.is_empty() || question.merged_at().is_some() {
        NextStep::CheckWorkspace
    } else if question.is_open() {
        NextStep::Answer(question.id.into())
    } else {
        // A closed question needs a person only if it has lost their answer.
        NextStep::RecordAgain(question.id.into())
    }
}

/// Digits that sort by `state` and then by time. What has neither comes last.
pub(super) fn urgency(state: Option<AgentState>, since: Option<Timestamp>) -> String {
    let rank = state.map_or(9, |state| state as u8);
    let since = since.unwrap_or(Timestamp::MAX);
    let milliseconds = since.as_millisecond() - Timestamp::MIN.as_millisecond();
    format!("{rank}{milliseconds:015}")
}

/// How many items there are of each state, the most pressing first.
#[derive(Debug, Serialize)]
pub struct Counts(Vec<StateCount>);

#[derive(Debug, Serialize)]
struct StateCount {
    state: AgentState,
    count: usize,
}

impl Counts {
    pub fn new(states: impl IntoIterator<Item = AgentState>) -> Self {
        let mut by_state = BTreeMap::new();
        for state in states {
            *by_state.entry(state).or_insert(0) += 1;
        }
        let counts = by_state.into_iter();
        Self(Vec::from_iter(
            counts.map(|(state, count)| StateCount { state, count }),
        ))
    }

    pub fn total(&self) -> usize {
        self.0.iter().map(|it| it.count).sum()
    }

    /// As in `2 waiting, 1 stopped, 3 open`.
    pub fn summary(&self) -> String {
        in_words(self.0.iter())
    }

    /// The same for the agents that are held up.
    pub fn short(&self) -> String {
        in_words(self.0.iter().filter(|it| it.state.is_held_up()))
    }
}

fn in_words<'a>(counts: impl Iterator<Item = &'a StateCount>) -> String {
    let parts = counts.map(|it| format!("{} {}", it.count, it.state.as_str()));
    Vec::from_iter(parts).join(", ")
}

/// As few of the last parts of `project` as tell it from the other `projects`. Worktrees have the
/// same slugs, and often folders of the same name too.
pub fn project_name(project: &Path, projects: &[&Path]) -> String {
    let parts = Vec::from_iter(project.iter());
    for first in (1..parts.len()).rev() {
        let ending = PathBuf::from_iter(&parts[first..]);
        let is_shared = |other: &&Path| *other != project && other.ends_with(&ending);
        if !projects.iter().any(is_shared) {
            let names = parts[first..].iter().map(|part| part.to_string_lossy());
            return Vec::from_iter(names).join("/");
        }
    }
    project.display().to_string()
}
