//! Reading the project's source files that a manifest and its notes name.

use std::collections::{BTreeMap, HashMap};
use std::fs::Metadata;
use std::io::{self, Read};

use memchr::memmem;

use super::tree::{Tree, TreeError};
use crate::model::digest::Digest;
use crate::model::manifest::ManifestRow;
use crate::model::notes::{Note, Notes};
use crate::model::relative_path;
use crate::text::excerpt;
use crate::workspace::{Candidate, ReadError};

const MAX_SOURCE_BYTES: u64 = 64 * 1024 * 1024;
const MAX_CANDIDATE_BYTES: u64 = 256 * 1024 * 1024;
const MAX_QUOTED_FILE_BYTES: u64 = 512 * 1024;
/// A file counts as binary if this many of its first bytes hold a NUL.
const BINARY_PROBE_BYTES: usize = 512;

/// What is wrong with a source file. Each message continues a sentence that starts with its path.
#[derive(Debug, thiserror::Error)]
enum SourceError {
    #[error("is listed as present, but does not exist")]
    ListedAsPresent,
    #[error("is listed as deleted, but exists")]
    ListedAsDeleted,
    #[error("is over the limit of 64 MiB")]
    TooLargeToHash,
    #[error("takes the listed files over 256 MiB in all")]
    TotalTooLarge,
    #[error("is a hard link to `{}`", excerpt(.0))]
    HardLink(String),
    #[error("is over the limit of 512 KiB")]
    TooLargeToQuote,
    #[error("is not text")]
    NotText,
    #[error("no longer holds the quote")]
    QuoteNotFound,
    #[error(transparent)]
    Path(#[from] TreeError),
}

impl From<io::Error> for SourceError {
    fn from(error: io::Error) -> Self {
        Self::Path(error.into())
    }
}

pub struct SourceReader<'t, 'a> {
    pub project: &'t mut Tree<'a>,
}

/// A volume and a file's number on it. Two hard links to one file have the same.
type FileId = (u64, u64);

/// What the rows of a manifest add up to so far.
#[derive(Default)]
struct ManifestTotals<'a> {
    bytes: u64,
    paths_by_file_id: HashMap<FileId, &'a str>,
}

impl SourceReader<'_, '_> {
    /// Compares the disk with the rows of a manifest, and hashes the files if the two agree.
    pub fn candidate(&mut self, rows: &[ManifestRow]) -> Candidate {
        let mut candidate = Candidate::default();
        let mut totals = ManifestTotals::default();
        for row in rows {
            if let Err(error) = self.check_row(row, &mut totals) {
                let path = row.path.to_owned();
                candidate.problems.insert(path, error.to_string());
            }
        }
        if !candidate.problems.is_empty() {
            return candidate;
        }

        let mut digest = Digest::default();
        digest
            .field("devrites-candidate-sha256")
            .field("v1")
            .field(rows.len().to_string());
        for row in rows {
            if let Err(error) = self.hash_row(row, &mut digest) {
                let path = row.path.to_owned();
                candidate.problems.insert(path, error.to_string());
                return candidate;
            }
        }
        candidate.digest = Some(digest.hex());
        candidate
    }

    fn check_row<'row>(
        &mut self,
        row: &ManifestRow<'row>,
        totals: &mut ManifestTotals<'row>,
    ) -> Result<(), SourceError> {
        let metadata = match self.project.metadata(row.path)? {
            Some(metadata) if row.is_present => metadata,
            Some(_) => return Err(SourceError::ListedAsDeleted),
            None if row.is_present => return Err(SourceError::ListedAsPresent),
            None => return Ok(()),
        };
        if !metadata.is_file() {
            return Err(TreeError::Unreadable(ReadError::NotRegular).into());
        }
        if metadata.len() > MAX_SOURCE_BYTES {
            return Err(SourceError::TooLargeToHash);
        }
        let was_within_limit = totals.bytes <= MAX_CANDIDATE_BYTES;
        totals.bytes += metadata.len();
        if let Some(id) = file_id(self.project, row.path, &metadata)
            && let Some(other_path) = totals.paths_by_file_id.insert(id, row.path)
        {
            return Err(SourceError::HardLink(other_path.to_owned()));
        }
        // Only the row that crosses the limit is reported, not every row after it.
        if was_within_limit && totals.bytes > MAX_CANDIDATE_BYTES {
            return Err(SourceError::TotalTooLarge);
        }
        Ok(())
    }

    fn hash_row(&self, row: &ManifestRow, digest: &mut Digest) -> Result<(), SourceError> {
        if !row.is_present {
            digest
                .field("deleted")
                .field(row.path)
                .field("absent")
                .field("0")
                .length(0);
            return Ok(());
        }
        let (file, metadata) = self.project.open(row.path)?;
        let mode = if is_executable(&metadata) { "1" } else { "0" };
        digest
            .field("present")
            .field(row.path)
            .field("regular")
            .field(mode)
            .length(metadata.len());
        // The file may have grown since it was checked.
        let length = metadata.len().min(MAX_SOURCE_BYTES);
        io::copy(&mut file.take(length), digest)?;
        Ok(())
    }

    /// For each note whose quote cannot be found, by path and quote, the reason.
    pub fn lost_quotes(&mut self, notes: &Notes) -> HashMap<(String, String), String> {
        // A file is read once for all its notes.
        let mut quotes_by_path: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (path, quote) in notes.notes.iter().filter_map(Note::anchor) {
            quotes_by_path.entry(path).or_default().push(quote);
        }
        let mut lost = HashMap::new();
        for (path, quotes) in quotes_by_path {
            let contents = self.read_quoted_file(&relative_path::cleaned(path));
            for quote in quotes {
                let error = match &contents {
                    Ok(text) if contains_quote(text, quote) => continue,
                    Ok(_) => &SourceError::QuoteNotFound,
                    Err(error) => error,
                };
                lost.insert((path.to_owned(), quote.to_owned()), error.to_string());
            }
        }
        lost
    }

    /// The text at `path` with its whitespace collapsed, so that reformatting loses no quote.
    fn read_quoted_file(&mut self, path: &str) -> Result<String, SourceError> {
        // `open` alone would follow a link to a folder.
        self.project.metadata(path)?;
        let (file, metadata) = self.project.open(path)?;
        if metadata.len() > MAX_QUOTED_FILE_BYTES {
            return Err(SourceError::TooLargeToQuote);
        }
        let mut bytes = Vec::new();
        file.take(MAX_QUOTED_FILE_BYTES).read_to_end(&mut bytes)?;
        if bytes.iter().take(BINARY_PROBE_BYTES).any(|&byte| byte == 0) {
            return Err(SourceError::NotText);
        }
        Ok(collapse_whitespace(&String::from_utf8_lossy(&bytes)))
    }
}

fn contains_quote(collapsed_text: &str, quote: &str) -> bool {
    let quote = collapse_whitespace(quote);
    memmem::find(collapsed_text.as_bytes(), quote.as_bytes()).is_some()
}

fn collapse_whitespace(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

cfg_select! {
    unix => {
        use std::os::unix::fs::MetadataExt;

        fn file_id(_: &Tree, _: &str, metadata: &Metadata) -> Option<FileId> {
            Some((metadata.dev(), metadata.ino()))
        }

        fn is_executable(metadata: &Metadata) -> bool {
            metadata.mode() & 0o111 != 0
        }
    }
    windows => {
        /// Windows numbers only an open file. One that cannot be opened is reported when it is hashed.
        fn file_id(project: &Tree, path: &str, _: &Metadata) -> Option<FileId> {
            let (file, _) = project.open(path).ok()?;
            let facts = winapi_util::file::information(&file).ok()?;
            // Some network drives give every file the same number.
            let is_linked = facts.number_of_links() > 1;
            is_linked.then(|| (facts.volume_serial_number(), facts.file_index()))
        }

        fn is_executable(_: &Metadata) -> bool {
            false
        }
    }
}
