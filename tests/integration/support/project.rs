//! A fixture laid out in a temporary folder.

use std::collections::BTreeMap;
use std::fs;
use std::io;
#[cfg(unix)]
use std::os::unix::fs::symlink;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::thread;
use std::time::Duration;

use tempfile::TempDir;

use super::fixture::{Fixture, locate};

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
        let folder = TempDir::new().unwrap();
        // Every test meets a name that needs quoting in a shell and escaping in a URI.
        let top = dunce::canonicalize(&folder).unwrap().join("allotment é #1");
        fs::create_dir(&top).unwrap();
        for (path, text) in &fixture.files {
            fs::write(with_parents(top.join(path)), text.contents()).unwrap();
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
    let mut folders = vec![top.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let (path, kind) = (entry.path(), entry.file_type().unwrap());
            if kind.is_dir() {
                folders.push(path);
            } else if kind.is_file() {
                let name = path
                    .strip_prefix(top)
                    .unwrap()
                    .to_string_lossy()
                    .replace(MAIN_SEPARATOR, "/");
                files.insert(
                    name,
                    String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned(),
                );
            }
        }
    }
    files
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
