//! The locks that the DevRites engines take too. Each is a `flock` on an empty file.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::error::WriteError;
use crate::disk::file::refuse_links_and_blocking;
use crate::disk::waiting::Deadline;
use crate::workspace::{ReadError, layout};

pub const LOCK_FILE: &str = ".lock";
/// Current engines keep their locks in this folder of the root. Older ones lock a file in the
/// workspace.
const LOCKS_FOLDER: &str = ".locks";

/// Takes both locks of the workspace in `folder`. They are held until the files are dropped.
pub fn lock_workspace(folder: &Path, deadline: Deadline) -> Result<Vec<File>, WriteError> {
    let mut held = vec![lock(folder.join(LOCK_FILE), deadline)?];
    let (Some(root), Some(slug)) = (layout::root_of(folder), folder.file_name()) else {
        return Ok(held);
    };
    let locks = root.join(LOCKS_FOLDER);
    if locks.symlink_metadata().is_ok() {
        let features = locks.join("features");
        let own = features.join(slug);
        for folder in [&locks, &features, &own] {
            create_real_folder(folder)?;
        }
        held.push(lock(own.join(LOCK_FILE), deadline)?);
    }
    Ok(held)
}

fn create_real_folder(folder: &Path) -> Result<(), WriteError> {
    if folder.is_symlink() {
        return Err(WriteError::Unreadable(folder.into(), ReadError::Link));
    }
    match fs::create_dir(folder) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => {
            Err(WriteError::Io(folder.into(), error))
        }
        _ => Ok(()),
    }
}

fn lock(path: PathBuf, deadline: Deadline) -> Result<File, WriteError> {
    let file = match open_lock_file(&path) {
        Ok(file) => file,
        Err(error) => return Err(WriteError::Io(path, error)),
    };
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(cannot_lock(path, error)),
            Err(TryLockError::WouldBlock) if deadline.has_passed() => {
                return Err(WriteError::Locked(path));
            }
            Err(TryLockError::WouldBlock) => Deadline::pause(),
        }
    }
}

fn cannot_lock(path: PathBuf, error: io::Error) -> WriteError {
    if is_in_wsl(&path) {
        WriteError::InWsl(path)
    } else {
        WriteError::CannotLock(path, error)
    }
}

/// Whether Windows reaches `path` through the share of a Linux system, which has no locks.
fn is_in_wsl(path: &Path) -> bool {
    let path = path.to_string_lossy().to_ascii_lowercase();
    let share = path.strip_prefix(r"\\?\unc\").or(path.strip_prefix(r"\\"));
    share.is_some_and(|share| share.starts_with(r"wsl$\") || share.starts_with(r"wsl.localhost\"))
}

fn open_lock_file(path: &Path) -> io::Result<File> {
    // Only on Unix does the open itself refuse a link.
    if cfg!(not(unix)) && path.is_symlink() {
        return Err(io::Error::other("it is a symbolic link"));
    }
    let open = |write| {
        refuse_links_and_blocking(OpenOptions::new().read(true).write(write).create(write))
            .open(path)
    };
    // Another user, such as an agent in a container, may own the file. Reading it is enough for a
    // lock.
    open(true).or_else(|error| open(false).map_err(|_| error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_that_fails_in_wsl_says_to_run_there() {
        for (path, says_so) in [
            (r"\\wsl$\Ubuntu\beds\.lock", true),
            (r"\\?\UNC\WSL.localhost\Ubuntu\beds\.lock", true),
            (r"\\nas\wsl$\beds\.lock", false),
        ] {
            let message = cannot_lock(path.into(), ErrorKind::Unsupported.into()).to_string();
            assert_eq!(message.contains("inside WSL"), says_so, "{message}");
        }
    }
}
