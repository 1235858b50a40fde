//! What is remembered between events: calls that are under way, copies of workspaces, who
//! brought in which fault, and the texts that a broken guard lost.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::event::Event;
use super::snapshot::Snapshot;
use crate::disk::cache::{Cache, Cached};
use crate::rules::Finding;
use crate::workspace::{Document, layout};

/// A call that the user refuses or interrupts has no second event, and leaves its entry behind.
const MAX_CALLS: usize = 128;
const MAX_COPIES: usize = 64;
const MAX_FAULTS: usize = 512;
/// How many faults of one call are remembered.
const MAX_FAULTS_OF_CALL: usize = 100;
const MAX_FILES_WITH_ORIGINALS: usize = 16;
const MAX_ORIGINALS_OF_FILE: usize = 3;

pub struct Memory {
    calls: Cache,
    copies: Cache,
    faults: Cache,
    originals: Cache,
}

/// Whose call brought in a finding.
#[derive(Serialize, Deserialize)]
struct Origin {
    session: String,
    workspace: Option<PathBuf>,
}

impl Memory {
    pub fn open() -> Option<Self> {
        Some(Self {
            calls: Cache::new("calls", MAX_CALLS)?,
            copies: Cache::new("copies", MAX_COPIES)?,
            faults: Cache::new("faults", MAX_FAULTS)?,
            originals: Cache::new("originals", MAX_FILES_WITH_ORIGINALS)?,
        })
    }

    pub fn expire(&self) {
        for cache in [&self.calls, &self.copies, &self.faults, &self.originals] {
            cache.expire();
        }
    }

    pub fn begin_call(&self, event: &Event, before: &impl Serialize) {
        self.calls.trim();
        self.calls.insert(call_key(event), before);
    }

    /// What [`Self::begin_call`] was given for the call that `event` ends.
    pub fn end_call<T: DeserializeOwned>(&self, event: &Event) -> Option<Cached<T>> {
        let before = self.calls.get(call_key(event))?;
        self.calls.remove(call_key(event));
        Some(before)
    }

    /// What [`Self::begin_call`] was given for each call of this kind that has not ended.
    pub fn calls_under_way<T: DeserializeOwned>(&self) -> Vec<T> {
        self.calls.values()
    }

    /// All calls share a copy for as long as its folder stays the same.
    pub fn add_copy(&self, folder: &Path, fingerprint: u64, copy: &Snapshot) {
        self.copies.trim();
        self.copies.insert((folder, fingerprint), copy);
    }

    pub fn has_copy(&self, folder: &Path, fingerprint: u64) -> bool {
        self.copies.contains((folder, fingerprint))
    }

    pub fn copy(&self, folder: &Path, fingerprint: u64) -> Option<Snapshot> {
        Some(self.copies.get((folder, fingerprint))?.value)
    }

    /// Remembers the first of `findings` as faults of this conversation.
    pub fn add_faults(&self, session: &str, findings: &[Finding]) {
        if findings.is_empty() {
            return;
        }
        self.faults.trim();
        for finding in findings.iter().take(MAX_FAULTS_OF_CALL) {
            let origin = Origin {
                session: session.into(),
                workspace: layout::workspace_of(finding.at.path()),
            };
            self.faults.insert(fault_key(finding), &origin);
        }
    }

    pub fn remove_faults(&self, findings: &[Finding]) {
        for finding in findings {
            self.faults.remove(fault_key(finding));
        }
    }

    /// Whether a call of any conversation has answered for `finding` at `time` or later.
    pub fn is_claimed_since(&self, finding: &Finding, time: SystemTime) -> bool {
        self.origin(finding)
            .is_some_and(|origin| origin.written_at >= time)
    }

    pub fn is_fault_of(&self, session: &str, finding: &Finding) -> bool {
        self.origin(finding)
            .is_some_and(|origin| origin.value.session == session)
    }

    /// The workspaces into which this conversation has brought a fault, each once.
    pub fn workspaces_with_faults(&self, session: &str) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        for origin in self.faults.values::<Origin>() {
            if origin.session == session {
                folders.extend(origin.workspace);
            }
        }
        folders.sort();
        folders.dedup();
        folders
    }

    /// Remembers the text of a file from before a call broke a guard in it.
    pub fn add_original(&self, document: &Document) {
        let mut texts = self.originals(document.path());
        texts.insert(0, document.text().into());
        texts.truncate(MAX_ORIGINALS_OF_FILE);
        self.originals.trim();
        self.originals.insert(document.path(), &texts);
    }

    pub fn originals(&self, path: &Path) -> Vec<String> {
        self.originals
            .get(path)
            .map(|texts| texts.value)
            .unwrap_or_default()
    }

    fn origin(&self, finding: &Finding) -> Option<Cached<Origin>> {
        self.faults.get(fault_key(finding))
    }
}

fn call_key<'a>(event: &'a Event) -> (&'a str, Option<&'a str>) {
    (&event.session_id, event.tool_use_id.as_deref())
}

/// It has no line and no message, so that it survives edits around the finding.
fn fault_key(finding: &Finding) -> (&str, &Path, &str) {
    (finding.rule.code, finding.at.path(), finding.at.text())
}
