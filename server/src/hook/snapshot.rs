//! Some files as they were before a call, or as they would be after it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::disk;
use crate::model::journal::{JOURNAL, Journal};
use crate::text::same_content;
use crate::workspace::layout::{self, Area};
use crate::workspace::{Entry, File, ReadError, Shared, Workspace};

/// Laid over what is on disk now, it gives a project as it was, or as it would be.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Snapshot {
    /// None for a file that is absent.
    files: BTreeMap<PathBuf, Option<Result<String, ReadError>>>,
    /// The entries of each workspace that is here in full, and so has no other files.
    listings: BTreeMap<PathBuf, BTreeMap<String, Entry>>,
    /// The journal of each of those. Beside a later one, an open question would look lost.
    journals: BTreeMap<PathBuf, Journal>,
}

impl Snapshot {
    pub fn from_files(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut snapshot = Self::default();
        for path in paths {
            let text = disk::read_text(&path);
            snapshot.files.insert(path, text);
        }
        snapshot
    }

    pub fn from_workspace(workspace: &Workspace) -> Self {
        let mut snapshot = Self::default();
        for file in workspace.files.values() {
            let text = match &file.read_error {
                Some(error) => Some(Err(error.clone())),
                None => file.document().map(|document| Ok(document.text().into())),
            };
            snapshot.files.insert(file.path().into(), text);
        }
        let entries = BTreeMap::clone(&workspace.entries);
        snapshot.listings.insert(workspace.folder.clone(), entries);
        let journal = Journal::clone(&workspace.journal);
        snapshot.journals.insert(workspace.folder.clone(), journal);
        snapshot
    }

    pub fn extend(&mut self, other: Self) {
        self.files.extend(other.files);
        self.listings.extend(other.listings);
        self.journals.extend(other.journals);
    }

    pub fn text(&self, path: &Path) -> Option<&str> {
        self.files.get(path)?.as_ref()?.as_deref().ok()
    }

    /// Each file that is there and can be read.
    pub fn texts(&self) -> impl Iterator<Item = (&Path, &str)> {
        let paths = self.files.keys();
        paths.filter_map(|path| Some((path.as_path(), self.text(path)?)))
    }

    pub fn has(&self, path: &Path) -> bool {
        self.files.contains_key(path)
    }

    /// Whether the disk has each of these texts, but for line endings and blanks at the end.
    pub fn is_on_disk(&self) -> bool {
        for (path, text) in &self.files {
            let is_same = match (text, disk::read_text(path)) {
                (Some(Ok(text)), Some(Ok(saved))) => {
                    same_content(text.trim_end(), saved.trim_end())
                }
                (text, saved) => text.is_some() == saved.is_some(),
            };
            if !is_same {
                return false;
            }
        }
        true
    }

    pub fn set_text(&mut self, path: PathBuf, text: String) {
        self.files.insert(path, Some(Ok(text)));
    }

    pub fn set_absent(&mut self, path: PathBuf) {
        self.files.insert(path, None);
    }

    fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.keys().chain(self.listings.keys())
    }

    pub fn roots(&self) -> BTreeSet<&Path> {
        self.paths()
            .filter_map(|path| layout::root_of(path))
            .collect()
    }

    pub fn workspace_folders(&self, root: &Path) -> BTreeSet<PathBuf> {
        let in_root = self
            .paths()
            .filter(|path| layout::root_of(path) == Some(root));
        in_root
            .filter_map(|path| layout::workspace_of(path))
            .collect()
    }

    pub fn has_shared_files(&self, root: &Path) -> bool {
        self.paths().any(|path| is_shared(path, root))
    }

    pub fn lay_over_workspace(&self, on_disk: &Workspace) -> Workspace {
        let mut workspace = on_disk.clone();
        if let Some(entries) = self.listings.get(&on_disk.folder) {
            workspace.files.clear();
            workspace.entries = Arc::new(entries.clone());
        }
        if let Some(journal) = self.journals.get(&on_disk.folder) {
            workspace.journal = Arc::new(journal.clone());
        }
        for (path, text) in &self.files {
            if !path.starts_with(&on_disk.folder) {
                continue;
            }
            let name = layout::relative(path, &on_disk.folder);
            if name == JOURNAL && !matches!(text, Some(Err(_))) {
                workspace.journal = Arc::new(Journal::parse(self.text(path).unwrap_or_default()));
            }
            let is_at_top = !name.contains('/');
            if is_at_top && Workspace::reads(&name) {
                set_file(&mut workspace.files, &name, path, text);
            }
            let entries = Arc::make_mut(&mut workspace.entries);
            match text {
                None => entries.remove(&name),
                Some(Ok(text)) if is_at_top => entries.insert(name, Entry::File(text.len() as u64)),
                Some(Ok(_)) => entries.insert(name, Entry::Other),
                Some(Err(_)) => None,
            };
        }
        workspace
    }

    pub fn lay_over_shared(&self, on_disk: &Shared) -> Shared {
        let mut shared = on_disk.clone();
        for (path, text) in &self.files {
            let name = layout::relative(path, &on_disk.root);
            if is_shared(path, &on_disk.root) && Shared::reads(&name) {
                set_file(&mut shared.files, &name, path, text);
            }
        }
        shared
    }
}

fn is_shared(path: &Path, root: &Path) -> bool {
    layout::root_of(path) == Some(root) && layout::area_of(path) == Area::Shared
}

fn set_file(
    files: &mut BTreeMap<String, File>,
    name: &str,
    path: &Path,
    text: &Option<Result<String, ReadError>>,
) {
    match text {
        Some(text) => files.insert(name.into(), File::read(path.into(), text.clone())),
        None => files.remove(name),
    };
}
