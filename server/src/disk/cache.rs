//! What the hook remembers between events, in the user's cache folder.
//!
//! Each entry is a file of its own that is renamed into place, so a reader needs no lock. Any entry
//! may be gone at any time. No failure is reported: the hook then has less to say.

use std::collections::HashSet;
use std::fs::{self, DirBuilder, TryLockError};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use super::process;
use super::waiting::Deadline;

/// A holder that was suspended must not hang an agent, so the lock is then done without.
const LOCK_TIMEOUT: Duration = Duration::from_millis(500);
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

    /// Another kind of entries, beside this one.
    pub fn sibling(&self, name: &str, max_entries: usize) -> Self {
        Self {
            folder: self.folder.with_file_name(name),
            max_entries,
        }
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
        if let Some(bytes) = encode(value) {
            self.write_entry(&self.path(key), &bytes).ok();
        }
    }

    /// The same, more cheaply, for a key that nobody else writes. A reader may find half of it.
    pub fn insert_unshared(&self, key: impl Hash, value: &impl Serialize) {
        if let Some(bytes) = encode(value)
            && let Ok(mut file) = create_private(&self.path(key))
        {
            file.write_all(&bytes).ok();
        }
    }

    /// Lets `change` work on the entry, or on a default one, while no other update runs.
    pub fn update<T>(&self, key: impl Hash, change: impl FnOnce(&mut T))
    where
        T: Default + Serialize + DeserializeOwned,
    {
        let lock = create_private(&self.folder.with_extension("lock"));
        let deadline = Deadline::after(LOCK_TIMEOUT);
        while let Ok(file) = &lock
            && matches!(file.try_lock(), Err(TryLockError::WouldBlock))
            && !deadline.has_passed()
        {
            Deadline::pause();
        }
        let mut value = self.get(&key).map(|it| it.value).unwrap_or_default();
        change(&mut value);
        self.insert(&key, &value);
    }

    /// Removes the entry and gives it. Of two callers, as when a hook is installed twice, one gets it.
    pub fn take<T: DeserializeOwned>(&self, key: impl Hash) -> Option<Cached<T>> {
        let path = self.path(key);
        let entry = read_entry(&path);
        fs::remove_file(path).ok().and(entry)
    }

    pub fn remove(&self, key: impl Hash) {
        fs::remove_file(self.path(key)).ok();
    }

    /// If there are too many entries, keeps the newest half, so that most calls only count them.
    pub fn trim(&self) {
        self.trim_but(Vec::<()>::new);
    }

    /// The same, but the entries with the `spared` keys stay, and do not count.
    pub fn trim_but<K: Hash>(&self, spared: impl FnOnce() -> Vec<K>) {
        let mut paths = self.paths();
        if paths.len() <= self.max_entries {
            return;
        }
        let spared: HashSet<PathBuf> = spared().iter().map(|key| self.path(key)).collect();
        paths.retain(|path| !spared.contains(path));
        paths.sort_by_cached_key(|path| super::file::modification_time(path));
        for path in &paths[..paths.len().saturating_sub(self.max_entries / 2)] {
            fs::remove_file(path).ok();
        }
    }

    pub fn tidy(&self) {
        self.expire();
        self.trim();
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

    /// Makes the folder, and gives its path without links.
    pub(super) fn make_folder(&self) -> Option<PathBuf> {
        create_private_folder(&self.folder).ok()?;
        dunce::canonicalize(&self.folder).ok()
    }

    /// Keys hold text from the host, such as a session's id, so none is used as a file's name.
    pub(super) fn path(&self, key: impl Hash) -> PathBuf {
        let mut hasher = DefaultHasher::new();
        key.hash(&mut hasher);
        self.folder.join(format!("{:016x}", hasher.finish()))
    }

    pub(super) fn paths(&self) -> Vec<PathBuf> {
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

fn encode(value: &impl Serialize) -> Option<Vec<u8>> {
    let bytes = serde_json::to_vec(value).ok()?;
    (bytes.len() <= MAX_ENTRY_BYTES).then_some(bytes)
}

/// An empty file that only its owner can read, in a folder that is made if need be.
fn create_private(path: &Path) -> io::Result<fs::File> {
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(true);
    options.open(path).or_else(|_| {
        create_private_folder(path.parent().unwrap_or(path))?;
        options.open(path)
    })
}

pub(super) fn read_entry<T: DeserializeOwned>(path: &Path) -> Option<Cached<T>> {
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
    let folder = match process::variable("XDG_CACHE_HOME").map(PathBuf::from) {
        Some(folder) if folder.is_absolute() => folder,
        _ => choose_native_strategy().ok()?.cache_dir(),
    };
    // A relative path would put the cache into the project.
    folder.is_absolute().then_some(folder)
}
