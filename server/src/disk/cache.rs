//! What the hook remembers between events, in the user's cache folder.
//!
//! Each entry is a file of its own that is renamed into place, so parallel calls need no lock. Any
//! entry may be gone at any time. No failure is reported: the hook then has less to say.

use std::fs::{self, DirBuilder};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

const MAX_ENTRY_BYTES: usize = 8 << 20;
const MAX_AGE: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// A folder of entries of one kind.
pub struct Cache {
    folder: PathBuf,
    max_entries: usize,
}

/// An entry's value, and when it was written by the file system's clock.
pub struct Cached<T> {
    pub value: T,
    pub written_at: SystemTime,
}

impl Cache {
    /// None if the user has no cache folder.
    pub fn new(name: &str, max_entries: usize) -> Option<Self> {
        let folder = user_cache_folder()?.join(env!("CARGO_PKG_NAME")).join(name);
        Some(Self {
            folder,
            max_entries,
        })
    }

    pub fn contains(&self, key: impl Hash) -> bool {
        self.path(key).is_file()
    }

    pub fn get<T: DeserializeOwned>(&self, key: impl Hash) -> Option<Cached<T>> {
        read_entry(&self.path(key))
    }

    /// The value of every entry.
    pub fn values<T: DeserializeOwned>(&self) -> Vec<T> {
        let entries = self
            .paths()
            .into_iter()
            .filter_map(|path| read_entry(&path));
        entries.map(|entry| entry.value).collect()
    }

    pub fn insert(&self, key: impl Hash, value: &impl Serialize) {
        if let Ok(bytes) = serde_json::to_vec(value)
            && bytes.len() <= MAX_ENTRY_BYTES
        {
            self.write_entry(&self.path(key), &bytes).ok();
        }
    }

    pub fn remove(&self, key: impl Hash) {
        fs::remove_file(self.path(key)).ok();
    }

    /// If there are too many entries, keeps the newest half, so that most calls only count them.
    pub fn trim(&self) {
        let mut paths = self.paths();
        if paths.len() <= self.max_entries {
            return;
        }
        paths.sort_by_cached_key(|path| super::file::modification_time(path));
        for path in &paths[..paths.len() - self.max_entries / 2] {
            fs::remove_file(path).ok();
        }
    }

    /// Removes the entries that are over a week old.
    pub fn expire(&self) {
        for path in self.paths() {
            let age = super::file::modification_time(&path).and_then(|time| time.elapsed().ok());
            if age > Some(MAX_AGE) {
                fs::remove_file(path).ok();
            }
        }
    }

    /// Keys hold text from the host, such as a session's id, so none is used as a file's name.
    fn path(&self, key: impl Hash) -> PathBuf {
        let mut hasher = DefaultHasher::new();
        key.hash(&mut hasher);
        self.folder.join(format!("{:016x}", hasher.finish()))
    }

    fn paths(&self) -> Vec<PathBuf> {
        let Ok(entries) = fs::read_dir(&self.folder) else {
            return Vec::new();
        };
        entries.flatten().map(|entry| entry.path()).collect()
    }

    /// A temporary file can be read by its owner alone, and stays so when it is renamed.
    fn write_entry(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut file = NamedTempFile::new_in(&self.folder).or_else(|_| {
            create_private_folder(&self.folder)?;
            NamedTempFile::new_in(&self.folder)
        })?;
        file.write_all(bytes)?;
        file.persist(path)?;
        Ok(())
    }
}

fn read_entry<T: DeserializeOwned>(path: &Path) -> Option<Cached<T>> {
    let (file, metadata) = super::file::open_regular(path)?.ok()?;
    Some(Cached {
        value: serde_json::from_str(&io::read_to_string(file).ok()?).ok()?,
        written_at: metadata.modified().ok()?,
    })
}

fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

fn user_cache_folder() -> Option<PathBuf> {
    // `XDG_CACHE_HOME` counts on every system, as it does for most command-line tools.
    let folder = match std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from) {
        Some(folder) if folder.is_absolute() => folder,
        _ => choose_native_strategy().ok()?.cache_dir(),
    };
    // A relative path would put the cache into the project.
    folder.is_absolute().then_some(folder)
}
