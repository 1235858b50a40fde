//! Reading one file, on the engine's terms.

use std::fs::{self, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use crate::model::artifact::MAX_FILE_BYTES;
use crate::workspace::ReadError;

/// The text of the regular file at `path`; none if there is no such file.
pub fn read_text(path: &Path) -> Option<Result<String, ReadError>> {
    let read = |(file, metadata): (fs::File, Metadata)| match usize::try_from(metadata.len()) {
        Ok(size @ ..=MAX_FILE_BYTES) => read_limited(file, size).and_then(refuse_lone_cr),
        _ => Err(ReadError::TooLarge),
    };
    Some(open_regular(path)?.and_then(read))
}

/// Refuses a text whose lines are parted by CR alone. An LF at the very end, which many tools add, parts none.
fn refuse_lone_cr(text: String) -> Result<String, ReadError> {
    let lines = text.trim_ascii_end().as_bytes();
    if memchr::memchr(b'\n', lines).is_none() && memchr::memchr(b'\r', lines).is_some() {
        return Err(ReadError::LoneCr);
    }
    Ok(text)
}

/// The text of a file that the user named, which may be a link or a pipe, and may end its lines in any way.
pub fn read_named(path: &Path) -> Option<Result<String, ReadError>> {
    match fs::File::open(path) {
        _ if path.is_dir() => None,
        Ok(file) => Some(read_limited(file, 0)),
        Err(error) => fault_unless_absent(&error).map(Err),
    }
}

/// Opens `path` if it is a regular file; none if it is absent.
pub(super) fn open_regular(path: &Path) -> Option<Result<(fs::File, Metadata), ReadError>> {
    let opened = no_surprises(OpenOptions::new().read(true)).open(path);
    match opened.and_then(|file| Ok((file.metadata()?, file))) {
        Ok(_) if cfg!(not(unix)) && path.is_symlink() => Some(Err(ReadError::Link)),
        Ok((metadata, file)) if metadata.is_file() => Some(Ok((file, metadata))),
        Ok(_) => Some(Err(ReadError::NotRegular)),
        Err(error) => match fs::symlink_metadata(path) {
            Ok(metadata) if metadata.is_symlink() => Some(Err(ReadError::Link)),
            Ok(metadata) if !metadata.is_file() => Some(Err(ReadError::NotRegular)),
            _ => fault_unless_absent(&error).map(Err),
        },
    }
}

/// Makes `options` fail on a link, and not wait for the other end of a FIFO.
pub(super) fn no_surprises(options: &mut OpenOptions) -> &mut OpenOptions {
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(options, libc::O_NOFOLLOW | libc::O_NONBLOCK);
    options
}

pub(super) fn fault_unless_absent(error: &io::Error) -> Option<ReadError> {
    (!matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory))
        .then(|| ReadError::Io(error.to_string()))
}

/// All of `file` as text, unless it is over the limit or is no text.
pub fn read_limited(file: impl Read, expected_size: usize) -> Result<String, ReadError> {
    let mut bytes = Vec::with_capacity(expected_size + 1);
    file.take(MAX_FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| ReadError::Io(error.to_string()))?;
    let line_of =
        |bytes: &[u8], offset: usize| memchr::memchr_iter(b'\n', &bytes[..offset]).count() + 1;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(ReadError::TooLarge);
    }
    if let Some(offset) = memchr::memchr(0, &bytes) {
        return Err(ReadError::Nul {
            line: line_of(&bytes, offset),
        });
    }
    String::from_utf8(bytes).map_err(|error| ReadError::NotUtf8 {
        line: line_of(error.as_bytes(), error.utf8_error().valid_up_to()),
    })
}
