//! What is remembered of calls and files between events: calls that are under way, copies of
//! workspaces, who brought in which fault, and the texts from before a guarded value was lost.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::difference::Matter;
use super::event::Event;
use super::snapshot::Snapshot;
use crate::disk::cache::{Cache, Cached};
use crate::model::artifact::{QUESTIONS, STATE};
use crate::rules::Finding;
use crate::rules::guards::{self, EarlierText};
use crate::workspace::Document;
use crate::workspace::layout::AFK;

/// A call that the user refuses or interrupts has no second event, and leaves its entry behind.
const MAX_CALLS: usize = 1024;
/// Besides those that a call under way needs.
const MAX_COPIES: usize = 64;
const MAX_FAULTS: usize = 4096;
/// How many faults of one call are remembered.
const MAX_FAULTS_OF_CALL: usize = 100;
const MAX_FILES_WITH_EARLIER_TEXTS: usize = 512;
const MAX_EARLIER_TEXTS_OF_FILE: usize = 4;

pub struct Memory {
    calls: Cache,
    copies: Cache,
    faults: Cache,
    earlier_texts: Cache,
}

/// A call that has not ended, with how things stood before it.
#[derive(Serialize, Deserialize)]
pub struct BegunCall<T> {
    /// An entry's own time is too coarse to tell which of two quick calls came first.
    pub began_at: SystemTime,
    pub before: T,
}

/// Whose call did something, and when.
#[derive(Serialize, Deserialize)]
pub struct Author {
    pub session: String,
    /// Empty for the main agent.
    pub agent: String,
    pub at: SystemTime,
}

#[derive(Serialize, Deserialize)]
struct KeptText {
    text: String,
    session: String,
    kept_at: SystemTime,
    broke_a_guard: bool,
}

impl Memory {
    pub fn open() -> Option<Self> {
        let calls = Cache::new("calls", MAX_CALLS)?;
        Some(Self {
            copies: calls.sibling("copies", MAX_COPIES),
            faults: calls.sibling("faults", MAX_FAULTS),
            earlier_texts: calls.sibling("earlier", MAX_FILES_WITH_EARLIER_TEXTS),
            calls,
        })
    }

    pub fn tidy(&self) {
        for cache in [&self.calls, &self.faults, &self.earlier_texts] {
            cache.tidy();
        }
        self.copies.expire();
    }

    pub fn begin_call(&self, event: &Event, before: &impl Serialize) {
        let began_at = SystemTime::now();
        self.calls
            .insert_unshared(call_key(event), &BegunCall { began_at, before });
    }

    /// What [`Self::begin_call`] was given for the call that `event` ends.
    pub fn end_call<T: DeserializeOwned>(&self, event: &Event) -> Option<Cached<BegunCall<T>>> {
        self.calls.take(call_key(event))
    }

    /// The same for the call that the one of `event` is a part of, which goes on.
    pub fn parent_call<T: DeserializeOwned>(&self, event: &Event) -> Option<T> {
        let (session, agent, _) = call_key(event);
        let id = Some(event.parent_tool_use_id.as_deref()?);
        let call: BegunCall<T> = self.calls.get((session, agent, id))?.value;
        Some(call.before)
    }

    /// What [`Self::begin_call`] was given for each call of this kind that has not ended.
    pub fn calls_under_way<T: DeserializeOwned>(&self) -> Vec<T> {
        let calls = self.calls.values::<BegunCall<T>>();
        calls.into_iter().map(|call| call.before).collect()
    }

    /// All calls share a copy for as long as its folder stays the same. To make room, old ones go,
    /// but none of those `in_use`.
    pub fn add_copy(
        &self,
        folder: &Path,
        fingerprint: u64,
        copy: &Snapshot,
        in_use: impl FnOnce() -> Vec<(PathBuf, u64)>,
    ) {
        self.calls.trim();
        self.copies.trim_but(in_use);
        self.copies.insert((folder, fingerprint), copy);
    }

    pub fn has_copy(&self, folder: &Path, fingerprint: u64) -> bool {
        self.copies.contains((folder, fingerprint))
    }

    pub fn copy(&self, folder: &Path, fingerprint: u64) -> Option<Snapshot> {
        Some(self.copies.get((folder, fingerprint))?.value)
    }

    /// Remembers the first of `findings` as faults of the agent whose call `event` ends.
    pub fn add_faults<'a>(&self, event: &Event, findings: impl Iterator<Item = &'a Finding>) {
        let author = Author {
            session: event.session_id.clone(),
            agent: event.agent().into(),
            at: SystemTime::now(),
        };
        for (index, finding) in findings.take(MAX_FAULTS_OF_CALL).enumerate() {
            if index == 0 {
                self.faults.trim();
            }
            self.faults.insert(Matter::new(finding), &author);
        }
    }

    pub fn remove_faults(&self, findings: &[Finding]) {
        for finding in findings {
            self.faults.remove(Matter::new(finding));
        }
    }

    /// Whose call brought in `finding`.
    pub fn author_of(&self, finding: &Finding) -> Option<Author> {
        Some(self.faults.get(Matter::new(finding))?.value)
    }

    /// Brings up to date what is kept of the file at `path`, which a call of `session` has changed
    /// from `before` to `after`.
    pub fn keep_earlier_text(
        &self,
        session: &str,
        path: &Path,
        [before, after]: [Option<&Arc<Document>>; 2],
        broke_a_guard: bool,
    ) {
        let mut texts = self.kept_texts(path);
        let count = texts.len();
        texts.retain(|kept| {
            let document = Document::new(path.into(), kept.text.clone());
            guards::is_worth_keeping(&document, after, kept.broke_a_guard)
        });
        let lost = before.filter(|before| guards::is_worth_keeping(before, after, broke_a_guard));
        if let Some(before) = lost {
            let kept = KeptText {
                text: before.text().into(),
                session: session.into(),
                kept_at: SystemTime::now(),
                broke_a_guard,
            };
            texts.insert(0, kept);
            texts.truncate(MAX_EARLIER_TEXTS_OF_FILE);
        }
        if texts.is_empty() {
            self.earlier_texts.remove(path);
        } else if lost.is_some() || texts.len() != count {
            self.earlier_texts.insert(path, &texts);
        }
    }

    /// What is kept of the guarded files in `folder`, for the conversation `session`, to which the
    /// user last spoke at `prompted_at`.
    pub fn earlier_texts(
        &self,
        folder: &Path,
        session: &str,
        prompted_at: Option<SystemTime>,
    ) -> Vec<EarlierText> {
        let mut texts = Vec::new();
        for path in guarded_files(folder) {
            for kept in self.kept_texts(&path) {
                texts.push(EarlierText {
                    is_of_this_turn: kept.session == session && Some(kept.kept_at) > prompted_at,
                    document: Document::new(path.clone(), kept.text),
                });
            }
        }
        texts
    }

    pub fn forget_earlier_texts(&self, folder: &Path) {
        for path in guarded_files(folder) {
            self.earlier_texts.remove(path.as_path());
        }
    }

    fn kept_texts(&self, path: &Path) -> Vec<KeptText> {
        let texts = self.earlier_texts.get(path);
        texts.map(|texts| texts.value).unwrap_or_default()
    }
}

/// `folder` is a root or a workspace, and so has only some of them.
fn guarded_files(folder: &Path) -> [PathBuf; 3] {
    [STATE, QUESTIONS, AFK].map(|name| folder.join(name))
}

fn call_key<'a>(event: &'a Event) -> (&'a str, &'a str, Option<&'a str>) {
    (
        &event.session_id,
        event.agent(),
        event.tool_use_id.as_deref(),
    )
}
