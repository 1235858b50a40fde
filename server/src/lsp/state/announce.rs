//! Telling the user of the new items of the inbox.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use lsp_types::MessageType;

use super::event::Timer;
use super::owner::State;
use crate::disk::UnreadableRoot;
use crate::lsp::ext::Step;
use crate::text::excerpt;
use crate::views::{AgentState, Grace, InboxItem, ItemKey, STUCK_GRACE, Spelling};
use crate::workspace::layout;

impl State {
    /// Announces what is new among the items that the workspace in `folder` has now.
    pub(super) fn announce_changes(&mut self, folder: &Path, is_first_look: bool) {
        let changes = self.status.track(folder, is_first_look);
        self.announce(folder, &changes.new);
        if let Some(grace) = changes.grace {
            self.start_timer(Timer::Stuck(grace), STUCK_GRACE);
        }
    }

    pub(super) fn announce_if_still_stuck(&mut self, grace: &Grace) {
        let new = self.status.tracker.end_grace(grace);
        self.announce(&grace.folder, &new);
    }

    /// `is_news` says that the disk has changed, and not what the client asks for.
    pub(super) fn set_unreadable_roots(&mut self, roots: BTreeSet<UnreadableRoot>, is_news: bool) {
        for item in self.status.set_unreadable_roots(&roots) {
            self.announce_changes(&item.folder, !is_news);
        }
    }

    fn announce(&mut self, folder: &Path, new: &HashSet<ItemKey>) {
        if new.is_empty() {
            return;
        }
        for item in &Vec::from_iter(self.status.shown_items(folder).cloned()) {
            let key = item.key();
            if !new.contains(&key) {
                continue;
            }
            if !self.converter.client.manages_buffers {
                self.show_message(MessageType::WARNING, self.notice(item));
            }
            self.status.mark_new(&item.folder, key);
        }
    }

    /// What a client that draws no inbox is told. It has no list to look the question up in, so the
    /// notice has its id.
    fn notice(&self, item: &InboxItem) -> String {
        let name = self.name_in_notice(&item.folder);
        if let Some(question) = &item.question {
            let id = excerpt(&question.id);
            if let Some(answer) = item.lost_answer() {
                // What to do comes before the quote, since a status line cuts the message off.
                let advice = "use \"Record it again\" on it";
                let answer = excerpt(answer);
                return format!("{name} has lost your answer to {id}; {advice}: {answer}");
            }
            if item.state == AgentState::Waiting {
                let (headline, wording) = (item.headline(&name), item.detail());
                return match &question.gate {
                    Some(gate) => {
                        let (wording, gate) = (excerpt(&wording), excerpt(gate));
                        format!("{headline}: {wording} ({gate}, {id})")
                    }
                    None => format!("{headline}: {} ({id})", excerpt(&wording)),
                };
            }
        }
        let (headline, reason) = (item.headline(&name), &item.reason);
        let Some(step) = &item.next else {
            return format!("{headline}: {reason}");
        };
        // The step comes before the reason, which quotes the agent and may be cut off.
        let step = Step::new(step, Spelling::in_project(&item.folder, false)).label;
        format!("{headline} (next: {step}): {reason}")
    }

    /// Worktrees often have workspaces of the same name, so one that is not the client's is named.
    fn name_in_notice(&self, folder: &Path) -> String {
        let path = layout::root_of(folder).unwrap_or(folder);
        let worktree = layout::name_of(layout::project_of(path));
        if path == folder {
            return excerpt(&worktree).into();
        }
        let slug = excerpt(&layout::name_of(folder)).into_owned();
        match self.roots.get(path) {
            Some(root) if root.in_other_worktree => format!("{slug} (in {})", excerpt(&worktree)),
            _ => slug,
        }
    }
}
