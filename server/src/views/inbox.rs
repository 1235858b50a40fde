//! The items of the inbox: what each says, their one order, and their totals.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Serialize;

use super::attention::Attention;
use super::kind::{AgentState, AttentionKind};
use super::next_step::{Advisor, GateOutlook, NextStep};
use super::question::{QuestionView, QuestionViews};
use super::situation::Situation;
use super::stops::ship_reason;
use crate::model::Phase;
use crate::model::questions::Question;
use crate::text::one_line;
use crate::workspace::{SliceProgress, Turn};

/// An [`Attention`] with all that is shown of it. It outlives the files that it was read from.
#[derive(Clone, Debug, PartialEq)]
pub struct InboxItem {
    pub state: AgentState,
    pub kind: AttentionKind,
    /// Whether it calls a person: by a notice, or by ending a `wait`.
    pub wakes: bool,
    /// The workspace, or the root that cannot be read.
    pub folder: PathBuf,
    /// None for a root that cannot be read.
    pub slug: Option<String>,
    pub phase: Option<&'static str>,
    pub reason: String,
    pub question: Option<QuestionView>,
    pub next: Option<NextStep>,
    /// Why that is the step, unless the reason says so already.
    pub next_reason: Option<String>,
    /// When the question was raised, or else when the workspace last changed.
    pub since: Option<Timestamp>,
    /// Its place among the items of its workspace.
    position: usize,
}

/// What makes an item the same one from one look to the next.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct ItemKey(String);

impl InboxItem {
    /// The items for the `attention` of a workspace.
    pub fn list(
        situation: &Situation,
        attention: &[Attention],
        outlook: &dyn Fn() -> GateOutlook,
    ) -> Vec<Self> {
        let mut items = Vec::new();
        let Some(first) = attention.first() else {
            return items;
        };
        let workspace = situation.workspace;
        let mut advice = None;
        if first.state().is_held_up() {
            advice = Advisor::new(situation, outlook).map(Advisor::advise);
        }
        let views = QuestionViews::new(workspace);
        for (position, attention) in attention.iter().enumerate() {
            let question = attention.question.map(|question| views.view(question));
            let mut item = Self {
                state: attention.state(),
                kind: attention.kind,
                wakes: match attention.kind {
                    AttentionKind::Answered | AttentionKind::OpenQuestion => false,
                    // With a person at hand, every turn ends.
                    AttentionKind::TurnEnded => situation.shared.is_afk(),
                    _ => true,
                },
                folder: workspace.folder.clone(),
                slug: Some(workspace.slug.clone()),
                phase: workspace.phase().map(Phase::name),
                reason: attention.reason.clone(),
                next: Some(NextStep::CheckWorkspace),
                next_reason: None,
                since: match (&question, attention.kind) {
                    (Some(question), _) => question.raised_time(),
                    (None, AttentionKind::Prompt | AttentionKind::TurnEnded) => {
                        situation.turn().and_then(Turn::seen_time)
                    }
                    (None, _) => situation.last_change(),
                },
                question,
                position,
            };
            if item.kind == AttentionKind::Ship {
                item.reason = ship_reason(situation, outlook().proof);
            }
            match (attention.question, &advice) {
                // It is answered in the host, and no command can help.
                _ if attention.kind == AttentionKind::Prompt => item.next = None,
                // While the files are damaged an answer may be refused, so mending them comes first.
                (Some(question), advice) if !advice.as_ref().is_some_and(|it| it.is_mending) => {
                    item.next = Some(answering_step(question));
                }
                (_, Some(advice)) => {
                    item.next = Some(advice.step.clone());
                    if !item.is_damage() {
                        item.next_reason = advice.remarks().filter(|it| *it != item.reason);
                    }
                }
                (_, None) => {}
            }
            items.push(item);
        }
        items
    }

    /// The item for a `root` that cannot be looked into, and so may hold a waiting agent.
    pub fn unreadable(root: &Path, reason: &str) -> Self {
        Self {
            state: AgentState::Stuck,
            kind: AttentionKind::Drift,
            wakes: true,
            folder: root.into(),
            slug: None,
            phase: None,
            reason: reason.into(),
            question: None,
            next: None,
            next_reason: None,
            since: None,
            position: 0,
        }
    }

    pub fn key(&self) -> ItemKey {
        ItemKey(format!("{} {}", self.cause(), self.folder.display()))
    }

    /// What tells it from the other items of its workspace.
    pub(super) fn cause(&self) -> String {
        let id = self.question.as_ref().map_or("", |question| &question.id);
        match self.lost_answer() {
            // A stale copy brings back first the question and then its pause. That is one loss.
            Some(answer) => format!("lost {id} {answer}"),
            None => format!("{} {} {id}", self.state.as_str(), self.kind.as_str()),
        }
    }

    /// Items sort by this: the most pressing kind first, in each the oldest first, and then those of
    /// one's own worktree. It is a string so that a client can sort a new item into its list.
    pub fn order(&self, in_other_worktree: bool) -> String {
        format!(
            "{}{}{} {:06}",
            urgency(Some(self.kind), self.since),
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
        let ships = matches!(&self.next, Some(NextStep::Agent(it)) if it.verb() == "ship");
        if self.kind == AttentionKind::Ship && !ships {
            return format!("{name} has a GO, but cannot ship yet");
        }
        format!("{name} {}", self.kind.predicate())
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

/// A workspace whose work is under way, with nothing to hold it up. The inbox lists it, so that an
/// agent that has died is not taken for one at work.
#[derive(Clone, Debug, PartialEq)]
pub struct Running {
    pub folder: PathBuf,
    pub phase: Option<&'static str>,
    pub slices: Option<SliceProgress>,
    pub last_change: Option<Timestamp>,
}

impl Running {
    pub fn new(situation: &Situation, attention: &[Attention]) -> Option<Self> {
        let workspace = situation.workspace;
        let is_held_up = attention.iter().any(|item| item.state().is_held_up());
        if is_held_up || situation.is_finished || workspace.state().is_none() {
            return None;
        }
        Some(Self {
            folder: workspace.folder.clone(),
            phase: workspace.phase().map(Phase::name),
            slices: workspace.slice_progress(),
            last_change: situation.last_change(),
        })
    }
}

/// Digits that sort by `kind` and then by time. What has neither comes last.
pub(super) fn urgency(kind: Option<AttentionKind>, since: Option<Timestamp>) -> String {
    let rank = kind.map_or(99, |kind| kind as u8);
    let since = since.unwrap_or(Timestamp::MAX);
    let milliseconds = since.as_millisecond() - Timestamp::MIN.as_millisecond();
    format!("{rank:02}{milliseconds:015}")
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
