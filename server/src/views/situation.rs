//! A workspace with all else that decides whose turn it is there.

use std::cell::LazyCell;

use jiff::{SignedDuration, Timestamp};

use crate::model::agent_command::{AgentCommand, HostSpelling, NextAction};
use crate::model::questions::Question;
use crate::model::stops::last_resolved;
use crate::model::time::SAME_WRITE;
use crate::workspace::{Activity, Shared, Workspace};

/// An unattended agent that has written nothing for this long has most likely ended, or crashed.
pub const SILENCE: SignedDuration = SignedDuration::from_hours(2);

pub type ReadActivity<'a> = Box<dyn FnOnce() -> Activity + 'a>;

pub struct Situation<'a> {
    pub shared: &'a Shared,
    /// It needs only the files that `disk::load_for_inbox` reads.
    pub workspace: &'a Workspace,
    pub is_finished: bool,
    pub now: Timestamp,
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

    /// When the agent counts as silent unless it writes first. None if it does not run unattended.
    pub fn silent_from(&self) -> Option<Timestamp> {
        if self.is_finished || !self.shared.runs_unattended(&self.workspace.slug) {
            return None;
        }
        let last_sign = self.activity.last_change.max(self.activity.run_start)?;
        last_sign.checked_add(SILENCE).ok()
    }

    /// The next time at which what needs a person changes without any write.
    pub fn changes_at(&self) -> Option<Timestamp> {
        self.silent_from().filter(|time| *time > self.now)
    }
}
