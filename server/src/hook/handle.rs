//! From an event to its reply.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::SystemTime;

use super::compare::{self, Comparison};
use super::event::{Call, Event, EventName, FileEdit, project_root};
use super::install::is_unserved_worktree;
use super::memory::Memory;
use super::reply::{self, Reply};
use super::shell::{self, Baseline};
use super::snapshot::Snapshot;
use super::{replay, session};
use crate::model::artifact::QUESTIONS;
use crate::rules::catalog::{OPEN_QUESTION, UNPAUSED_QUESTION};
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
    let reply = match event.hook_event_name {
        EventName::SessionStart => {
            if let Some(memory) = Memory::open() {
                memory.expire();
            }
            session::start(&event)
        }
        EventName::PreToolUse => match event.call()? {
            Call::Edit(edit) => before_edit(&event, &edit),
            Call::Shell(command) => before_command(&event, &command),
        },
        EventName::PostToolUse | EventName::PostToolUseFailure => match event.call()? {
            Call::Edit(edit) => after_edit(&event, &edit),
            Call::Shell(_) => after_command(&event),
        },
        EventName::Stop => session::stop(&event),
    };
    serde_json::to_string(&reply?).ok()
}

fn before_edit(event: &Event, edit: &FileEdit) -> Option<Reply> {
    let paths = replay::edited_paths(edit, &event.cwd);
    if paths.is_empty() {
        return None;
    }
    let before = Snapshot::from_files(paths);
    if let Some(proposed) = replay::replay(edit, &event.cwd, &before) {
        let broken = compare::denying_guards(&proposed);
        if !broken.is_empty() {
            let lead = "this edit is denied, and nothing was written. Do not make the same change \
                        by other means.";
            let items = broken
                .iter()
                .map(|finding| reply::describe(finding, &event.cwd));
            return Some(Reply::deny(reply::message(lead, items)));
        }
    }
    Memory::open()?.begin_call(event, &before);
    None
}

/// Only the files that the edit names are compared, so what a parallel call does to others is never
/// taken for this one's doing.
fn after_edit(event: &Event, edit: &FileEdit) -> Option<Reply> {
    let path = replay::edited_paths(edit, &event.cwd).pop()?;
    let memory = Memory::open();
    let call = memory
        .as_ref()
        .and_then(|it| it.end_call::<Snapshot>(event));
    if event.hook_event_name == EventName::PostToolUseFailure && edit.is_all_or_nothing() {
        return None;
    }
    let began_at = call.as_ref().map(|call| call.written_at);
    let mut earlier = call.map(|call| call.value).unwrap_or_default();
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

    let mut comparison = compare::compare(&earlier, Tool::Edit);
    // If the disk holds more than this edit made of it, the guards would judge another's writing.
    if replay::replay(edit, &event.cwd, &earlier).is_some_and(|made| !made.is_on_disk()) {
        comparison.broken_guards.clear();
    }
    if let (Some(memory), Some(time)) = (&memory, began_at) {
        leave_out_claimed(&mut comparison, time, memory);
    }
    if let Some(memory) = &memory {
        remember(event, &mut comparison, memory);
        for root in earlier.roots() {
            for folder in earlier.workspace_folders(root) {
                shell::keep_copy(&folder, memory);
            }
        }
    }
    tell(event, comparison, "this edit brought in these findings.")
}

/// A command is never denied, so this never has a reply.
fn before_command(event: &Event, command: &str) -> Option<Reply> {
    let memory = Memory::open()?;
    let baseline = Baseline::take(command, &event.cwd, &memory)?;
    memory.begin_call(event, &baseline);
    None
}

fn after_command(event: &Event) -> Option<Reply> {
    let memory = Memory::open()?;
    let call = memory.end_call::<Baseline>(event)?;
    let earlier = call.value.changed_folders(call.written_at, &memory);
    let mut comparison = compare::compare(&earlier, Tool::Command);
    leave_out_claimed(&mut comparison, call.written_at, &memory);
    let has_findings = !comparison.new.is_empty() || !comparison.broken_guards.is_empty();
    if has_findings && call.value.has_likelier_cause(&memory) {
        return None;
    }
    remember(event, &mut comparison, &memory);
    // A person may have saved a file meanwhile, and the agent must not undo that.
    let lead = "these findings came in while this command ran. Mend those that the command \
                caused, and leave alone what someone else has changed.";
    tell(event, comparison, lead)
}

/// While a call is under way, others come and go. They have answered for their own faults.
fn leave_out_claimed(comparison: &mut Comparison, began_at: SystemTime, memory: &Memory) {
    for findings in [&mut comparison.new, &mut comparison.broken_guards] {
        findings.retain(|finding| !memory.is_claimed_since(finding, began_at));
    }
}

/// Also sorts the new findings, since both the memory and the reply keep only the first.
fn remember(event: &Event, comparison: &mut Comparison, memory: &Memory) {
    let new = &mut comparison.new;
    new.sort_by_key(|finding| Reverse((session::may_hold_stop(finding), finding.severity)));
    memory.remove_faults(&comparison.mended);
    memory.add_faults(&event.session_id, new);
    memory.add_faults(&event.session_id, &comparison.broken_guards);

    let mut originals = BTreeMap::new();
    for (old, _) in comparison
        .broken_guards
        .iter()
        .flat_map(|finding| &finding.related)
    {
        if old.document.name() == QUESTIONS {
            originals.insert(old.path(), &old.document);
        }
    }
    for document in originals.values() {
        memory.add_original(document);
    }
}

fn tell(event: &Event, mut comparison: Comparison, lead: &str) -> Option<Reply> {
    // Raising a question is the agent's job, and its pause comes with the next edit.
    comparison
        .new
        .retain(|finding| ![&OPEN_QUESTION, &UNPAUSED_QUESTION].contains(&finding.rule));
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
