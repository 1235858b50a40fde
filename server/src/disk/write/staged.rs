//! A file's next text, written beside it and ready to take its place.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::error::WriteError;
use super::settle::is_unchanged;
use crate::disk::file::{copy_access, unless_unsupported};
use crate::disk::waiting::{Deadline, RENAME_TIMEOUT, may_be_held_against_renaming};

/// Dropping it removes the staged file, unless that has been renamed.
pub struct Staged {
    path: PathBuf,
    target: PathBuf,
}

impl Staged {
    /// Writes and syncs `text`. The caller holds the workspace lock.
    pub fn write(folder: &Path, name: &str, text: &str) -> io::Result<Self> {
        Self::remove_leftover(folder, name);
        let staged = Self {
            path: staged_path(folder, name),
            target: folder.join(name),
        };
        let mut file = create_private(&staged.path)?;
        file.write_all(text.as_bytes())?;
        copy_access(&file, &fs::metadata(&staged.target)?)?;
        sync(&file)?;
        Ok(staged)
    }

    /// Removes what a killed writer left. The name is fixed, so leftovers never pile up.
    pub fn remove_leftover(folder: &Path, name: &str) {
        fs::remove_file(staged_path(folder, name)).ok();
    }

    /// Puts the file in its target's place, waiting a while for a program that holds the target.
    ///
    /// `expected` has the names of files in the same folder, each with its text. False, with nothing
    /// renamed, if one no longer has that text.
    pub fn rename_unless_changed(&self, expected: &[(&str, &str)]) -> Result<bool, WriteError> {
        let deadline = Deadline::after(RENAME_TIMEOUT);
        loop {
            // Before every try, since the program that held the file may have written to it.
            for (name, text) in expected {
                if !is_unchanged(&self.target.with_file_name(name), text) {
                    return Ok(false);
                }
            }
            match self.rename() {
                Ok(()) => return Ok(true),
                Err(error) if !may_be_held_against_renaming(&error) => {
                    return Err(WriteError::Io(self.target.clone(), error));
                }
                Err(error) if deadline.has_passed() => {
                    return Err(WriteError::Held(self.target.clone(), error));
                }
                Err(_) => Deadline::pause(),
            }
        }
    }

    fn rename(&self) -> io::Result<()> {
        #[cfg(feature = "test-seams")]
        fail_once_if_asked(&self.target)?;
        fs::rename(&self.path, &self.target)
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}

/// Makes the renames in `folder` outlast a power cut. Not every system can do that, and the files
/// are in place either way, so a failure is ignored.
pub fn sync_folder(folder: &Path) {
    if let Ok(folder) = File::open(folder) {
        sync(&folder).ok();
    }
}

/// Whether a file called `name` is about to be renamed over another: our `.state.md.staged`, or the
/// engine's `.state.md.tmp-123`.
pub fn is_staged(name: &str) -> bool {
    name.starts_with('.') && (name.ends_with(".staged") || name.contains(".tmp-"))
}

fn staged_path(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!(".{name}.staged"))
}

/// Nobody else may read the file until it has the permissions of its target.
fn create_private(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

fn sync(file: &File) -> io::Result<()> {
    finish_sync(file, file.sync_all())
}

/// A mount that lacks the `full_sync` is no reason to refuse a write.
#[cfg_attr(not(unix), expect(unused_variables))]
fn finish_sync(file: &File, full_sync: io::Result<()>) -> io::Result<()> {
    match full_sync {
        // On macOS that was `F_FULLFSYNC`, which SMB mounts refuse. They take a plain `fsync`.
        #[cfg(unix)]
        Err(error) if crate::disk::file::is_unsupported(&error) => {
            unless_unsupported(rustix::fs::fsync(file).map_err(io::Error::from))
        }
        outcome => unless_unsupported(outcome),
    }
}

/// Lets a test fail one of the two renames. Permissions could only fail both, since the files share
/// a folder.
#[cfg(feature = "test-seams")]
fn fail_once_if_asked(target: &Path) -> io::Result<()> {
    static FAILED: std::sync::OnceLock<()> = std::sync::OnceLock::new();
    let is_asked =
        std::env::var_os("DEVRITES_TEST_FAILED_RENAME").is_some_and(|name| target.ends_with(name));
    if is_asked && FAILED.set(()).is_ok() {
        Err(io::ErrorKind::ResourceBusy.into())
    } else {
        Ok(())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn after_error(code: i32) -> io::Result<()> {
        let file = tempfile::tempfile().unwrap();
        finish_sync(&file, Err(io::Error::from_raw_os_error(code)))
    }

    #[test]
    fn a_sync_that_the_mount_lacks_is_no_obstacle() {
        assert!(after_error(libc::ENOTSUP).is_ok());
        assert!(after_error(libc::EINVAL).is_ok());
    }

    #[test]
    fn a_sync_that_fails_is_an_error() {
        assert_eq!(
            after_error(libc::EIO).unwrap_err().raw_os_error(),
            Some(libc::EIO)
        );
    }
}
