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

use super::watches::WatchRequest;
use crate::lsp::capabilities::ClientCapabilities;
use crate::lsp::scope::Address;
use crate::lsp::snapshot::Snapshot;
use crate::lsp::summary::{SummaryJob, SummaryResult};
use crate::views::Grace;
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
    /// The hook has noted whose turn it is in this workspace, which may be none of ours.
    TurnChanged(PathBuf),
    /// The system cannot watch any more, for this reason, and the disk is polled from now on.
    WatchingFailed(String),
    /// The watcher has made these changes.
    Watching(WatchRequest),
    /// The background thread has finished its batch.
    Summarized(Vec<SummaryResult>),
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
    /// Only the next flush, after which the roots are known and every open file has been read.
    Flush,
    /// That every workspace which is dirty by now has been read.
    DirtyWorkspaces,
}

impl Need {
    pub fn address(&self) -> Option<&Address> {
        match self {
            Self::Snapshot(address) | Self::Reread(address) => Some(address),
            Self::Status(address) => address.as_ref(),
            Self::Flush | Self::DirtyWorkspaces => None,
        }
    }
}

pub struct WrittenFile {
    pub path: PathBuf,
    /// The buffers whose edits are in its new text, each as it was then.
    pub settled: Vec<(Url, Arc<Document>)>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Timer {
    /// The status may have changed.
    Status,
    /// A shared file is being edited, and the closed workspaces have yet to follow.
    SharedEdits,
    /// A workspace has had time to finish the write that left it stuck.
    Stuck(Grace),
    /// The status of the workspace in this folder has changed by the mere passing of time.
    Reread(PathBuf),
    /// The same after a short while, for a look at an agent's host. It must not wait for a long
    /// timer that runs already.
    HostCheck(PathBuf),
}

pub enum Effect {
    Publish(PublishDiagnosticsParams),
    ShowMessage(MessageType, String),
    /// The notification's parameters, as JSON text.
    StatusChanged(String),
    RefreshLenses,
    RefreshHints,
    /// Bring this buffer up to the disk.
    Mirror(Url, WorkspaceEdit),
    /// Show the progress of reading this many workspaces.
    ReportProgress(usize),
    /// Run these jobs one after the other, on the background thread.
    Summarize(Vec<SummaryJob>),
    Watch(WatchRequest),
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
            Self::Watching(request) => write!(f, "watching for {:?}", request.owners),
            Self::Summarized(results) => write!(f, "read {} workspaces", results.len()),
            Self::TurnChanged(folder) => write!(f, "the turn changed in {}", folder.display()),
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
            Self::RefreshHints => write!(f, "refresh the inlay hints"),
            Self::Mirror(uri, _) => write!(f, "bring {uri} up to the disk"),
            Self::ReportProgress(total) => write!(f, "show the progress of {total} workspaces"),
            Self::Summarize(jobs) => {
                let folders: Vec<&PathBuf> = jobs.iter().map(|job| &job.folder).collect();
                write!(f, "read in the background: {folders:?}")
            }
            Self::Watch(request) => write!(f, "watch {:?}", request.changes),
            Self::StartTimer(timer, delay) => write!(f, "start the timer {timer:?} for {delay:?}"),
            Self::Answer(ticket, _) => write!(f, "answer request {ticket}"),
        }
    }
}
