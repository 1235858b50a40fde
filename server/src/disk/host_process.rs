//! The process of an agent's host. No event says that it was killed or that its prompt was
//! answered, so those are read from the system, and from what Claude Code says of itself.
//!
//! Processes are read from `/proc`. Where there is none, nothing is known of them.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::file::read_named;
use super::{process, settings};

/// Between Codex and the hook stand a shell, and perhaps npm's launchers.
const MAX_ANCESTORS: usize = 4;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HostProcess {
    id: u32,
    /// An id is used again, but not with the same start.
    started: Option<u64>,
    /// The machine and the container in which the id means this process.
    system: Option<String>,
    /// Where Claude Code keeps its status.
    status_file: Option<PathBuf>,
    /// The children that it had when it was found. None if a new one would prove nothing.
    children: Option<Vec<u32>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum HostStatus {
    Busy,
    Idle,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StatusFile {
    status: HostStatus,
    status_updated_at: u64,
}

struct ProcessInfo {
    name: String,
    parent: u32,
    started: u64,
}

impl HostProcess {
    /// The host that has started this hook for the conversation `session`. With `has_subagents`, it
    /// may start their commands while another waits.
    pub fn find(session: &str, has_subagents: bool) -> Option<Self> {
        let mut host = Self::default();
        // A Codex that Claude Code has started inherits these variables.
        if process::variable("CLAUDE_CODE_SESSION_ID").is_some_and(|id| id == session) {
            host.id = process::variable("CLAUDE_PID")?.to_str()?.parse().ok()?;
            let folder = settings::claude_folder();
            host.status_file = folder.map(|it| it.join(format!("sessions/{}.json", host.id)));
        } else {
            host.id = codex_above()?;
            host.children = (!has_subagents).then(|| children_of(host.id));
        }
        host.started = read_process(host.id).map(|it| it.started);
        host.system = this_system();
        Some(host)
    }

    /// Whether this system can tell what has become of it.
    pub fn is_in_sight(&self) -> bool {
        self.started.is_some() && self.system == this_system()
    }

    pub fn is_gone(&self) -> bool {
        self.is_in_sight() && read_process(self.id).map(|it| it.started) != self.started
    }

    /// What the host has turned to after `time`, if it shows that. Claude Code says so, and Codex
    /// starts the command that it was allowed to run.
    pub fn status_since(&self, time: SystemTime) -> Option<HostStatus> {
        let Some(path) = &self.status_file else {
            let known = self.children.as_ref()?;
            let is_new = |child: &u32| !known.contains(child);
            let has_started = self.is_in_sight() && children_of(self.id).iter().any(is_new);
            return has_started.then_some(HostStatus::Busy);
        };
        let file: StatusFile = serde_json::from_str(&read_named(path)?.ok()?).ok()?;
        let updated = Duration::from_millis(file.status_updated_at);
        (SystemTime::UNIX_EPOCH.checked_add(updated)? > time).then_some(file.status)
    }
}

fn codex_above() -> Option<u32> {
    let mut id = read_process(std::process::id())?.parent;
    for _ in 0..MAX_ANCESTORS {
        let process = read_process(id)?;
        if process.name.starts_with("codex") {
            return Some(id);
        }
        id = process.parent;
    }
    None
}

/// None if it has ended, even if its parent has yet to hear of that.
fn read_process(id: u32) -> Option<ProcessInfo> {
    let text = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
    // The name may hold anything, even a bracket.
    let (name, rest) = text.split_once('(')?.1.rsplit_once(')')?;
    let fields = Vec::from_iter(rest.split_whitespace());
    if fields.first() == Some(&"Z") {
        return None;
    }
    Some(ProcessInfo {
        name: name.into(),
        parent: fields.get(1)?.parse().ok()?,
        started: fields.get(19)?.parse().ok()?,
    })
}

fn children_of(id: u32) -> Vec<u32> {
    let mut children = Vec::new();
    for thread in fs::read_dir(format!("/proc/{id}/task"))
        .into_iter()
        .flatten()
        .flatten()
    {
        let ids = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        children.extend(
            ids.split_whitespace()
                .filter_map(|it| it.parse::<u32>().ok()),
        );
    }
    children
}

fn this_system() -> Option<String> {
    let machine = fs::read_to_string("/proc/sys/kernel/hostname").ok()?;
    let namespace = fs::read_link("/proc/self/ns/pid").ok()?;
    Some(format!("{} {}", machine.trim(), namespace.display()))
}
