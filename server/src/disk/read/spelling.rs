//! One name for each file under a root, on a disk that takes several.
//!
//! Windows and macOS open `work/Seed-Swap` when the folder is `work/seed-swap`, and macOS takes `é`
//! for `e` with a combining accent. We compare paths by their bytes, so such a path would select no
//! finding, or count as a second workspace.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::disk::waiting::read_dir_patiently;
use crate::workspace::layout::{ARCHIVE, ROOT, ROOT_FILES, SPECS, WORK};

/// `path` as the loader would spell it, from its `.devrites` down. What does not exist stays as it
/// is, and no link is resolved.
pub fn respelt(path: &Path) -> PathBuf {
    let is_root = |folder: &&Path| {
        let name = folder.file_name();
        name.is_some_and(|name| name.eq_ignore_ascii_case(ROOT))
    };
    let Some(project) = path.ancestors().find(is_root).and_then(Path::parent) else {
        return path.into();
    };
    let mut respelt = project.to_owned();
    for (depth, name) in path.iter().skip(project.iter().count()).enumerate() {
        let listed = listed_name(&respelt, name);
        // The loader opens these by its own names, however the disk lists them.
        let fixed_names = match depth {
            0 => vec![ROOT],
            1 => [&[WORK, ARCHIVE, SPECS][..], &ROOT_FILES].concat(),
            _ => Vec::new(),
        };
        let fixed = fixed_names.into_iter().find(|fixed| {
            listed.eq_ignore_ascii_case(fixed) && listed_name(&respelt, fixed.as_ref()) == listed
        });
        respelt.push(fixed.map_or(listed, OsString::from));
    }
    respelt
}

/// The name under which `folder` lists what `name` opens.
fn listed_name(folder: &Path, name: &OsStr) -> OsString {
    let path = folder.join(name);
    if !may_be_alias(folder, name) || path.symlink_metadata().is_err() {
        return name.into();
    }
    let mut others = Vec::new();
    for entry in read_dir_patiently(folder).into_iter().flatten().flatten() {
        let listed = entry.file_name();
        if listed == name {
            return listed;
        }
        others.push(listed);
    }
    let by_case = others.iter().find(|other| other.eq_ignore_ascii_case(name));
    let found = by_case.or_else(|| {
        let wanted = identity(&path)?;
        let is_same = |other: &&OsString| identity(&folder.join(other)).as_ref() == Some(&wanted);
        others.iter().find(is_same)
    });
    found.map_or_else(|| name.into(), OsString::clone)
}

/// Saves listing `folder` on a disk that tells the cases apart.
fn may_be_alias(folder: &Path, name: &OsStr) -> bool {
    let exists = |spelling: OsString| folder.join(spelling).symlink_metadata().is_ok();
    !name.is_ascii() || (exists(name.to_ascii_uppercase()) && exists(name.to_ascii_lowercase()))
}

cfg_select! {
    unix => {
        fn identity(path: &Path) -> Option<(u64, u64)> {
            use std::os::unix::fs::MetadataExt;
            let metadata = path.symlink_metadata().ok()?;
            Some((metadata.dev(), metadata.ino()))
        }
    }
    _ => {
        /// Windows gives the long name for a short one such as `SEED-S~1`.
        fn identity(path: &Path) -> Option<String> {
            if path.is_symlink() {
                return None;
            }
            Some(std::fs::canonicalize(path).ok()?.to_string_lossy().to_lowercase())
        }
    }
}
