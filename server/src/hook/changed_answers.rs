//! Telling a conversation, once, of each answer with which a person has overturned what it went by.

use std::path::{Path, PathBuf};

use super::conversation::Conversation;
use super::event::{Event, EventName, active_workspace, project_root};
use super::reply::{self, Reply};
use crate::disk;
use crate::model::artifact::DECISIONS;
use crate::model::journal::JournalEntry;
use crate::model::questions::Name;
use crate::text::{clipped, escape_controls, excerpt, listed, one_line};
use crate::workspace::{ChangedAnswer, Links, Workspace};

/// A reply has room for only so many. The others are told at the next event.
const MAX_ANSWERS: usize = 3;
const MAX_TEXT_CHARS: usize = 250;

/// `reply`, and after it the changes that the conversation has yet to hear of in its `workspaces`.
pub fn add_to(
    reply: Option<Reply>,
    event: &Event,
    conversation: &Conversation,
    mut workspaces: Vec<PathBuf>,
) -> Option<Reply> {
    match event.hook_event_name {
        // A subagent has a task of its own, and ends without passing the news on.
        _ if !event.agent().is_empty() => return reply,
        EventName::SessionStart => {
            workspaces.extend(project_root(&event.cwd).and_then(|root| active_workspace(&root)));
        }
        EventName::Stop if event.stop_hook_active != Some(true) => {}
        EventName::UserPromptSubmit | EventName::PostToolUse | EventName::PostToolUseFailure => {}
        _ => return reply,
    }
    workspaces.extend_from_slice(&conversation.workspaces);
    workspaces.sort();
    workspaces.dedup();
    let mut news = News::default();
    for folder in &workspaces {
        news.add_workspace(folder, conversation);
    }
    let lead = format!(
        "the user has changed what the work went by. The new answer holds: bring what rests on the \
         old one in line with it, or tell the user what that would take. Once you have dealt with \
         it, and not before, cite the new question's id in {DECISIONS}."
    );
    let text = reply::message(&lead, news.items.iter().cloned());
    let has_room = reply.as_ref().is_none_or(|it| it.has_room_for(&text));
    if news.keys.is_empty() || !has_room || !news.claim(&event.session_id) || news.items.is_empty()
    {
        return reply;
    }
    Some(match reply {
        Some(reply) => reply.followed_by(&text),
        None if event.hook_event_name == EventName::Stop => Reply::block_stop(text),
        None => Reply::context(event.hook_event_name, text),
    })
}

#[derive(Default)]
struct News {
    items: Vec<String>,
    /// Of those, and of the changes that need no telling since they have been dealt with.
    keys: Vec<String>,
}

impl News {
    /// Nearly every call finds nothing new in the journal, and then reads no other file.
    fn add_workspace(&mut self, folder: &Path, conversation: &Conversation) {
        let key = |entry: &JournalEntry| format!("{} {} {}", folder.display(), entry.id, entry.at);
        let mut entries = disk::read_journal(folder).unwrap_or_default().entries;
        entries
            .retain(|it| it.overturns.is_some() && !conversation.heard_changes.contains(&key(it)));
        if entries.is_empty() {
            return;
        }
        let workspace = disk::load_workspace(folder);
        let (unapplied, links) = (workspace.unapplied_answers(), Links::new(&workspace));
        for entry in &entries {
            match unapplied.iter().find(|it| it.entry == entry) {
                Some(_) if self.items.len() == MAX_ANSWERS => continue,
                Some(&changed) => self.items.push(describe(&workspace, changed, &links)),
                // If a stale copy has lost it, it is news once it is recorded again, under a new key.
                None => {}
            }
            self.keys.push(key(entry));
        }
    }

    /// False if a parallel call has been quicker. With no cache, to repeat is better than silence.
    fn claim(&self, session: &str) -> bool {
        let mut is_first = true;
        Conversation::update(session, |conversation| {
            is_first = false;
            for key in &self.keys {
                is_first |= conversation.heard_changes.insert(key.clone());
            }
        });
        is_first
    }
}

fn describe(workspace: &Workspace, changed: ChangedAnswer, links: &Links) -> String {
    let (slug, id) = (excerpt(&workspace.slug), excerpt(changed.question.id));
    let mut heading = format!("In `{slug}`, {id}");
    if changed.earlier_id() != changed.question.id {
        heading += &format!(" replaces {}", excerpt(changed.earlier_id()));
    } else {
        heading += " is answered otherwise than was assumed";
    }
    let rests_on_it = match changed.built_slices(links) {
        Some(slices) if slices.is_empty() => "None of its slices is built yet".into(),
        Some(slices) => format!("Built on the old one: {}", listed(slices)),
        None => "It names no slice, so look at what you have built".into(),
    };
    let wording = changed.question.text(Name::Question).unwrap_or_default();
    let lines = [
        ("Question", &wording),
        ("Before", &changed.overturn.text),
        ("Now", &changed.entry.text),
    ]
    .map(|(label, text)| format!("{label}: {}", clipped(&one_line(text), MAX_TEXT_CHARS)));
    let heading = escape_controls(&heading);
    format!(
        "{heading}. {rests_on_it}.\n{}",
        reply::quoted(&lines.join("\n"))
    )
}
