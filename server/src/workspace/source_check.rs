//! The outcome of comparing the project's source files with what a seal says of them.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use super::document::Document;

/// Hashing the sources is the slowest part of a check, so the server keeps this until one of
/// `paths` changes, or one of the two files that name them.
#[derive(Debug, Default)]
pub struct SourceCheck {
    /// The `touched-files.md` that was compared.
    pub manifest: Option<Arc<Document>>,
    /// The `notes.md` that was compared.
    pub notes: Option<Arc<Document>>,
    /// The project files that were looked at.
    pub paths: BTreeSet<PathBuf>,
    pub candidate: Candidate,
    /// For each note whose quote cannot be found, by path and quote, the reason.
    pub lost_quotes: HashMap<(String, String), String>,
}

/// The project files that the manifest lists.
#[derive(Debug, Default)]
pub struct Candidate {
    /// None unless the manifest is valid and agrees with the disk.
    pub digest: Option<String>,
    /// How the disk differs from the manifest, by path.
    pub problems: HashMap<String, String>,
}
