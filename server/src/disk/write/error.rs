//! Why a resolve did not reach the disk.

use std::io;
use std::path::PathBuf;

use crate::disk::waiting::WAIT_TIMEOUT;
use crate::resolve::ResolveError;
use crate::workspace::ReadError;

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error(transparent)]
    Refused(#[from] ResolveError),
    #[error("{} is not a workspace in .devrites/work/", .0.display())]
    NoWorkspace(PathBuf),
    #[error("{} is absent", .0.display())]
    Absent(PathBuf),
    #[error("{} {}; {}", .0.display(), .1, .1.remedy())]
    Unreadable(PathBuf, ReadError),
    #[error(
        "another program has held the lock {} for {} s; try again when it is done",
        .0.display(),
        WAIT_TIMEOUT.as_secs()
    )]
    Locked(PathBuf),
    #[error("cannot lock {}: {}", .0.display(), .1)]
    CannotLock(PathBuf, io::Error),
    #[error(
        "Windows cannot lock {}; run devrites-lsp, or your editor's server, inside WSL",
        .0.display()
    )]
    InWsl(PathBuf),
    #[error(
        "cannot replace {}, which is read-only or open in another program: {}",
        .0.display(),
        .1
    )]
    Held(PathBuf, io::Error),
    #[error(
        "{} is empty, and has stayed so for {} s; let the agent finish writing it, or restore it",
        .0.display(),
        WAIT_TIMEOUT.as_secs()
    )]
    Empty(PathBuf),
    #[error(
        "another program has had {} open for writing for {} s; try again when it is done",
        .0.display(),
        WAIT_TIMEOUT.as_secs()
    )]
    OpenForWriting(PathBuf),
    #[error("{} keeps changing; try again when the agent is idle", .0.display())]
    KeepsChanging(PathBuf),
    #[error("cannot write {}: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
    /// The cause, and the text that `questions.md` now has.
    #[error(
        "questions.md is written, but state.md is not: {0}. Repeat the same request to finish it"
    )]
    HalfDone(Box<Self>, String),
}
