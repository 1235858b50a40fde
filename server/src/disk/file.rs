//! One file: reading it, and who may. What the engine refuses to read is refused here too.

use std::fs::{self, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::waiting::open_patiently;
use crate::model::artifact::MAX_FILE_BYTES;
use crate::model::relative_path;
use crate::workspace::{Document, ReadError, layout};

/// The text of the regular file at `path`. None if there is no such file.
pub fn read_text(path: &Path) -> Option<Result<String, ReadError>> {
    let opened = open_regular(path)?;
    Some(opened.and_then(|(file, metadata)| read_opened(file, &metadata)))
}

/// The document at `path`. None if it is absent or cannot be read.
pub fn read_document(path: PathBuf) -> Option<Arc<Document>> {
    let text = read_text(&path)?.ok()?;
    Some(Document::new(path, text))
}

fn read_opened(file: fs::File, metadata: &Metadata) -> Result<String, ReadError> {
    let size = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
    if size > MAX_FILE_BYTES {
        return Err(ReadError::TooLarge);
    }
    let text = read_limited(file, size)?;
    if has_only_cr_line_endings(&text) {
        return Err(ReadError::LoneCr);
    }
    Ok(text)
}

/// An LF at the very end does not count, since many tools add one to any file.
fn has_only_cr_line_endings(text: &str) -> bool {
    let bytes = text.trim_ascii_end().as_bytes();
    memchr::memchr(b'\n', bytes).is_none() && memchr::memchr(b'\r', bytes).is_some()
}

/// The text of a file that the user named, such as a batch. It may be a link or a pipe, and may
/// have any line endings. None if there is no such file.
pub fn read_named(path: &Path) -> Option<Result<String, ReadError>> {
    let path = super::process::locate(path);
    if path.is_dir() {
        return None;
    }
    match fs::File::open(path) {
        Ok(file) => Some(read_limited(file, 0)),
        Err(error) if is_absent(&error) => None,
        Err(error) => Some(Err(ReadError::Io(error.to_string()))),
    }
}

/// Opens `path` if it is a regular file. None if it is absent.
pub fn open_regular(path: &Path) -> Option<Result<(fs::File, Metadata), ReadError>> {
    let (file, metadata) = match open_with_metadata(path) {
        Ok(opened) => opened,
        Err(error) => return explain_failed_open(path, &error).map(Err),
    };
    // Only on Unix does the open itself refuse a link.
    if cfg!(not(unix)) && path.is_symlink() {
        return Some(Err(ReadError::Link));
    }
    if !metadata.is_file() {
        return Some(Err(ReadError::NotRegular));
    }
    Some(Ok((file, metadata)))
}

fn open_with_metadata(path: &Path) -> io::Result<(fs::File, Metadata)> {
    let file =
        open_patiently(|| refuse_links_and_blocking(OpenOptions::new().read(true)).open(path))?;
    let metadata = file.metadata()?;
    Ok((file, metadata))
}

/// The system's own message for a link is "too many levels of symbolic links", so this looks at
/// what is there. None if nothing is.
fn explain_failed_open(path: &Path, error: &io::Error) -> Option<ReadError> {
    // Only elsewhere does a link that leads nowhere look absent.
    if cfg!(unix) && is_absent(error) {
        return None;
    }
    match fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_symlink() => Some(ReadError::Link),
        Ok(metadata) if !metadata.is_file() => Some(ReadError::NotRegular),
        _ if is_absent(error) => None,
        _ => Some(ReadError::Io(error.to_string())),
    }
}

/// Makes `options` fail on a link, and not wait for the other end of a FIFO.
pub fn refuse_links_and_blocking(options: &mut OpenOptions) -> &mut OpenOptions {
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(options, libc::O_NOFOLLOW | libc::O_NONBLOCK);
    options
}

/// Whether `error` only says that there is no such file.
pub fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// All of `file` as text, unless it is over the limit or is not text.
pub fn read_limited(file: impl Read, expected_size: usize) -> Result<String, ReadError> {
    let bytes = read_bytes(file.take(MAX_FILE_BYTES as u64 + 1), expected_size)
        .map_err(|error| ReadError::Io(error.to_string()))?;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(ReadError::TooLarge);
    }
    if let Some(offset) = memchr::memchr(0, &bytes) {
        let line = line_number(&bytes, offset);
        return Err(ReadError::Nul { line });
    }
    String::from_utf8(bytes).map_err(|error| {
        let line = line_number(error.as_bytes(), error.utf8_error().valid_up_to());
        ReadError::NotUtf8 { line }
    })
}

/// `read_to_end` alone takes two or three system calls for a small file. If we ask for one byte more
/// than is expected and get just the expected ones, that one call has shown the end.
fn read_bytes(mut file: impl Read, expected_size: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; expected_size + 1];
    let size = file.read(&mut bytes)?;
    bytes.truncate(size);
    if size != expected_size {
        file.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

fn line_number(bytes: &[u8], offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &bytes[..offset]).count() + 1
}

/// Gives `file` the owner and the permissions of `original`.
pub fn copy_access(file: &fs::File, original: &fs::Metadata) -> io::Result<()> {
    #[cfg(unix)]
    keep_owner(file, original);
    unless_unsupported(file.set_permissions(original.permissions()))
}

/// Without this, a resolve that runs as root would leave a file that its owner cannot write. Any
/// other user may not change a file's owner, so a failure is ignored.
#[cfg(unix)]
fn keep_owner(file: &fs::File, original: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    if fchown(file, Some(original.uid()), Some(original.gid())).is_err() {
        fchown(file, None, Some(original.gid())).ok();
    }
}

pub fn unless_unsupported(outcome: io::Result<()>) -> io::Result<()> {
    match outcome {
        Err(error) if is_unsupported(&error) => Ok(()),
        outcome => outcome,
    }
}

/// Whether `error` says that the file system lacks the operation, and not that it went wrong.
pub fn is_unsupported(error: &io::Error) -> bool {
    let codes = cfg_select! {
        unix => [libc::ENOTSUP, libc::EOPNOTSUPP, libc::ENOSYS, libc::EINVAL, libc::ENOTTY],
        // ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED.
        _ => [1, 50],
    };
    error
        .raw_os_error()
        .is_some_and(|code| codes.contains(&code))
}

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

#[cfg(test)]
mod tests {
    use super::*;

    /// A file may change between the look at its size and the read, and a pipe has no size.
    #[test]
    fn all_is_read_whatever_size_was_expected() {
        let text = "status: open\n";
        for expected_size in [0, 1, text.len() - 1, text.len(), text.len() + 1, 100] {
            let read = read_limited(text.as_bytes(), expected_size);
            assert_eq!(read.as_deref(), Ok(text), "{expected_size}");
        }
        let in_pieces = b"sta".chain(&b"tus"[..]).chain(&b": open\n"[..]);
        assert_eq!(read_limited(in_pieces, text.len()).as_deref(), Ok(text));
    }
}
