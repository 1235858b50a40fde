//! Telling cheaply whether a folder has changed. The hook asks twice for each shell command of an
//! agent, so nothing here lists `work/`.

use std::fs::{self, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::time::SystemTime;

use crate::disk::file::read_text;
use crate::disk::waiting::read_dir_patiently;
use crate::model::artifact::{QUESTIONS, STATE};
use crate::model::journal::{JOURNAL, JOURNAL_FOLDER};
use crate::workspace::layout::{ACTIVE, AFK, ROOT_FILES};

/// A number that changes when one of the [`ROOT_FILES`] does.
pub fn of_root(root: &Path) -> u64 {
    let mut hasher = DefaultHasher::new();
    for name in ROOT_FILES {
        let path = root.join(name);
        if name == ACTIVE || name == AFK {
            hash_text(&path, &mut hasher);
        } else if let Ok(metadata) = fs::symlink_metadata(path) {
            name.hash(&mut hasher);
            hash_metadata(&metadata, &mut hasher);
        }
    }
    hasher.finish()
}

/// A number that changes when the journal, or anything directly in the workspace's `folder`, does.
pub fn of_workspace(folder: &Path) -> u64 {
    let Ok(entries) = read_dir_patiently(folder) else {
        return 0;
    };
    let mut sum: u64 = 0;
    for entry in entries.flatten() {
        let mut hasher = DefaultHasher::new();
        let name = entry.file_name();
        name.hash(&mut hasher);
        // Raising a counter keeps the file's size, and some file systems count time in seconds. So
        // the two guarded files are read.
        if name == STATE || name == QUESTIONS {
            hash_text(&entry.path(), &mut hasher);
        } else if name == JOURNAL_FOLDER {
            if let Ok(metadata) = fs::symlink_metadata(folder.join(JOURNAL)) {
                hash_metadata(&metadata, &mut hasher);
            }
        } else if let Ok(metadata) = entry.metadata() {
            hash_metadata(&metadata, &mut hasher);
        }
        // A sum, since the order of a listing may change.
        sum = sum.wrapping_add(hasher.finish());
    }
    sum
}

/// Whether `folder` was made at `time` or later. False where the system cannot tell.
pub fn is_made_since(folder: &Path, time: SystemTime) -> bool {
    let created = fs::symlink_metadata(folder).and_then(|metadata| metadata.created());
    created.is_ok_and(|created| created >= time)
}

fn hash_text(path: &Path, hasher: &mut DefaultHasher) {
    let text = read_text(path).map(|text| text.map_err(|error| error.to_string()));
    text.hash(hasher);
}

fn hash_metadata(metadata: &Metadata, hasher: &mut DefaultHasher) {
    (metadata.len(), metadata.modified().ok()).hash(hasher);
}
