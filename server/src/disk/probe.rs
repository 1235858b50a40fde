//! Small facts about a path that the server needs besides a file's text.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::model::relative_path;
use crate::workspace::layout;

pub fn modification_time(path: &Path) -> Option<SystemTime> {
    fs::symlink_metadata(path).ok()?.modified().ok()
}

/// Where the link `root` leads, even if nothing is there at the moment. None if it is no link.
pub fn link_target(root: &Path) -> Option<PathBuf> {
    let written = fs::read_link(root).ok()?;
    let target = layout::project_of(root).join(written);
    let without_detours = || PathBuf::from(relative_path::cleaned(&target.to_string_lossy()));
    Some(dunce::canonicalize(&target).unwrap_or_else(|_| without_detours()))
}
