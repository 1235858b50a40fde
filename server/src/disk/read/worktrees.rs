//! The roots that one inbox covers: those in all the worktrees of a repository, or of several.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::discover::{git_top_level, real_root, root_at_or_above};
use super::repository::{
    DOT_GIT, LOCKED, RECORDED_PATH, RECORDS, Repository, Whereabouts, read_record, real, subfolders,
};
use crate::disk::file::is_absent;
use crate::disk::waiting::read_dir_patiently;
use crate::workspace::ReadError;
use crate::workspace::layout::{self, ROOT, WORK};

/// Where the engine has slices built in parallel. Those agents never write under `.devrites/`, so
/// all that is there is a stale copy.
const ENGINE_WORKTREES: &str = ".scratch/parallel-wt";

#[derive(Debug, Default, PartialEq)]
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
    /// Those of them in which any new folder may be a repository.
    listed_folders: HashSet<PathBuf>,
    /// The `roots` and the `unreadable` ones.
    known_roots: HashSet<PathBuf>,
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
    /// A sentence on each worktree that cannot be read.
    pub fn gaps(&self) -> Vec<String> {
        let mut gaps = Vec::new();
        for unreadable in &self.unreadable {
            let project = layout::project_holding(&unreadable.root).display();
            gaps.push(format!("{project}: {}", unreadable.reason));
        }
        gaps
    }

    /// `start` is a root or any other folder. Each worktree is searched at the same relative path
    /// as the root at or above `start`. If there is none, each is searched upwards from `start`.
    pub fn find(start: &Path) -> Self {
        let mut worktrees = Self::default();
        let own_root = root_at_or_above(start);
        if let Some(root) = &own_root {
            worktrees.own_root = Some(real_root(root));
            worktrees.project = Some(layout::project_of(root).into());
        }
        worktrees.add_repository(start, own_root.as_deref());
        worktrees
    }

    /// The same, but a folder that is in no project or repository stands for all those up to two
    /// levels beneath it.
    pub fn find_here_or_beneath(start: &Path) -> Self {
        if root_at_or_above(start).is_some() || repository_around(start).is_some() {
            return Self::find(start);
        }
        let mut worktrees = Self::default();
        worktrees.await_folder(start);
        worktrees.add_beneath(start, 2, &mut HashSet::new());
        worktrees
    }

    pub fn is_empty(&self) -> bool {
        self.known_roots.is_empty()
    }

    pub fn is_own(&self, root: &Path) -> bool {
        self.own_root.as_deref() == Some(root)
    }

    pub fn is_in_main_worktree(project: &Path) -> bool {
        git_top_level(project).is_none_or(Repository::is_main_worktree)
    }

    /// A path that `project` shares with its counterparts in the other worktrees, and with no other
    /// project.
    pub fn family_of(project: &Path) -> PathBuf {
        let Some(top) = git_top_level(project) else {
            return project.into();
        };
        let mut family = Repository::of_worktree(top).folder;
        family.extend(project.strip_prefix(top).unwrap_or(Path::new("")));
        family
    }

    /// Whether a change at `path`, which is in one of [`Self::folders_to_watch`], may mean that a
    /// worktree has come or gone. Git changes its index and its logs there all the time.
    pub fn is_record(path: &Path) -> bool {
        let is_in_records = path.parent().is_some_and(|it| it.ends_with(RECORDS));
        is_in_records
            || [RECORDS, RECORDED_PATH, LOCKED]
                .iter()
                .any(|it| path.ends_with(it))
    }

    /// Whether another search may find something else after a change at `path`, outside any root.
    pub fn depend_on(&self, path: &Path) -> bool {
        let is_listed = path
            .parent()
            .is_some_and(|it| self.listed_folders.contains(it));
        self.folders_to_watch.contains(path)
            || Self::is_record(path)
            || path.ends_with(DOT_GIT)
            || (is_listed && path.is_dir())
    }

    /// `families` are those that were searched already, from another of their worktrees.
    fn add_beneath(&mut self, folder: &Path, levels: usize, families: &mut HashSet<PathBuf>) {
        let is_in_repository = git_top_level(folder).is_some();
        self.listed_folders.insert(folder.into());
        for child in subfolders(folder) {
            if child.ends_with(DOT_GIT) || child.ends_with(ROOT) {
                continue;
            }
            let child = real(&child);
            let root = Some(child.join(ROOT)).filter(|root| root.is_dir());
            if root.is_some() || is_repository(&child) {
                if families.insert(Self::family_of(&child)) {
                    self.add_repository(&child, root.as_deref());
                } else if let Some(root) = &root {
                    self.add_root(root);
                }
            }
            if levels > 1 {
                self.add_beneath(&child, levels - 1, families);
            }
            // `git clone` makes the folder first, and the repository in it a moment later.
            if !is_in_repository {
                self.folders_to_watch.insert(child);
            }
        }
    }

    /// Adds `own_root`, which is the one at or above `start`, and its counterparts.
    fn add_repository(&mut self, start: &Path, own_root: Option<&Path>) {
        let project = own_root.map_or(start, layout::project_of);
        let around = repository_around(project);
        if let Some(root) = own_root
            && !around.is_some_and(is_engine_worktree)
        {
            self.add_root(root);
        }
        let Some(own_top) = around else {
            return;
        };
        let (repository, from_top) = if own_top.join(DOT_GIT).exists() {
            let from_top = project.strip_prefix(own_top).unwrap_or(Path::new(""));
            (Repository::of_worktree(own_top), from_top)
        } else {
            (Repository::new(own_top), Path::new(""))
        };
        let places = if own_root.is_some() { 1 } else { usize::MAX };
        for top in self.read_tops(repository, own_top) {
            for place in from_top.ancestors().take(places) {
                if self.look_in(&top, place) {
                    // All these folders lie on one path, so the nearest is the one that sorts last.
                    let counterpart = own_top.join(place).components().collect();
                    self.project = self.project.take().max(Some(counterpart));
                    break;
                }
            }
        }
    }

    /// The top folder of the main worktree, and of each linked one.
    fn read_tops(&mut self, mut repository: Repository, own_top: &Path) -> Vec<PathBuf> {
        let mut worktrees = Vec::from_iter(repository.main_worktree(own_top));
        let records = repository.folder.join(RECORDS);
        let listed = repository.records().unwrap_or_else(|error| {
            if !is_absent(&error) {
                self.add_unreadable(&records, cannot_read("Git's list of worktrees", &error));
            }
            Vec::new()
        });
        for record in listed {
            match read_record(&record) {
                Some(Ok(recorded)) if !is_engine_worktree(&recorded) => {
                    worktrees.push(repository.locate(&record, &recorded));
                }
                Some(Err(error)) => {
                    self.add_unreadable(&record, format!("Git's record of this worktree {error}"));
                }
                _ => {}
            }
            self.folders_to_watch.insert(record);
        }
        self.folders_to_watch.extend([repository.folder, records]);

        let mut tops = Vec::new();
        for whereabouts in worktrees {
            match whereabouts {
                Whereabouts::At(top) => tops.push(top),
                Whereabouts::Deleted(top) => self.await_folder(&top),
                Whereabouts::Unknown { top, reason } => {
                    self.await_folder(&top);
                    self.add_unreadable(&top, reason);
                }
            }
        }
        tops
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
                self.add_unreadable(&project, cannot_read("the worktree", &error));
                true
            }
            _ => false,
        };
        // Git writes its record before it makes the folders that lead to the root.
        for folder in project.ancestors().take(place.iter().count() + 1) {
            self.folders_to_watch.insert(real(folder));
        }
        found
    }

    /// Watches `folder`, and if it is absent, the way to it from the last folder that exists.
    fn await_folder(&mut self, folder: &Path) {
        // On macOS and Windows, a watch on the top of a disk would report all that happens on it.
        for step in real(folder).ancestors().filter(|it| it.parent().is_some()) {
            self.folders_to_watch.insert(step.into());
            if step.is_dir() {
                break;
            }
        }
    }

    fn add_root(&mut self, root: &Path) {
        let root = real_root(root);
        if self.known_roots.insert(root.clone()) {
            match UnreadableRoot::find(&root) {
                None => self.roots.push(root),
                Some(unreadable) => self.unreadable.push(unreadable),
            }
        }
    }

    fn add_unreadable(&mut self, project: &Path, reason: String) {
        let root = project.join(ROOT);
        if self.known_roots.insert(root.clone()) {
            self.unreadable.push(UnreadableRoot { root, reason });
        }
    }
}

/// The top of the worktree that holds `folder`, or the bare repository that does.
fn repository_around(folder: &Path) -> Option<&Path> {
    // A submodule's repository looks bare, but it lies in the `.git` of a worktree.
    if folder.iter().any(|part| part == DOT_GIT) {
        return git_top_level(folder);
    }
    folder.ancestors().find(|ancestor| is_repository(ancestor))
}

fn is_repository(folder: &Path) -> bool {
    folder.join(DOT_GIT).exists() || Repository::is_bare(folder)
}

fn is_engine_worktree(top: &Path) -> bool {
    top.ancestors().any(|it| it.ends_with(ENGINE_WORKTREES))
}

fn cannot_read(what: &str, error: &io::Error) -> String {
    format!("{what} cannot be read: {error}")
}
