//! A file's next text, written beside it and ready to take its place.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// Dropping it removes the staged file.
pub(super) struct Staged {
    file: NamedTempFile,
    target: PathBuf,
}

impl Staged {
    /// Writes and syncs `text`. The caller holds the workspace lock.
    pub fn write(folder: &Path, name: &str, text: &str) -> io::Result<Self> {
        let target = folder.join(name);
        Self::remove_leftover(folder, name);
        let mut file = tempfile::Builder::new()
            .prefix(&staged_name(name))
            .rand_bytes(0)
            .tempfile_in(folder)?;
        file.as_file_mut().write_all(text.as_bytes())?;
        let original = fs::metadata(&target)?;
        #[cfg(unix)]
        keep_owner(file.as_file(), &original);
        file.as_file().set_permissions(original.permissions())?;
        file.as_file().sync_all()?;
        Ok(Self { file, target })
    }

    /// Removes what a killed writer left. The name is fixed, so leftovers never pile up.
    pub fn remove_leftover(folder: &Path, name: &str) {
        fs::remove_file(folder.join(staged_name(name))).ok();
    }

    pub fn rename_into_place(self) -> io::Result<()> {
        #[cfg(feature = "test-seams")]
        fail_once_if_asked(&self.target)?;
        self.file.persist(&self.target)?;
        // Syncing the folder makes the rename outlast a power cut. Not every system can do that,
        // and the file is in place either way, so a failure is ignored.
        if let Some(folder) = self.target.parent()
            && let Ok(folder) = File::open(folder)
        {
            folder.sync_all().ok();
        }
        Ok(())
    }
}

fn staged_name(name: &str) -> String {
    format!(".{name}.staged")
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

/// Without this, a resolve that runs as root would leave a file that its owner cannot write. Any
/// other user may not change a file's owner, so a failure is ignored.
#[cfg(unix)]
fn keep_owner(file: &File, original: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    if fchown(file, Some(original.uid()), Some(original.gid())).is_err() {
        fchown(file, None, Some(original.gid())).ok();
    }
}
