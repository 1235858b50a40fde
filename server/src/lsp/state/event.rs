//! What can happen, and what the server does about it.

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use lsp_types::{
    DidChangeTextDocumentParams, MessageType, PublishDiagnosticsParams, TextDocumentItem, Url,
    WorkspaceEdit,
};

use crate::lsp::capabilities::ClientCapabilities;
use crate::lsp::jobs::{Job, JobNumber, JobResult, WatchChange};
use crate::lsp::scope::Address;
use crate::lsp::snapshot::Snapshot;
use crate::workspace::Document;

/// Tells one waiting request from another.
pub type Ticket = u64;

pub enum Event {
    Initialized(ClientCapabilities),
    GateSet(bool),
    WorktreesSet(bool),
    FoldersChanged {
        added: Vec<PathBuf>,
        removed: Vec<PathBuf>,
    },
    Opened {
        address: Address,
        item: TextDocumentItem,
        time: SystemTime,
    },
    Edited(DidChangeTextDocumentParams),
    Saved(Url),
    Closed(Url),
    /// The client has not carried out the edit that was to bring this buffer up to the disk.
    MirrorRefused(Url),
    /// A request waits, until [`Effect::Answer`] comes with its ticket.
    Requested(Ticket, Need),
    /// One of our commands has written these files of a workspace.
    Written(Vec<WrittenFile>),
    PathsChanged(BTreeSet<PathBuf>),
    /// The watcher has lost events, so anything may have changed.
    ChangesLost,
    /// The system cannot watch any more, for this reason, and the disk is polled from now on.
    WatchingFailed(String),
    JobFinished(JobNumber, JobResult),
    TimerFired(Timer),
}

/// What a request waits for.
#[derive(Debug)]
pub enum Need {
    /// The snapshot of the scope that holds this file.
    Snapshot(Address),
    /// That the scope which holds this file is read again, and published.
    Reread(Address),
    /// The same, and then the status.
    Status(Option<Address>),
    /// That the roots are known, with their shared files and the workspaces that have open files.
    Roots,
    /// That all the work which is queued by now is done.
    QueuedWork,
}

pub struct WrittenFile {
    pub path: PathBuf,
    pub text: String,
    /// The buffers whose edits are in that text, each as it was then.
    pub settled: Vec<(Url, Arc<Document>)>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Timer {
    /// The status may have changed.
    Status,
    /// A shared file is being edited, and the closed workspaces have yet to follow.
    SharedEdits,
    /// The workspace in this folder has had time to finish the write that left it stuck. The number
    /// says which time it got stuck.
    Stuck(PathBuf, u64),
}

pub enum Effect {
    Publish(PublishDiagnosticsParams),
    ShowMessage(MessageType, String),
    /// The notification's parameters, as JSON text.
    StatusChanged(String),
    RefreshLenses,
    /// Bring this buffer up to the disk.
    Mirror(Url, WorkspaceEdit),
    /// Show the progress of reading this many workspaces.
    ReportProgress(usize),
    /// Run these jobs one after the other, on a thread of their own.
    Run(Vec<(JobNumber, Job)>),
    Watch(JobNumber, Vec<WatchChange>),
    StartTimer(Timer, Duration),
    /// Let the request with this ticket go on.
    Answer(Ticket, Option<Arc<Snapshot>>),
}

/// One line for the log. It never holds the text of a file.
impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Initialized(client) => write!(f, "initialized: {client:?}"),
            Self::GateSet(gate) => write!(f, "gate set to {gate}"),
            Self::WorktreesSet(wanted) => write!(f, "worktrees set to {wanted}"),
            Self::FoldersChanged { added, removed } => {
                write!(f, "folders added: {added:?}, removed: {removed:?}")
            }
            Self::Opened { item, .. } => {
                write!(f, "opened {} at version {}", item.uri, item.version)
            }
            Self::Edited(params) => {
                write!(
                    f,
                    "edited {} to version {}",
                    params.text_document.uri, params.text_document.version
                )
            }
            Self::Saved(uri) => write!(f, "saved {uri}"),
            Self::Closed(uri) => write!(f, "closed {uri}"),
            Self::MirrorRefused(uri) => write!(f, "the client refused an edit to {uri}"),
            Self::Requested(ticket, need) => write!(f, "request {ticket} waits for {need:?}"),
            Self::Written(files) => write!(
                f,
                "wrote {:?}",
                Vec::from_iter(files.iter().map(|file| &file.path))
            ),
            Self::PathsChanged(paths) => write!(f, "changed on disk: {paths:?}"),
            Self::ChangesLost => write!(f, "the watcher lost changes"),
            Self::WatchingFailed(cause) => write!(f, "watching failed: {cause}"),
            Self::JobFinished(number, _) => write!(f, "job {number} finished"),
            Self::TimerFired(timer) => write!(f, "timer fired: {timer:?}"),
        }
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Publish(PublishDiagnosticsParams {
                uri,
                diagnostics,
                version,
            }) => {
                write!(
                    f,
                    "publish {} diagnostics for {uri} at version {version:?}",
                    diagnostics.len()
                )
            }
            Self::ShowMessage(kind, _) => write!(f, "show a message of kind {kind:?}"),
            Self::StatusChanged(json) => write!(f, "send a status of {} bytes", json.len()),
            Self::RefreshLenses => write!(f, "refresh the lenses"),
            Self::Mirror(uri, _) => write!(f, "bring {uri} up to the disk"),
            Self::ReportProgress(total) => write!(f, "show the progress of {total} workspaces"),
            Self::Run(jobs) => {
                write!(f, "run")?;
                for (number, job) in jobs {
                    match job {
                        Job::FindRoots(_) => write!(f, " job {number}: find the roots;")?,
                        Job::LoadShared(job) => write!(f, " job {number}: load {:?};", job.root)?,
                        Job::LoadWorkspace(job) => {
                            write!(f, " job {number}: load {:?};", job.folder)?
                        }
                        Job::Skip => {}
                    }
                }
                Ok(())
            }
            Self::Watch(number, changes) => write!(f, "run job {number}: watch {changes:?}"),
            Self::StartTimer(timer, delay) => write!(f, "start the timer {timer:?} for {delay:?}"),
            Self::Answer(ticket, _) => write!(f, "answer request {ticket}"),
        }
    }
}
