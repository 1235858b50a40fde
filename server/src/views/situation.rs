//! A workspace with all else that decides whose turn it is there.

use std::cell::LazyCell;

use jiff::{SignedDuration, Timestamp};

use crate::model::agent_command::{AgentCommand, HostSpelling, NextAction};
use crate::model::questions::Question;
use crate::model::stops::last_resolved;
use crate::model::time::SAME_WRITE;
use crate::workspace::{Activity, Shared, Turn, TurnState, Turns, Workspace};

/// An unattended agent that has written nothing for this long has most likely ended, or crashed.
pub const SILENCE: SignedDuration = SignedDuration::from_hours(2);

/// How soon a host is looked at again in the middle of a turn. No event says that it was killed.
pub const HOST_CHECK: SignedDuration = SignedDuration::from_secs(10);

pub type ReadActivity<'a> = Box<dyn FnOnce() -> Activity + 'a>;

pub struct Situation<'a> {
    pub shared: &'a Shared,
    /// It needs only the files that `disk::load_for_inbox` reads.
    pub workspace: &'a Workspace,
    pub is_finished: bool,
    pub now: Timestamp,
    /// What the hook has seen of its agents.
    pub turns: Turns,
    /// It takes a look at every file of the workspace, so it is read only if it matters.
    pub activity: LazyCell<Activity, ReadActivity<'a>>,
}

impl<'a> Situation<'a> {
    pub fn next_action(&self) -> NextAction<'a> {
        match self.workspace.state() {
            Some(state) => NextAction::read(state.model),
            None => NextAction::default(),
        }
    }

    /// The command with these `words`, in the spelling of this workspace's host.
    pub fn command(&self, words: &str) -> AgentCommand {
        let state = self.workspace.state();
        let spelling = state.map(|state| HostSpelling::of_cursor(state.model));
        self.aimed_here(spelling.unwrap_or_default().command(words))
    }

    /// `command`, made to act on this workspace whichever one is active.
    pub fn aimed_here(&self, command: AgentCommand) -> AgentCommand {
        if self.shared.active() == Some(&self.workspace.slug) {
            command
        } else {
            command.for_inactive(&self.workspace.slug)
        }
    }

    /// When the agent last wrote, to the minute. An editor is sent each status that differs, and
    /// need not hear of every write.
    pub fn last_change(&self) -> Option<Timestamp> {
        let seconds = self.activity.last_change?.as_second();
        Timestamp::from_second(seconds - seconds.rem_euclid(60)).ok()
    }

    /// The question whose answer ended the pause, if the agent has written nothing since.
    pub fn unread_answer(&self) -> Option<&'a Question<'a>> {
        let line = last_resolved(self.workspace.state()?.model)?;
        // An agent may well log "resolved the conflict".
        let question = self.workspace.question_list().get(line.id)?;
        let waited = self.activity.last_change?.duration_since(line.time?);
        (waited <= SAME_WRITE).then_some(question)
    }

    /// The turn that counts, of all the conversations: a prompt, else work, else the last to end.
    pub fn turn(&self) -> Option<&Turn> {
        let rank = |turn: &Turn| match turn.state {
            TurnState::Prompt(_) => 3,
            TurnState::Working => 2,
            TurnState::InBackground => 1,
            TurnState::Ended | TurnState::Abandoned => 0,
        };
        let turns = self.turns.all.iter();
        let current = turns.filter(|turn| lapses_at(turn).is_none_or(|time| time > self.now));
        current.max_by_key(|turn| (rank(turn), turn.noted_at))
    }

    /// When the agent counts as silent unless it writes first. None if it does not run unattended.
    pub fn silent_from(&self) -> Option<Timestamp> {
        if self.is_finished || !self.shared.runs_unattended(&self.workspace.slug) {
            return None;
        }
        let last_event = self.turns.all.iter().filter_map(Turn::seen_time).max();
        let last_sign = self
            .activity
            .last_change
            .max(self.activity.run_start)
            .max(last_event)?;
        last_sign.checked_add(SILENCE).ok()
    }

    /// The next time at which what needs a person changes without any write.
    pub fn changes_at(&self) -> Option<Timestamp> {
        let mut times = vec![self.silent_from(), self.turn().and_then(lapses_at)];
        if self.turns.depend_on_a_host && self.turn().is_some() {
            times.push(self.now.checked_add(HOST_CHECK).ok());
        }
        times
            .into_iter()
            .flatten()
            .filter(|time| *time > self.now)
            .min()
    }
}

/// When an agent that was last seen at work no longer counts as such. Its host may have been killed
/// where we cannot see it.
fn lapses_at(turn: &Turn) -> Option<Timestamp> {
    if !matches!(turn.state, TurnState::Working | TurnState::InBackground) {
        return None;
    }
    turn.seen_time()?.checked_add(SILENCE).ok()
}
