//! What is known of one conversation: the workspaces that its calls have changed, and whose turn it
//! is. Each event moves that on, and the inbox reads it from the notes of those workspaces.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::event::{Event, EventName};
use crate::disk::cache::Cache;
use crate::disk::clock;
use crate::disk::host_process::HostProcess;
use crate::disk::turns::{NotedTurn, TurnNotes};
use crate::text::excerpt;
use crate::workspace::{Turn, TurnState};

const MAX_CONVERSATIONS: usize = 1024;
/// A conversation that rewrites a whole project is not noted in every workspace of it.
const MAX_WORKSPACES: usize = 32;
/// An agent at work is noted again after this many seconds, and not at every call.
const HEARTBEAT: i64 = 60;
/// Claude Code's tool for a question in the chat.
const ASK_TOOL: &str = "AskUserQuestion";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conversation {
    /// The one that it joined last comes last.
    pub workspaces: Vec<PathBuf>,
    /// When the user last said something.
    pub prompted_at: Option<SystemTime>,
    /// The changed answers of which it has been told.
    pub heard_changes: BTreeSet<String>,
    /// The subagents that have not been seen to stop.
    subagents: BTreeSet<String>,
    /// Of the main agent. None until it is heard from.
    state: Option<TurnState>,
    /// By the id of the agent that waits. That of the main one is empty.
    prompts: BTreeMap<String, Prompt>,
    /// When its turn was last noted, in seconds.
    seen_at: i64,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Prompt {
    /// The call that waits, if the host has said which. Others may end meanwhile.
    call: Option<String>,
    /// It keeps its time when the events of other agents have it noted again.
    turn: Turn,
}

/// What the hook has made of an event.
#[derive(Default)]
pub struct Outcome {
    /// Whether the call has changed any file of ours, be it a shared one.
    pub has_changed_something: bool,
    pub changed_workspaces: Vec<PathBuf>,
    pub holds_stop: bool,
}

impl Conversation {
    /// None if nothing is known of it.
    pub fn load(session: &str) -> Option<Self> {
        Some(cache()?.get(session)?.value)
    }

    /// Lets `change` work on the conversation `session`, while no parallel call does.
    pub fn update(session: &str, change: impl FnOnce(&mut Self)) {
        if let Some(cache) = cache() {
            cache.update(session, change);
        }
    }

    /// Takes in `event`. Nearly every call leaves all as it is, and then nothing is written.
    pub fn record(&self, event: &Event, outcome: &Outcome) {
        let now = clock::current_time().as_second();
        let mut next = self.clone();
        next.apply(event, outcome);
        // The host's exit is no news for a turn that had ended long before.
        let is_over = self.state == Some(TurnState::Ended) && self.subagents.is_empty();
        if next == *self && (is_over || (now - self.seen_at).abs() < HEARTBEAT) {
            return;
        }
        Self::update(&event.session_id, |conversation| {
            conversation.apply(event, outcome);
            conversation.seen_at = now;
            conversation.publish(&event.session_id);
        });
    }

    /// Whether the subagent `id` may still mend its own faults when `stop` comes.
    pub fn is_subagent_at_work(&self, id: &str, stop: &Event) -> bool {
        match stop.running_subagents() {
            Some(running) => running.contains(id),
            None => self.subagents.contains(id),
        }
    }

    pub fn tidy() {
        if let Some((cache, notes)) = cache().zip(TurnNotes::open()) {
            cache.tidy();
            notes.tidy();
        }
    }

    fn apply(&mut self, event: &Event, outcome: &Outcome) {
        for folder in &outcome.changed_workspaces {
            if !self.workspaces.contains(folder) {
                self.workspaces.push(folder.clone());
            }
        }
        self.workspaces
            .drain(..self.workspaces.len().saturating_sub(MAX_WORKSPACES));

        let agent = event.agent();
        match event.hook_event_name {
            // It also comes in the middle of a turn, when the host has compacted the conversation.
            EventName::SessionStart => {}
            EventName::UserPromptSubmit if agent.is_empty() => {
                self.end(TurnState::Working);
                self.prompted_at = Some(SystemTime::now());
            }
            EventName::PermissionRequest => self.wait(event),
            EventName::PreToolUse if event.tool_name.as_deref() == Some(ASK_TOOL) => {
                self.wait(event)
            }
            // It follows the request by some seconds, and does not say which call waits.
            EventName::Notification => {
                if event.is_notice_of_prompt() && self.prompts.is_empty() {
                    self.wait(event);
                }
            }
            EventName::PostToolUse | EventName::PostToolUseFailure => {
                let waiting = self.prompts.get(agent).and_then(|it| it.call.as_ref());
                if waiting.is_none() || waiting == event.call_summary().as_ref() {
                    self.work(agent);
                }
            }
            EventName::UserPromptSubmit | EventName::PreToolUse => self.work(agent),
            EventName::Stop | EventName::SubagentStop if outcome.holds_stop => self.work(agent),
            EventName::SubagentStop => {
                self.subagents.remove(agent);
                self.prompts.remove(agent);
            }
            EventName::Stop => self.stop(event),
            EventName::Interrupt | EventName::SessionEnd => self.end(TurnState::Ended),
        }
    }

    fn work(&mut self, agent: &str) {
        self.prompts.remove(agent);
        if agent.is_empty() {
            self.state = Some(TurnState::Working);
        } else {
            self.subagents.insert(agent.into());
        }
    }

    fn wait(&mut self, event: &Event) {
        self.work(event.agent());
        let call = event.call_summary();
        let text = match (event.asked_in_chat(), &call) {
            (Some(question), _) => format!("an answer in the chat: {}", excerpt(&question)),
            (None, Some(call)) => format!("your permission to use {call}"),
            (None, None) => "your permission".into(),
        };
        let turn = turn_as_of_now(TurnState::Prompt(text));
        self.prompts
            .insert(event.agent().into(), Prompt { call, turn });
    }

    fn stop(&mut self, event: &Event) {
        if let Some(running) = event.running_subagents() {
            self.subagents = running;
        }
        self.prompts
            .retain(|agent, _| self.subagents.contains(agent));
        self.state = Some(if event.has_background_work() {
            TurnState::InBackground
        } else {
            TurnState::Ended
        });
    }

    /// Ends all that was under way, and leaves the main agent in `state`.
    fn end(&mut self, state: TurnState) {
        self.state = Some(state);
        self.subagents.clear();
        self.prompts.clear();
    }

    fn publish(&self, session: &str) {
        let has_subagents = !self.subagents.is_empty();
        let turn = match self.prompts.values().next() {
            Some(prompt) => Some(prompt.turn.clone()),
            None if has_subagents => Some(turn_as_of_now(TurnState::Working)),
            None => self.state.clone().map(turn_as_of_now),
        };
        let (Some(turn), Some(notes)) = (turn, TurnNotes::open()) else {
            return;
        };
        let host = HostProcess::find(session, has_subagents);
        let noted = NotedTurn { turn, host };
        for folder in &self.workspaces {
            notes.write(folder, session, &noted);
        }
    }
}

fn turn_as_of_now(state: TurnState) -> Turn {
    Turn {
        state,
        seen_at: clock::current_time().as_second(),
        noted_at: SystemTime::now(),
    }
}

fn cache() -> Option<Cache> {
    Cache::new("conversations", MAX_CONVERSATIONS)
}
