//! A file as the disk has it, and as an editor has it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Document, Location};

/// Why a file or folder cannot be read. Each message follows the word "it".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize, serde::Deserialize)]
pub enum ReadError {
    #[error("is not UTF-8 (the first bad byte is on line {line})")]
    NotUtf8 { line: usize },
    #[error("has a NUL byte on line {line}, as UTF-16 and binary files do")]
    Nul { line: usize },
    #[error("has lines that end in a lone CR, so the engine reads them as one")]
    LoneCr,
    #[error("is over the limit of 1 MiB")]
    TooLarge,
    #[error("is a symbolic link")]
    Link,
    #[error("is not a regular file")]
    NotRegular,
    #[error("cannot be read: {0}")]
    Io(String),
}

impl ReadError {
    pub const fn remedy(&self) -> &'static str {
        match self {
            Self::NotUtf8 { .. } | Self::Nul { .. } => "save it as UTF-8 text",
            Self::LoneCr => "save it with LF or CRLF line endings",
            Self::TooLarge => "shorten it, or move the bulk into a subfolder",
            Self::Link => "replace the link with what it points to; the engine follows no links",
            Self::NotRegular => "put an ordinary file in its place",
            Self::Io(_) => "check its permissions, and those of its folder",
        }
    }
}

/// A file that exists on disk, in an editor, or both.
#[derive(Clone, Debug, PartialEq)]
pub struct File {
    /// What the user sees: the unsaved text if there is one, else the disk's. Empty if the file has
    /// a read error.
    shown: Arc<Document>,
    /// The disk's text.
    saved: Option<Arc<Document>>,
    /// The text from which the unsaved edits started.
    base: Option<Arc<Document>>,
    pub read_error: Option<ReadError>,
}

impl File {
    pub fn read(path: PathBuf, text: Result<String, ReadError>) -> Self {
        match text {
            Ok(text) => {
                let shown = Document::new(path, text);
                Self {
                    saved: Some(shown.clone()),
                    shown,
                    base: None,
                    read_error: None,
                }
            }
            Err(read_error) => Self {
                shown: Document::new(path, String::new()),
                saved: None,
                base: None,
                read_error: Some(read_error),
            },
        }
    }

    /// `on_disk` with an editor's unsaved text laid over it. A read error of the disk's bytes
    /// stays.
    pub fn edited(
        on_disk: Option<&Self>,
        unsaved: Arc<Document>,
        base: Option<Arc<Document>>,
    ) -> Self {
        let saved = on_disk.and_then(|file| file.saved.clone());
        let read_error = on_disk.and_then(|file| file.read_error.clone());
        Self {
            shown: unsaved,
            base: base.or_else(|| saved.clone()),
            saved,
            read_error,
        }
    }

    pub fn path(&self) -> &Path {
        self.shown.path()
    }

    /// The text to check, unless the file cannot be read.
    pub fn document(&self) -> Option<&Arc<Document>> {
        if self.read_error.is_some() {
            None
        } else {
            Some(&self.shown)
        }
    }

    /// The disk's text, from which digests are made.
    pub const fn saved(&self) -> Option<&Arc<Document>> {
        self.saved.as_ref()
    }

    /// The text before the unsaved edits, if there are any.
    pub const fn base(&self) -> Option<&Arc<Document>> {
        self.base.as_ref()
    }

    /// Where a finding about the whole file goes.
    pub fn first_line(&self) -> Location {
        self.shown.first_line()
    }
}
