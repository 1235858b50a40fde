//! Looking at the files below one folder. No link is followed unasked, and no path leads out of it.

use std::collections::BTreeSet;
use std::fs::{self, FileType, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use crate::disk::file::{is_absent, open_regular};
use crate::disk::waiting::read_dir_patiently;
use crate::model::relative_path;
use crate::workspace::{ReadError, SourceCheck, layout};

/// The most entries that are listed for one workspace, over all its folders.
const MAX_ENTRIES: usize = 100_000;

/// Why a path cannot be used. Each message continues a sentence that starts with the path.
#[derive(Debug, thiserror::Error)]
pub enum TreeError {
    #[error("does not exist")]
    Absent,
    #[error("may lead out of the project")]
    Escapes,
    #[error("is, or lies behind, a symbolic link")]
    SymbolicLink,
    #[error("lies below something that is no folder")]
    ParentIsNoFolder,
    #[error("takes the listing over the limit of 100,000 entries")]
    TooManyEntries,
    #[error("{0}")]
    Unreadable(ReadError),
}

impl From<io::Error> for TreeError {
    fn from(error: io::Error) -> Self {
        Self::Unreadable(ReadError::Io(error.to_string()))
    }
}

/// Takes paths with `/` from its top folder, and remembers what it has looked at.
pub struct Tree<'a> {
    top: &'a Path,
    paths: BTreeSet<PathBuf>,
    folders: BTreeSet<PathBuf>,
    entry_count: usize,
}

impl<'a> Tree<'a> {
    pub fn new(top: &'a Path) -> Self {
        Self {
            top,
            paths: BTreeSet::new(),
            folders: BTreeSet::new(),
            entry_count: 0,
        }
    }

    /// Notes in `check` where a change could change a result. The server watches those places.
    pub fn record_visits(mut self, check: &mut SourceCheck) {
        check.paths.append(&mut self.paths);
        check.folders.append(&mut self.folders);
    }

    /// What is at `path`, if anything. Each folder on the way must be a real folder.
    pub fn metadata(&mut self, path: &str) -> Result<Option<Metadata>, TreeError> {
        if relative_path::may_escape(path) {
            return Err(TreeError::Escapes);
        }
        let full_path = self.full_path(path);
        self.paths.insert(full_path.clone());
        for (end, _) in path.match_indices('/') {
            let Some(folder) = metadata_unless_link(&self.top.join(&path[..end]))? else {
                return Ok(None);
            };
            if !folder.is_dir() {
                return Err(TreeError::ParentIsNoFolder);
            }
        }
        metadata_unless_link(&full_path)
    }

    /// The names and kinds in the folder at `path`, which [`Self::metadata`] or a listing has shown
    /// to be a real one.
    pub fn list(&mut self, path: &str) -> Result<Vec<(String, FileType)>, TreeError> {
        let folder = self.full_path(path);
        self.folders.insert(folder.clone());
        let mut entries = Vec::new();
        for entry in read_dir_patiently(&folder)? {
            self.entry_count += 1;
            if self.entry_count > MAX_ENTRIES {
                return Err(TreeError::TooManyEntries);
            }
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            entries.push((name, entry.file_type()?));
        }
        Ok(entries)
    }

    /// The path of the real folder to which the link at `path` leads. None if it leads to no folder.
    pub fn linked_folder(&mut self, path: &str) -> Result<Option<String>, TreeError> {
        let Ok(target) = dunce::canonicalize(self.top.join(path)) else {
            return Ok(None);
        };
        if !target.is_dir() {
            return Ok(None);
        }
        let top = dunce::canonicalize(self.top)?;
        if !target.starts_with(&top) {
            return Err(TreeError::Escapes);
        }
        let real = layout::relative(&target, &top);
        self.paths.insert(self.full_path(&real));
        Ok(Some(real))
    }

    /// Opens the regular file at `path`. Like [`Self::list`], it trusts the folders on the way.
    pub fn open(&self, path: &str) -> Result<(fs::File, Metadata), TreeError> {
        match open_regular(&self.top.join(path)) {
            Some(opened) => opened.map_err(TreeError::Unreadable),
            None => Err(TreeError::Absent),
        }
    }

    fn full_path(&self, path: &str) -> PathBuf {
        self.top.join(path).components().collect()
    }
}

fn metadata_unless_link(path: &Path) -> Result<Option<Metadata>, TreeError> {
    match fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_symlink() => Err(TreeError::SymbolicLink),
        Ok(metadata) => Ok(Some(metadata)),
        Err(error) if is_absent(&error) => Ok(None),
        Err(error) => Err(error.into()),
    }
}
