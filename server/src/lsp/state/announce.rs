//! Telling the user that an agent has paused, is stuck or has stopped, or that an answer is lost.

use std::path::Path;

use lsp_types::MessageType;

use super::event::Timer;
use super::owner::State;
use crate::lsp::ext::{NewState, QuestionAddress};
use crate::lsp::summary::Summary;
use crate::project::{AgentState, STUCK_GRACE};
use crate::text::excerpt;
use crate::workspace::layout;

impl State {
    /// Announces what is new in the `summary` of the workspace in `folder`.
    pub(super) fn announce_changes(&mut self, folder: &Path, summary: &Summary) {
        let Some(root) = layout::root_of(folder).and_then(|root| self.roots.get_mut(root)) else {
            return;
        };
        let changes = root.pauses.update(summary);
        for id in changes.new_pauses {
            self.announce_pause(folder, summary, id);
        }
        for id in changes.new_lost_answers {
            self.announce_lost_answer(folder, summary, id);
        }
        if changes.has_stopped {
            let reason = summary.status.state_reason.clone();
            self.announce_state(folder, AgentState::Stopped, reason);
        }
        if let Some(episode) = changes.stuck_episode {
            self.start_timer(Timer::Stuck(folder.into(), episode), STUCK_GRACE);
        }
    }

    pub(super) fn announce_if_still_stuck(&mut self, folder: &Path, episode: u64) {
        let root = layout::root_of(folder).and_then(|root| self.roots.get(root));
        if root.is_some_and(|root| root.pauses.is_stuck(&layout::name_of(folder), episode)) {
            let reason = self.status.state_reason(folder);
            self.announce_state(folder, AgentState::Stuck, reason);
        }
    }

    fn announce_pause(&mut self, folder: &Path, summary: &Summary, id: String) {
        if !self.converter.client.manages_buffers {
            let mut notice = format!("{} waits on {}", self.name_in_notice(folder), excerpt(&id));
            let mut questions = summary.status.open_questions.iter();
            if let Some(question) = questions.find(|open| open.id == id)
                && let Some(text) = &question.question
            {
                notice += &format!(": {}", excerpt(text));
            }
            self.show_message(MessageType::WARNING, notice);
        }
        let uri = self.converter.uri(folder);
        self.status
            .news
            .new_pauses
            .push(QuestionAddress { uri, id });
    }

    fn announce_lost_answer(&mut self, folder: &Path, summary: &Summary, id: String) {
        if !self.converter.client.manages_buffers
            && let Some(lost) = summary.status.lost_answers.iter().find(|it| it.id == id)
        {
            // What to do comes before the quote, since a status line cuts the message off.
            let notice = format!(
                "{} has lost your answer to {}; use \"Record it again\" on it: {}",
                self.name_in_notice(folder),
                excerpt(&id),
                excerpt(&lost.answer)
            );
            self.show_message(MessageType::WARNING, notice);
        }
        let uri = self.converter.uri(folder);
        self.status
            .news
            .new_lost_answers
            .push(QuestionAddress { uri, id });
    }

    fn announce_state(&mut self, folder: &Path, state: AgentState, reason: Option<String>) {
        let reason = reason.unwrap_or_default();
        if !self.converter.client.announces_states {
            let name = self.name_in_notice(folder);
            let notice = format!("{name} is {}: {reason}", state.as_str());
            self.show_message(MessageType::WARNING, notice);
        }
        let uri = self.converter.uri(folder);
        let new_state = NewState { uri, state, reason };
        self.status.news.new_states.push(new_state);
    }

    /// Worktrees often have workspaces of the same name, so one that is not the client's is named.
    fn name_in_notice(&self, folder: &Path) -> String {
        let slug = excerpt(&layout::name_of(folder)).into_owned();
        let path = layout::root_of(folder).unwrap_or(folder);
        if !self
            .roots
            .get(path)
            .is_some_and(|root| root.in_other_worktree)
        {
            return slug;
        }
        let worktree = layout::name_of(layout::project_of(path));
        format!("{slug} (in {})", excerpt(&worktree))
    }
}
