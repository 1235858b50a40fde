//! The work that the state hands to other threads, and what comes back. All of it is owned values.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use super::converter::Converter;
use super::scope::Address;
use super::summary::{Dependencies, Summary};
use crate::disk::UnreadableRoot;
use crate::project::Project;
use crate::workspace::{ExternalInputs, RequiredInputs, Shared, SourceCheck, Workspace};

/// Jobs are numbered in the order in which they are handed out.
pub type JobNumber = u64;

pub enum Job {
    FindRoots(RootsJob),
    LoadShared(SharedJob),
    LoadWorkspace(Box<WorkspaceJob>),
    /// The root that it was about is served no more.
    Skip,
}

/// Find the root at or above each of the client's workspace folders.
pub struct RootsJob {
    pub folders: BTreeSet<PathBuf>,
    /// Whether to find the roots of their other worktrees too.
    pub wants_worktrees: bool,
    /// The roots that have an open file. Their worktrees count too.
    pub open_roots: BTreeSet<PathBuf>,
}

pub struct SharedJob {
    pub root: PathBuf,
    pub lists_workspaces: bool,
    /// The files that were just opened, whose modification times are wanted.
    pub just_opened: Vec<PathBuf>,
}

pub struct WorkspaceJob {
    pub folder: PathBuf,
    pub on_disk: Project,
    /// The same with the unsaved edits to shared files.
    pub shown: Project,
    pub converter: Arc<Converter>,
    /// An earlier look at the project files that the seal names, if none has changed since.
    pub known_sources: Option<Arc<SourceCheck>>,
    pub keeps_files: bool,
    pub wants_summary: bool,
    /// What the rules need for the workspace with its unsaved edits.
    pub required_by_edits: Option<RequiredInputs>,
    pub just_opened: Vec<PathBuf>,
}

pub enum JobResult {
    Roots(FoundRoots),
    Shared(SharedResult),
    Workspace(Box<WorkspaceResult>),
    /// The watches that were asked for are in place.
    Watching,
    Skipped,
    /// The job panicked, and there is nothing to show for it.
    Failed,
}

#[derive(Default)]
pub struct FoundRoots {
    pub roots: Vec<Address>,
    pub in_other_worktrees: Vec<Address>,
    pub unreadable: BTreeSet<UnreadableRoot>,
    /// The folders in which a `.devrites` or a worktree may appear later.
    pub projects: BTreeSet<PathBuf>,
}

pub type ModificationTimes = Vec<(PathBuf, SystemTime)>;

pub struct SharedResult {
    pub shared: Shared,
    pub workspaces: Option<Vec<PathBuf>>,
    /// Where the root leads, if it is a link.
    pub link_target: Option<PathBuf>,
    pub modified: ModificationTimes,
    pub has_failed: bool,
}

pub struct WorkspaceResult {
    pub folder: PathBuf,
    pub dependencies: Dependencies,
    /// None if none was wanted, or if there is no live workspace in the folder.
    pub summary: Option<Summary>,
    pub files: Option<WorkspaceFiles>,
    pub modified: ModificationTimes,
    pub has_failed: bool,
}

/// A workspace that has an open file, as it is on disk.
pub struct WorkspaceFiles {
    pub workspace: Workspace,
    /// What the rules need from outside the saved files, and what they got.
    pub for_saved: (RequiredInputs, Arc<ExternalInputs>),
    /// The same for the unsaved edits, if those need something else.
    pub for_edits: Option<(RequiredInputs, Arc<ExternalInputs>)>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum WatchChange {
    /// Watch this root at any depth, anew if it was watched before.
    Root(PathBuf),
    /// Watch what is directly in this folder.
    Folder(PathBuf),
    Stop(PathBuf),
}
