//! The outcome of comparing files on disk with what a workspace says of them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::{File, GateRun, SourceRequest};

/// The answer to a [`SourceRequest`]. A rule is silent about what is not in it, such as `INPUTS`
/// that are typed but not saved.
///
/// Hashing the sources is the slowest part of a check, so the server keeps this until the request
/// or one of the files changes.
#[derive(Debug, Default)]
pub struct SourceCheck {
    pub request: SourceRequest,
    /// The paths that were looked at.
    pub paths: BTreeSet<PathBuf>,
    /// The folders that were listed.
    pub folders: BTreeSet<PathBuf>,
    pub candidate: Candidate,
    /// For each note whose quote cannot be found, by path and quote, the reason.
    pub lost_quotes: HashMap<(String, String), String>,
    pub inputs: BTreeMap<(String, String), Verification>,
    pub runs: BTreeMap<GateRun, Verification>,
    pub dry_runs: BTreeMap<String, Verification>,
    /// None if `dispatch.json` is absent or was not wanted.
    pub dispatch: Option<File>,
}

impl SourceCheck {
    pub fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.folders.is_empty()
    }

    /// Whether a change at or under `path` could change the result.
    pub fn depends_on(&self, path: &Path) -> bool {
        // The paths are sorted, so if any lies under `path`, the first one from there on does.
        let first = self.paths.range(path.to_owned()..).next();
        first.is_some_and(|source| source.starts_with(path))
            || self.folders.contains(path)
            || path.parent().is_some_and(|it| self.folders.contains(it))
    }
}

/// The project files that the manifest lists.
#[derive(Debug, Default)]
pub struct Candidate {
    /// None unless the manifest is valid and agrees with the disk.
    pub digest: Option<String>,
    /// How the disk differs from the manifest, by path.
    pub problems: HashMap<String, String>,
}

/// Whether the disk bears out what is recorded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verification {
    Holds,
    /// With the reason.
    Fails(String),
    /// The files could not be judged as the engine would judge them, for this reason.
    Unknown(String),
}
