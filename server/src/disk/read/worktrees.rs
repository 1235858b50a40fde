//! The roots in all the worktrees of a Git repository, found from Git's own records.
//!
//! `git` is never run: it may not be installed, and starting it costs more than a whole inbox.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::discover::{git_top_level, real_root, root_at_or_above};
use crate::disk::file::{is_absent, read_named};
use crate::disk::waiting::read_dir_patiently;
use crate::workspace::ReadError;
use crate::workspace::layout::{self, ROOT, WORK};

const DOT_GIT: &str = ".git";
/// The folder of the repository that has a record for each linked worktree.
const RECORDS: &str = "worktrees";
/// The file of a record that has the path of the worktree's `.git`.
const RECORDED_PATH: &str = "gitdir";

#[derive(Debug, Default)]
pub struct Worktrees {
    /// The root at the start of the search, if there is one, and then the others.
    pub roots: Vec<PathBuf>,
    /// The root at the start of the search, even if it cannot be read.
    pub own_root: Option<PathBuf>,
    /// The nearest folder at or above the start that has a root, here or in another worktree.
    pub project: Option<PathBuf>,
    pub unreadable: Vec<UnreadableRoot>,
    /// The folders in which a new worktree, or a new root in one, would show.
    pub folders_to_watch: BTreeSet<PathBuf>,
}

/// A worktree that may hold a waiting agent, and cannot be looked into.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnreadableRoot {
    pub root: PathBuf,
    pub reason: String,
}

impl UnreadableRoot {
    /// Why the workspaces of `root` cannot be listed, if they cannot.
    pub fn find(root: &Path) -> Option<Self> {
        let work = root.join(WORK);
        let reason = match read_dir_patiently(&work) {
            Err(error) if !is_absent(&error) => {
                format!("its .devrites folder cannot be read: {error}")
            }
            // No link is followed, so a `work/` that is one would pass for an empty one.
            _ if work.is_symlink() => format!("its .devrites/{WORK} {}", ReadError::Link),
            _ => return None,
        };
        let root = root.into();
        Some(Self { root, reason })
    }
}

impl Worktrees {
    /// `start` is a root or any other folder. Each worktree is searched at the same relative path
    /// as the root at or above `start`. If there is none, each is searched upwards from `start`.
    pub fn find(start: &Path) -> Self {
        let mut worktrees = Self::default();
        let own_root = root_at_or_above(start);
        if let Some(root) = &own_root {
            worktrees.add_root(root);
            worktrees.own_root = Some(real_root(root));
            worktrees.project = Some(layout::project_of(root).into());
        }
        let project = own_root.as_deref().map_or(start, layout::project_of);
        let Some(own_top) = git_top_level(project) else {
            return worktrees;
        };
        let from_top = project.strip_prefix(own_top).unwrap_or(Path::new(""));
        let places = if own_root.is_some() { 1 } else { usize::MAX };
        for top in worktrees.read_tops(own_top) {
            for place in from_top.ancestors().take(places) {
                if worktrees.look_in(&top, place) {
                    // All these folders lie on one path, so the nearest is the one that sorts last.
                    let counterpart = own_top.join(place).components().collect();
                    worktrees.project = worktrees.project.take().max(Some(counterpart));
                    break;
                }
            }
        }
        worktrees
    }

    /// A path that `project` shares with its counterparts in the other worktrees, and with no other
    /// project.
    pub fn family_of(project: &Path) -> PathBuf {
        let Some(top) = git_top_level(project) else {
            return project.into();
        };
        let mut family = common_git_folder(top);
        family.extend(project.strip_prefix(top).unwrap_or(Path::new("")));
        family
    }

    /// Whether a change at `path`, which is in one of [`Self::folders_to_watch`], may mean that a
    /// worktree has come or gone. Git changes its index and its logs there all the time.
    pub fn is_record(path: &Path) -> bool {
        let is_in_records = path.parent().is_some_and(|it| it.ends_with(RECORDS));
        is_in_records || path.ends_with(RECORDS) || path.ends_with(RECORDED_PATH)
    }

    /// The top folder of the main worktree, and of each linked one.
    fn read_tops(&mut self, own_top: &Path) -> Vec<PathBuf> {
        let repository = common_git_folder(own_top);
        let mut tops = Vec::from_iter(main_worktree(&repository));
        let records = repository.join(RECORDS);
        match list(&records) {
            Ok(folders) => {
                for record in folders {
                    tops.extend(self.read_record(&record));
                    self.folders_to_watch.insert(record);
                }
            }
            Err(error) if is_absent(&error) => {}
            Err(error) => self.add_unreadable(&records, "Git's list of worktrees", &error),
        }
        self.folders_to_watch.extend([repository, records]);
        tops
    }

    fn read_record(&mut self, record: &Path) -> Option<PathBuf> {
        match read_named(&record.join(RECORDED_PATH))? {
            Ok(path) if path.trim().is_empty() => None,
            Ok(path) => Some(record.join(path.trim()).parent()?.into()),
            Err(error) => {
                self.unreadable.push(UnreadableRoot {
                    root: record.join(ROOT),
                    reason: format!("Git's record of this worktree {error}"),
                });
                None
            }
        }
    }

    /// Adds the root in the folder `place` of the worktree at `top`. False if there is none.
    fn look_in(&mut self, top: &Path, place: &Path) -> bool {
        let project: PathBuf = top.join(place).components().collect();
        let root = project.join(ROOT);
        let found = match fs::metadata(&root) {
            Ok(metadata) if metadata.is_dir() => {
                self.add_root(&root);
                true
            }
            Err(error) if !is_absent(&error) => {
                self.add_unreadable(&project, "the worktree", &error);
                true
            }
            _ => false,
        };
        // Git writes its record before it makes the folders that lead to the root.
        for folder in project.ancestors().take(place.iter().count() + 1) {
            let real = dunce::canonicalize(folder).unwrap_or_else(|_| folder.into());
            self.folders_to_watch.insert(real);
        }
        found
    }

    fn add_root(&mut self, root: &Path) {
        let root = real_root(root);
        if self.roots.contains(&root) {
            return;
        }
        match UnreadableRoot::find(&root) {
            None => self.roots.push(root),
            Some(unreadable) if !self.unreadable.contains(&unreadable) => {
                self.unreadable.push(unreadable);
            }
            Some(_) => {}
        }
    }

    fn add_unreadable(&mut self, project: &Path, what: &str, error: &io::Error) {
        let root = project.join(ROOT);
        if self.unreadable.iter().all(|known| known.root != root) {
            let reason = format!("{what} cannot be read: {error}");
            self.unreadable.push(UnreadableRoot { root, reason });
        }
    }
}

/// None for a bare repository.
fn main_worktree(repository: &Path) -> Option<PathBuf> {
    if repository.ends_with(DOT_GIT) {
        return repository.parent().map(PathBuf::from);
    }
    // A submodule's repository lies inside that of its parent, and has the setting `core.worktree`.
    let config = read_named(&repository.join("config"))?.ok()?;
    for line in config.lines() {
        if let Some((key, path)) = line.split_once('=')
            && key.trim() == "worktree"
        {
            return dunce::canonicalize(repository.join(path.trim().trim_matches('"'))).ok();
        }
    }
    None
}

/// The folder that all worktrees of the repository share.
fn common_git_folder(top: &Path) -> PathBuf {
    let mut folder = top.join(DOT_GIT);
    // In a linked worktree, `.git` is a file that names the worktree's record.
    if let Some(Ok(text)) = read_named(&folder)
        && let Some(record) = text.strip_prefix("gitdir:")
    {
        folder = top.join(record.trim());
        if let Some(Ok(common)) = read_named(&folder.join("commondir")) {
            folder.push(common.trim());
        }
    }
    dunce::canonicalize(&folder).unwrap_or(folder)
}

fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in read_dir_patiently(folder)? {
        paths.push(entry?.path());
    }
    paths.sort();
    Ok(paths)
}
