//! Finding which release of DevRites is installed in a project.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use crate::disk::file::open_regular;
use crate::model::artifact::MAX_FILE_BYTES;
use crate::model::release::{Release, version_on};
use crate::workspace::layout;

/// None if the manifest is absent, cannot be read or names no version. The version stands near its
/// top, so the long list of files below is not read.
pub fn read_release(root: &Path) -> Option<Release> {
    let path = dunce::canonicalize(layout::install_manifest(root)).ok()?;
    let (file, _) = open_regular(&path)?.ok()?;
    for line in BufReader::new(file.take(MAX_FILE_BYTES as u64)).split(b'\n') {
        if let Some(version) = version_on(&String::from_utf8_lossy(&line.ok()?)) {
            return Release::parse(version);
        }
    }
    None
}
