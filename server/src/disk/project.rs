//! The project files that a seal names. None is reached through a link.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::{self, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use memchr::memmem;

use super::read::{fault_unless_absent, open_regular};
use crate::model::digest::Digest;
use crate::model::manifest::Listed;
use crate::model::notes::{Note, Notes};
use crate::model::relative_path;
use crate::text::excerpt;
use crate::workspace::{Candidate, ReadError};

const MAX_SOURCE_BYTES: u64 = 64 << 20;
const MAX_CANDIDATE_BYTES: u64 = 256 << 20;
const MAX_SUBJECT_BYTES: u64 = 512 << 10;
/// How many of a subject's first bytes tell text from binary.
const TEXT_PROBE: usize = 512;
const ABSENT: &str = "does not exist";

/// What is wrong with a path. It reads on from the path.
type Trouble = String;

pub(super) struct Project<'a> {
    top: &'a Path,
    pub visited: BTreeSet<PathBuf>,
}

impl<'a> Project<'a> {
    pub fn at(top: &'a Path) -> Self {
        Self {
            top,
            visited: BTreeSet::new(),
        }
    }

    /// Compares the disk with the manifest, and hashes it only if all agrees.
    pub fn candidate(&mut self, rows: &[Listed]) -> Candidate {
        let (mut problems, mut total, mut identities) = (HashMap::new(), 0, HashMap::new());
        for row in rows {
            let trouble = match (self.look_up(row.path), row.is_present) {
                (Err(trouble), _) => Some(trouble),
                (Ok(None), is_present) => {
                    is_present.then(|| format!("is listed as present, but {ABSENT}"))
                }
                (Ok(Some(_)), false) => Some("is listed as deleted, but exists".into()),
                (Ok(Some(file)), true) if !file.is_file() => {
                    Some(ReadError::NotRegular.to_string())
                }
                (Ok(Some(file)), true) if file.len() > MAX_SOURCE_BYTES => {
                    Some("is over the limit of 64 MiB".into())
                }
                (Ok(Some(file)), true) => {
                    total += file.len();
                    let twin =
                        identity(&file).and_then(|identity| identities.insert(identity, row.path));
                    let is_last_straw =
                        total > MAX_CANDIDATE_BYTES && total - file.len() <= MAX_CANDIDATE_BYTES;
                    twin.map(|twin| format!("is a hard link to `{}`", excerpt(twin)))
                        .or_else(|| {
                            is_last_straw
                                .then(|| "takes the listed files over 256 MiB in all".into())
                        })
                }
            };
            problems.extend(trouble.map(|trouble| (row.path.to_owned(), trouble)));
        }
        let mut digest = Digest::default();
        digest
            .field("devrites-candidate-sha256")
            .field("v1")
            .field(rows.len().to_string());
        if problems.is_empty() {
            problems.extend(
                rows.iter()
                    .find_map(|row| Some((row.path.into(), self.hash(row, &mut digest).err()?))),
            );
        }
        Candidate {
            digest: problems.is_empty().then(|| digest.hex()),
            problems,
        }
    }

    fn hash(&self, row: &Listed, digest: &mut Digest) -> Result<(), Trouble> {
        if !row.is_present {
            digest
                .field("deleted")
                .field(row.path)
                .field("absent")
                .field("0")
                .length(0);
            return Ok(());
        }
        let (file, metadata) = self.open(row.path)?;
        let mode = if is_executable(&metadata) { "1" } else { "0" };
        digest
            .field("present")
            .field(row.path)
            .field("regular")
            .field(mode)
            .length(metadata.len());
        io::copy(&mut file.take(metadata.len().min(MAX_SOURCE_BYTES)), digest)
            .map(drop)
            .map_err(unreadable)
    }

    /// The subjects and quotes that do not go together, each with why. A file is read once for all its notes.
    pub fn lost_quotes(&mut self, notes: &Notes) -> HashMap<(String, String), Trouble> {
        let mut quotes_by_subject: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (subject, quote) in notes.notes.iter().filter_map(Note::anchor) {
            quotes_by_subject.entry(subject).or_default().push(quote);
        }
        let mut lost = HashMap::new();
        for (subject, quotes) in quotes_by_subject {
            let text = self.subject_text(&relative_path::cleaned(subject));
            for quote in quotes {
                let trouble = match &text {
                    Ok(text) => memmem::find(text.as_bytes(), collapsed(quote).as_bytes())
                        .is_none()
                        .then(|| "no longer holds the quote".into()),
                    Err(trouble) => Some(trouble.clone()),
                };
                lost.extend(trouble.map(|trouble| ((subject.into(), quote.into()), trouble)));
            }
        }
        lost
    }

    fn subject_text(&mut self, path: &str) -> Result<String, Trouble> {
        self.look_up(path)?;
        let (file, metadata) = self.open(path)?;
        if metadata.len() > MAX_SUBJECT_BYTES {
            return Err("is over the limit of 512 KiB".into());
        }
        let mut bytes = Vec::new();
        file.take(MAX_SUBJECT_BYTES)
            .read_to_end(&mut bytes)
            .map_err(unreadable)?;
        let is_text = !bytes.iter().take(TEXT_PROBE).any(|&byte| byte == 0);
        is_text
            .then(|| collapsed(&String::from_utf8_lossy(&bytes)))
            .ok_or_else(|| "is not text".into())
    }

    /// What is at `path`, if anything, having looked at each folder on the way.
    fn look_up(&mut self, path: &str) -> Result<Option<Metadata>, Trouble> {
        self.visited.insert(self.top.join(path));
        let mut found: Option<Metadata> = None;
        for end in path
            .match_indices('/')
            .map(|(at, _)| at)
            .chain([path.len()])
        {
            if found.is_some_and(|parent| !parent.is_dir()) {
                return Err("lies below something that is no folder".into());
            }
            found = match fs::symlink_metadata(self.top.join(&path[..end])) {
                Ok(link) if link.is_symlink() => {
                    return Err("is, or lies behind, a symbolic link".into());
                }
                Ok(metadata) => Some(metadata),
                Err(error) => {
                    return fault_unless_absent(&error)
                        .map_or(Ok(None), |fault| Err(fault.to_string()));
                }
            };
        }
        Ok(found)
    }

    fn open(&self, path: &str) -> Result<(fs::File, Metadata), Trouble> {
        open_regular(&self.top.join(path))
            .ok_or(ABSENT)?
            .map_err(|fault| fault.to_string())
    }
}

fn unreadable(error: io::Error) -> Trouble {
    ReadError::Io(error.to_string()).to_string()
}

fn collapsed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

cfg_select! {
    unix => {
        use std::os::unix::fs::MetadataExt;

        fn identity(file: &Metadata) -> Option<(u64, u64)> {
            Some((file.dev(), file.ino()))
        }

        fn is_executable(file: &Metadata) -> bool {
            file.mode() & 0o111 != 0
        }
    }
    _ => {
        fn identity(_: &Metadata) -> Option<(u64, u64)> {
            None
        }

        fn is_executable(_: &Metadata) -> bool {
            false
        }
    }
}
