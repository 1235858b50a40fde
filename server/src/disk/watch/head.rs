//! Telling whether Git has put other files into a worktree, without running it.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::disk::read::discover::git_top_level;
use crate::disk::read::repository::{DOT_GIT, Repository, read_pointer};

const LOG: &str = "logs/HEAD";
const MAX_LOG_BYTES: u64 = 1 << 20;
/// A switch rewrites the first, and a merge or a reset one of the others, even with no log. A
/// repository that keeps its references in a table has only the last.
const OWN_FILES: [&str; 4] = ["HEAD", "ORIG_HEAD", "MERGE_HEAD", "reftable/tables.list"];
const STASH: &str = "refs/stash";

/// Where `HEAD` and the stash of a worktree stood.
#[derive(Serialize, Deserialize)]
pub struct HeadMark {
    /// The worktree's own part of the repository.
    folder: PathBuf,
    stash: PathBuf,
    fingerprint: u64,
    log_length: u64,
}

impl HeadMark {
    /// None if `path` is in no repository.
    pub fn take(path: &Path) -> Option<Self> {
        let top = git_top_level(path)?;
        let (folder, stash) = match read_pointer(top) {
            Some(record) => (record, Repository::of_worktree(top).folder.join(STASH)),
            None => (top.join(DOT_GIT), top.join(DOT_GIT).join(STASH)),
        };
        Some(Self {
            fingerprint: fingerprint(&folder, &stash),
            log_length: fs::metadata(folder.join(LOG)).map_or(0, |it| it.len()),
            folder,
            stash,
        })
    }

    /// Whether either has moved since. A commit does not count, since it changes no file.
    pub fn has_moved(&self) -> bool {
        let is_commit = |line: &str| {
            line.split_once('\t')
                .is_some_and(|it| it.1.starts_with("commit"))
        };
        fingerprint(&self.folder, &self.stash) != self.fingerprint
            || !self.new_log().unwrap_or_default().lines().all(is_commit)
    }

    fn new_log(&self) -> Option<String> {
        let mut file = fs::File::open(self.folder.join(LOG)).ok()?;
        file.seek(SeekFrom::Start(self.log_length)).ok()?;
        let mut bytes = Vec::new();
        file.take(MAX_LOG_BYTES).read_to_end(&mut bytes).ok()?;
        Some(String::from_utf8_lossy(&bytes).into())
    }
}

fn fingerprint(folder: &Path, stash: &Path) -> u64 {
    let mut hasher = DefaultHasher::new();
    for path in OWN_FILES
        .map(|name| folder.join(name))
        .iter()
        .map(PathBuf::as_path)
        .chain([stash])
    {
        let metadata = fs::metadata(path).ok();
        metadata
            .map(|it| (it.len(), it.modified().ok()))
            .hash(&mut hasher);
    }
    hasher.finish()
}
