//! From an event to its reply.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::time::SystemTime;

use super::compare::{Comparison, Judge};
use super::conversation::{Conversation, Outcome};
use super::event::{Call, Event, EventName, FileEdit, project_root};
use super::install::is_unserved_worktree;
use super::memory::{BegunCall, Memory};
use super::reply::{self, Reply};
use super::shell::{self, Baseline};
use super::snapshot::Snapshot;
use super::{changed_answers, replay, session};
use crate::rules::guards::Tool;
use crate::text::{same_content, strip_bom};
use crate::workspace::layout;

/// The reply to the event `input`, as JSON. None if there is nothing to say.
///
/// `is_for_worktrees` is set by the entry in Codex's own settings, which runs in every project.
pub fn handle(input: &str, is_for_worktrees: bool) -> Option<String> {
    #[cfg(feature = "test-seams")]
    assert!(std::env::var_os("DEVRITES_TEST_HOOK_PANIC").is_none());

    let event: Event = serde_json::from_str(strip_bom(input)).ok()?;
    if !event.cwd.is_absolute() {
        return None;
    }
    if is_for_worktrees && !is_unserved_worktree(layout::project_of(&project_root(&event.cwd)?)) {
        return None;
    }
    let known = Conversation::load(&event.session_id);
    let is_known = known.is_some();
    let mut handler = Handler {
        event: &event,
        conversation: known.unwrap_or_default(),
        memory: Memory::open(),
        outcome: Outcome::default(),
    };
    let reply = handler.reply();
    let joined = handler.outcome.changed_workspaces.clone();
    let reply = changed_answers::add_to(reply, &event, &handler.conversation, joined);
    handler.outcome.holds_stop = matches!(reply, Some(Reply::Block { .. }));
    // Of a conversation that has changed nothing of ours, nothing is kept.
    if is_known || handler.outcome.has_changed_something {
        handler.conversation.record(&event, &handler.outcome);
    }
    serde_json::to_string(&reply?).ok()
}

struct Handler<'a> {
    event: &'a Event<'a>,
    conversation: Conversation,
    memory: Option<Memory>,
    outcome: Outcome,
}

impl Handler<'_> {
    fn reply(&mut self) -> Option<Reply> {
        let event = self.event;
        match event.hook_event_name {
            EventName::SessionStart => {
                if let Some(memory) = &self.memory {
                    memory.tidy();
                    Conversation::tidy();
                }
                session::start(event)
            }
            EventName::PreToolUse => match event.call()? {
                Call::Edit(edit) => self.before_edit(&edit),
                Call::Shell(command) => self.before_command(&command),
            },
            EventName::PostToolUse | EventName::PostToolUseFailure => match event.call()? {
                Call::Edit(edit) => self.after_edit(&edit),
                Call::Shell(_) => self.after_command(),
            },
            EventName::Stop | EventName::SubagentStop => {
                session::stop(event, &self.conversation, self.memory.as_ref()?)
            }
            EventName::UserPromptSubmit
            | EventName::PermissionRequest
            | EventName::Notification
            | EventName::Interrupt
            | EventName::SessionEnd => None,
        }
    }

    fn judge(&self, tool: Tool) -> Judge<'_> {
        Judge {
            event: self.event,
            conversation: &self.conversation,
            memory: self.memory.as_ref(),
            tool,
        }
    }

    /// Where the paths of an edit start. Codex makes an edit of `cd DIR && apply_patch`, and then
    /// leaves out the folder.
    fn edit_folder(&self) -> PathBuf {
        let command = self
            .memory
            .as_ref()
            .and_then(|it| it.parent_call::<Baseline>(self.event));
        let folder = command.and_then(|command| command.patch_folder);
        folder.unwrap_or_else(|| self.event.cwd.clone())
    }

    fn before_edit(&self, edit: &FileEdit) -> Option<Reply> {
        let event = self.event;
        let folder = self.edit_folder();
        let paths = replay::edited_paths(edit, &folder);
        if paths.is_empty() {
            return None;
        }
        let before = Snapshot::from_files(paths);
        if let Some(proposed) = replay::replay(edit, &folder, &before) {
            let broken = self.judge(Tool::Edit).denying_guards(&before, proposed);
            if !broken.is_empty() {
                let lead = "this edit is denied, and nothing was written. Do not make the same \
                            change by other means.";
                let items = broken.iter().map(|it| reply::describe(it, &event.cwd));
                return Some(Reply::deny(reply::message(lead, items)));
            }
        }
        self.memory.as_ref()?.begin_call(event, &before);
        None
    }

    /// Only the files that the edit names are compared, so what a parallel call does to others is
    /// never taken for this one's doing.
    fn after_edit(&mut self, edit: &FileEdit) -> Option<Reply> {
        let event = self.event;
        let folder = self.edit_folder();
        let path = replay::edited_paths(edit, &folder).pop()?;
        let memory = self.memory.as_ref();
        let call = memory.and_then(|it| it.end_call::<Snapshot>(event));
        if event.hook_event_name == EventName::PostToolUseFailure && edit.is_all_or_nothing() {
            return None;
        }
        let began_at = call.as_ref().map(|call| call.value.began_at);
        let mut earlier = call.map(|call| call.value.before).unwrap_or_default();
        // While the host asked for permission, a person may have answered a question in this file.
        match event.original_file() {
            Some(text)
                if !earlier
                    .text(&path)
                    .is_some_and(|it| same_content(it, &text)) =>
            {
                earlier.set_text(path, text);
            }
            None if began_at.is_none() => return None,
            _ => {}
        }

        let mut comparison = self.judge(Tool::Edit).compare(&earlier);
        // If the disk holds more than this edit made of it, the guards would judge another's writing.
        let made = replay::replay(edit, &folder, &earlier);
        if made.is_some_and(|made| !made.is_on_disk()) {
            comparison.broken_guards.clear();
        }
        if let Some(memory) = memory {
            if let Some(time) = began_at {
                leave_out_claimed(&mut comparison, time, memory);
            }
            for folder in &comparison.changed_workspaces {
                shell::keep_copy(folder, memory);
            }
        }
        self.tell(comparison, "this edit brought in these findings.")
    }

    /// A command is never denied, so this never has a reply.
    fn before_command(&self, command: &str) -> Option<Reply> {
        let memory = self.memory.as_ref()?;
        let baseline = Baseline::take(command, &self.event.cwd)?;
        // From now on, no other call takes its copies away.
        memory.begin_call(self.event, &baseline);
        baseline.keep_copies(memory);
        None
    }

    fn after_command(&mut self) -> Option<Reply> {
        let memory = self.memory.as_ref()?;
        let call = memory.end_call::<Baseline>(self.event)?;
        let BegunCall { began_at, before } = call.value;
        let earlier = before.changed_folders(call.written_at, memory);
        if earlier.roots().is_empty() {
            return None;
        }
        let mut comparison = self.judge(Tool::Command).compare(&earlier);
        leave_out_claimed(&mut comparison, began_at, memory);
        if before.has_likelier_cause(memory) {
            return None;
        }
        // A person may have saved a file meanwhile, and the agent must not undo that.
        let lead = "these findings came in while this command ran. Mend those that the command \
                    caused, and leave alone what someone else has changed.";
        self.tell(comparison, lead)
    }

    /// Remembers what the call has done, and words what the agent is to hear of it.
    fn tell(&mut self, mut comparison: Comparison, lead: &str) -> Option<Reply> {
        let event = self.event;
        self.outcome.has_changed_something = true;
        self.outcome.changed_workspaces = comparison.changed_workspaces;
        // Both the memory and the reply keep only the first.
        let new = &mut comparison.new;
        new.sort_by_key(|finding| Reverse((session::may_hold_stop(finding), finding.severity)));
        if let Some(memory) = &self.memory {
            memory.remove_faults(&comparison.mended);
            memory.add_faults(event, comparison.half_done.iter().chain(&comparison.new));
            memory.add_faults(event, comparison.broken_guards.iter());
        }

        let mut items = Vec::new();
        for finding in &comparison.broken_guards {
            items.push(reply::describe_with_old_text(finding, &event.cwd));
        }
        for finding in &comparison.new {
            items.push(reply::describe(finding, &event.cwd));
        }
        if items.is_empty() {
            return None;
        }
        let text = reply::message(lead, items.into_iter());
        Some(Reply::context(event.hook_event_name, text))
    }
}

/// While a call is under way, others come and go. They have answered for their own faults.
fn leave_out_claimed(comparison: &mut Comparison, began_at: SystemTime, memory: &Memory) {
    for findings in [
        &mut comparison.new,
        &mut comparison.half_done,
        &mut comparison.broken_guards,
    ] {
        findings.retain(|it| memory.author_of(it).is_none_or(|by| by.at < began_at));
    }
}
