//! A Git repository and its worktrees, from Git's own records.
//!
//! `git` is never run: it may not be installed, and starting it costs more than a whole inbox.
//!
//! A repository and a linked worktree name each other by absolute paths. Those go stale when a
//! folder is renamed, and mean nothing outside the container in which they were written. The agent
//! there may wait all the same, so what is not at its recorded place is looked for nearby.

use std::collections::HashMap;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use super::discover::git_top_level;
use crate::disk::file::{is_absent, modification_time, read_named};
use crate::disk::waiting::read_dir_patiently;
use crate::workspace::{ReadError, layout};

pub const DOT_GIT: &str = ".git";
/// The folder of the repository that has a record for each linked worktree.
pub const RECORDS: &str = "worktrees";
/// The file of a record that has the path of the worktree's `.git`.
pub const RECORDED_PATH: &str = "gitdir";
/// The file of a record that says that its worktree is on a disk that comes and goes.
pub const LOCKED: &str = "locked";
/// What is missing directly from one of these is a disk or a home, which nobody simply deletes.
const MOUNT_FOLDERS: [&str; 5] = ["/home", "/Users", "/mnt", "/media", "/Volumes"];

/// What became of a worktree that Git has on record.
pub enum Whereabouts {
    At(PathBuf),
    /// Its folder was here. Git keeps the record for months, and no agent can work there.
    Deleted(PathBuf),
    /// It may well exist, but not where we can see it.
    Unknown {
        top: PathBuf,
        reason: String,
    },
}

pub struct Repository {
    /// The folder that all its worktrees share, such as the main one's `.git`.
    pub folder: PathBuf,
    /// For each folder that was searched, its subfolders that have a `.git` file, and what that names.
    neighbours: HashMap<PathBuf, Vec<(PathBuf, PathBuf)>>,
}

impl Repository {
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: real(folder),
            neighbours: HashMap::new(),
        }
    }

    /// The repository of the worktree at `top`. If it cannot be found, where it is said to be.
    pub fn of_worktree(top: &Path) -> Self {
        let Some(named) = read_pointer(top) else {
            return Self::new(&top.join(DOT_GIT));
        };
        if let Some(Ok(common)) = read_named(&named.join("commondir")) {
            return Self::new(&named.join(common.trim()));
        }
        match repository_of_record(&named) {
            Some(recorded) if !named.is_dir() => {
                let found = find_moved_repository(top, &named, recorded);
                Self::new(found.as_deref().unwrap_or(recorded))
            }
            _ => Self::new(&named),
        }
    }

    /// Whether `folder` is itself a repository, with no checkout around it.
    pub fn is_bare(folder: &Path) -> bool {
        !folder.ends_with(DOT_GIT)
            && folder.join("HEAD").is_file()
            && folder.join("objects").is_dir()
            && folder.join("refs").is_dir()
    }

    /// Whether the worktree at `top` is not a linked one.
    pub fn is_main_worktree(top: &Path) -> bool {
        read_pointer(top).is_none_or(|named| repository_of_record(&named).is_none())
    }

    /// None if it has none. `seen_from` is the worktree in which the search began.
    pub fn main_worktree(&mut self, seen_from: &Path) -> Option<Whereabouts> {
        let home = home_of(&self.folder).to_owned();
        if !self.folder.is_dir() && !Self::is_main_worktree(seen_from) {
            let reason = "the repository of this worktree is not there, so its other worktrees \
                          cannot be found; run `git worktree repair` in the main checkout";
            return Some(unknown(home, reason));
        }
        if self.folder.ends_with(DOT_GIT) {
            return Some(Whereabouts::At(home));
        }
        // A submodule's repository lies inside that of its parent, and has this setting.
        if let Some(path) = self.core_setting("worktree") {
            return Some(Whereabouts::At(real(&self.folder.join(path))));
        }
        if Self::is_main_worktree(seen_from) {
            return Some(Whereabouts::At(seen_from.into()));
        }
        // A submodule without the setting is not checked out.
        let is_submodule = self.folder.iter().any(|part| part == "modules");
        if is_submodule || self.core_setting("bare").as_deref() != Some("false") {
            return None;
        }
        // After `git init --separate-git-dir`, nothing leads back to the main checkout.
        let folder = self.folder.clone();
        for place in [&home, seen_from].into_iter().filter_map(Path::parent) {
            for (top, named) in self.neighbours_in(place) {
                if real(named) == folder {
                    return Some(Whereabouts::At(top.clone()));
                }
            }
        }
        let reason = "this repository does not say where its main checkout is; run `git config \
                      core.worktree \"$PWD\"` in that checkout";
        Some(unknown(home, reason))
    }

    pub fn records(&self) -> io::Result<Vec<PathBuf>> {
        let mut records = Vec::new();
        for entry in read_dir_patiently(&self.folder.join(RECORDS))? {
            records.push(entry?.path());
        }
        records.sort();
        Ok(records)
    }

    /// Where the worktree of `record` is, which Git says to be at `recorded`.
    pub fn locate(&mut self, record: &Path, recorded: &Path) -> Whereabouts {
        if read_pointer(recorded).is_some_and(|named| named == record || real(&named) == record) {
            return Whereabouts::At(recorded.into());
        }
        if let Some(top) = self.find_moved_worktree(record, recorded) {
            return Whereabouts::At(top);
        }
        if !recorded.metadata().is_err_and(|error| is_absent(&error)) {
            return Whereabouts::At(recorded.into());
        }
        if record.join(LOCKED).exists() && !recorded.starts_with(home_of(&self.folder)) {
            let reason = "this locked worktree cannot be found; mount its disk, or if it is gone \
                          for good, run `git worktree unlock` on it";
            return unknown(recorded.into(), reason);
        }
        if is_on_another_system(recorded, record) {
            let reason = "this worktree cannot be found; run `git worktree repair` in it, or if it \
                          is gone for good, `git worktree prune`";
            return unknown(recorded.into(), reason);
        }
        Whereabouts::Deleted(recorded.into())
    }

    /// It has either moved along with the repository, or been renamed.
    fn find_moved_worktree(&mut self, record: &Path, recorded: &Path) -> Option<PathBuf> {
        // Another repository may have a worktree of that name, but then it knows where that is.
        let is_ours = |top: &Path, named: &Path| {
            let is_claimed =
                || matches!(read_record(named), Some(Ok(it)) if real(&it) == real(top));
            named.file_name() == record.file_name() && (real(named) == record || !is_claimed())
        };
        let home = home_of(&self.folder).to_owned();
        for top in with_other_beginnings(recorded, &home) {
            if read_pointer(&top).is_some_and(|named| is_ours(&top, &named)) {
                return Some(top);
            }
        }
        for place in [recorded.parent(), home.parent(), Some(&home)] {
            for (top, named) in self.neighbours_in(place.unwrap_or(&home)) {
                if is_ours(top, named) {
                    return Some(top.clone());
                }
            }
        }
        None
    }

    fn neighbours_in(&mut self, place: &Path) -> &[(PathBuf, PathBuf)] {
        self.neighbours.entry(place.into()).or_insert_with(|| {
            let mut neighbours = Vec::new();
            for top in subfolders(place) {
                if let Some(named) = read_pointer(&top) {
                    neighbours.push((top, named));
                }
            }
            neighbours
        })
    }

    /// A sparse checkout moves the settings of the main worktree to a file of their own.
    fn core_setting(&self, name: &str) -> Option<String> {
        for file in ["config.worktree", "config"] {
            let Some(Ok(text)) = read_named(&self.folder.join(file)) else {
                continue;
            };
            let mut is_in_core = false;
            for line in text.lines().map(str::trim) {
                if line.starts_with('[') {
                    is_in_core = line.eq_ignore_ascii_case("[core]");
                } else if is_in_core
                    && let Some((key, value)) = line.split_once('=')
                    && key.trim().eq_ignore_ascii_case(name)
                {
                    return Some(value.trim().trim_matches('"').into());
                }
            }
        }
        None
    }
}

/// The counterpart of `folder` in its repository's main checkout, or `folder` if there is none.
pub fn in_main_checkout(folder: &Path) -> PathBuf {
    if let Some(top) = git_top_level(folder)
        && let Some(Whereabouts::At(main)) = Repository::of_worktree(top).main_worktree(top)
    {
        return layout::moved(folder, top, &main);
    }
    folder.into()
}

/// The top folder that `record` gives for its worktree. None while Git is still writing it.
pub fn read_record(record: &Path) -> Option<Result<PathBuf, ReadError>> {
    match read_named(&record.join(RECORDED_PATH))? {
        Ok(path) if path.trim().is_empty() => None,
        Ok(path) => Some(Ok(record.join(path.trim()).parent()?.into())),
        Err(error) => Some(Err(error)),
    }
}

/// When Git last wrote the index of the worktree that holds `path`. It does so whenever it changes
/// files there, as for a stash or another branch.
pub fn checkout_time(path: &Path) -> Option<SystemTime> {
    let top = git_top_level(path)?;
    let folder = read_pointer(top).unwrap_or_else(|| top.join(DOT_GIT));
    modification_time(&folder.join("index"))
}

/// The folders in `folder`, and the links to folders, sorted. None if it cannot be read.
pub fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for entry in read_dir_patiently(folder).into_iter().flatten().flatten() {
        let is_folder = entry
            .file_type()
            .is_ok_and(|kind| kind.is_dir() || (kind.is_symlink() && entry.path().is_dir()));
        if is_folder {
            folders.push(entry.path());
        }
    }
    folders.sort();
    folders
}

/// `path` without links, as far as it exists.
pub fn real(path: &Path) -> PathBuf {
    for existing in path.ancestors() {
        if let Ok(mut real) = dunce::canonicalize(existing) {
            real.extend(path.strip_prefix(existing).unwrap_or(Path::new("")));
            return real;
        }
    }
    path.into()
}

/// The main checkout if the `repository` lies in it, and otherwise the repository itself.
fn home_of(repository: &Path) -> &Path {
    match repository.parent() {
        Some(top) if repository.ends_with(DOT_GIT) => top,
        _ => repository,
    }
}

fn unknown(top: PathBuf, reason: &str) -> Whereabouts {
    let reason = reason.into();
    Whereabouts::Unknown { top, reason }
}

/// In a linked worktree or a submodule, `.git` is a file that names a folder of the repository.
pub fn read_pointer(top: &Path) -> Option<PathBuf> {
    let file = top.join(DOT_GIT);
    if !file.is_file() {
        return None;
    }
    let text = read_named(&file)?.ok()?;
    Some(top.join(text.strip_prefix("gitdir:")?.trim()))
}

fn repository_of_record(record: &Path) -> Option<&Path> {
    let records = record.parent().filter(|it| it.ends_with(RECORDS))?;
    records.parent()
}

/// The repository near `top` that has its `record`, which is no longer in the `recorded` one.
fn find_moved_repository(top: &Path, record: &Path, recorded: &Path) -> Option<PathBuf> {
    let name = record.file_name()?;
    let mut candidates = with_other_beginnings(recorded, top);
    candidates.extend(top.ancestors().map(PathBuf::from));
    for place in [home_of(recorded), top]
        .into_iter()
        .filter_map(Path::parent)
    {
        for neighbour in subfolders(place) {
            candidates.extend([neighbour.join(DOT_GIT), neighbour]);
        }
    }
    candidates.into_iter().find(|repository| {
        let Some(Ok(way_back)) = read_record(&repository.join(RECORDS).join(name)) else {
            return false;
        };
        real(&way_back) == top || (!way_back.exists() && way_back.file_name() == top.file_name())
    })
}

/// Each ending of the `stale` path, in `near` and in each folder above it. So `/old/app/trees/a` is
/// looked for at `/new/app/trees/a`, among others. The nearest and longest come first.
fn with_other_beginnings(stale: &Path, near: &Path) -> Vec<PathBuf> {
    let mut names = Vec::from_iter(stale.components());
    names.retain(|part| matches!(part, Component::Normal(_)));
    let mut paths = Vec::new();
    for beginning in near.ancestors() {
        for first in 0..names.len() {
            paths.push(beginning.join(PathBuf::from_iter(&names[first..])));
        }
    }
    paths
}

/// Whether so little of the `absent` path exists that it must be one of a container, of another
/// machine, or of a disk that is not mounted.
fn is_on_another_system(absent: &Path, record: &Path) -> bool {
    let Some(existing) = absent.ancestors().find(|folder| folder.is_dir()) else {
        return true;
    };
    // Linux takes `C:/src/app` for a path that starts in the record.
    existing == record
        || existing.parent().is_none()
        || MOUNT_FOLDERS.iter().any(|it| existing == Path::new(it))
}
