//! A fixture laid out in a temporary folder.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::symlink;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::thread;
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use super::fixture::{Fixture, locate};

/// A command rewrites a file only once it has been left alone for 50 ms. A test that dates its files
/// back by this much need not sit that out.
const REST: Duration = Duration::from_millis(60);

/// A project on disk, removed when this is dropped. Its methods name files as fixtures do.
pub struct Project {
    pub fixture: Fixture,
    top: PathBuf,
    _folder: TempDir,
}

impl Project {
    /// The base project with `changes`, which are written as [`super::fixture`] describes.
    pub fn new(changes: &str) -> Self {
        Self::of(Fixture::parse(changes))
    }

    /// A project folder with nothing in it.
    pub fn empty() -> Self {
        Self::of(Fixture::default())
    }

    pub fn of(fixture: Fixture) -> Self {
        let folder = Self::temporary_folder();
        // Every test meets a name that needs quoting in a shell and escaping in a URI.
        let top = dunce::canonicalize(&folder).unwrap().join("allotment é #1");
        fs::create_dir(&top).unwrap();
        let written = SystemTime::now() - REST;
        for (path, text) in &fixture.files {
            let mut file = File::create(with_parents(top.join(path))).unwrap();
            file.write_all(text.contents().as_bytes()).unwrap();
            file.set_modified(written).unwrap();
        }
        assert!(
            cfg!(unix) || fixture.links.is_empty(),
            "making a link takes a privilege on Windows, so mark this test `#[cfg(unix)]`"
        );
        #[cfg(unix)]
        for (path, target) in &fixture.links {
            symlink(target, with_parents(top.join(path))).unwrap();
        }
        Self {
            fixture,
            top,
            _folder: folder,
        }
    }

    /// The folder that holds `.devrites`.
    pub fn top(&self) -> &Path {
        &self.top
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.top.join(locate(name)).components().collect()
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).expect(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(with_parents(self.path(name)), contents).expect(name);
    }

    /// Dates back each file that was only just written, as if the test had waited for [`REST`].
    pub fn let_rest(&self) {
        let rested = SystemTime::now() - REST;
        for path in paths_under(&self.top) {
            // A file that a test has made read-only stays as it is, which only costs the wait.
            if fs::metadata(&path).unwrap().modified().unwrap() > rested
                && let Ok(file) = File::options().write(true).open(path)
            {
                file.set_modified(rested).unwrap();
            }
        }
    }

    /// Dates every file to `time`, as if the agent had last written then.
    pub fn date_to(&self, time: &str) {
        for path in paths_under(&self.top) {
            set_modified(&path, time);
        }
    }

    pub fn date_file_to(&self, name: &str, time: &str) {
        set_modified(&self.path(name), time);
    }

    #[track_caller]
    pub fn remove_folder(&self, name: &str) {
        once_released(|| fs::remove_dir_all(self.path(name))).expect(name);
    }

    #[track_caller]
    pub fn rename(&self, old: &str, new: &str) {
        once_released(|| fs::rename(self.path(old), self.path(new))).expect(old);
    }

    /// Rewrites the one place where a file has `old`.
    #[track_caller]
    pub fn replace(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert_eq!(
            text.matches(old).count(),
            1,
            "{old:?} must occur once in {name}:\n{text}"
        );
        self.write(name, text.replace(old, new));
    }

    /// The text of every regular file but the lock, by its path from the top.
    pub fn snapshot(&self) -> BTreeMap<String, String> {
        let mut files = files_under(&self.top);
        files.retain(|path, _| !path.ends_with("/.lock"));
        files
    }
}

/// The text of every regular file in `top` at any depth, by its path from there.
pub fn files_under(top: &Path) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    for path in paths_under(top) {
        let name = path.strip_prefix(top).unwrap().to_string_lossy();
        files.insert(
            name.replace(MAIN_SEPARATOR, "/"),
            String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned(),
        );
    }
    files
}

fn paths_under(top: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    let mut folders = vec![top.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let kind = entry.file_type().unwrap();
            if kind.is_dir() {
                folders.push(entry.path());
            } else if kind.is_file() {
                paths.push(entry.path());
            }
        }
    }
    paths
}

/// Wine refuses to move or delete a folder while the server lists it, so a refusal is tried again.
fn once_released(change: impl Fn() -> io::Result<()>) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    for _ in 0..1000 {
        match change() {
            Err(error) if cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION) => {
                thread::sleep(Duration::from_millis(10));
            }
            outcome => return outcome,
        }
    }
    change()
}

fn with_parents(path: PathBuf) -> PathBuf {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    path
}

fn set_modified(path: &Path, time: &str) {
    let time: jiff::Timestamp = time.parse().unwrap();
    let file = File::options().write(true).open(path).unwrap();
    let since_epoch = time.as_duration().unsigned_abs();
    file.set_modified(SystemTime::UNIX_EPOCH + since_epoch)
        .unwrap();
}
