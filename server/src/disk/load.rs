//! Loading a root's shared files and its workspaces. `--check` and the server both come through here.

use std::collections::BTreeMap;
use std::fs::{self, DirEntry, FileType};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::discover::leaves_project;
use super::read::{fault_unless_absent, read_text};
use crate::model::artifact::SPEC;
use crate::workspace::layout::{self, ROOT_FILES, SPECS, WORK};
use crate::workspace::{Entry, File, ReadError, Shared, Workspace};

/// How deep the subfolders of a workspace, and of `specs/`, are listed.
const MAX_DEPTH: usize = 8;

pub fn load_shared(root: &Path) -> Shared {
    let mut shared = Shared::empty(root);
    if leaves_project(root) {
        add(&mut shared, root.into(), Err(ReadError::Link));
    }
    for path in ROOT_FILES.map(|name| root.join(name)) {
        read_text(&path)
            .into_iter()
            .for_each(|text| add(&mut shared, path.clone(), text));
    }
    load_specs(&mut shared, &root.join(SPECS), 0);
    for (entry, kind) in list(&root.join(SPECS)).unwrap_or_default() {
        explore(
            &entry,
            kind,
            layout::relative(&entry.path(), root),
            Arc::make_mut(&mut shared.entries),
        );
    }
    match subfolders(&root.join(WORK)) {
        Ok(folders) => shared.slugs = Arc::new(folders.map(|folder| name_of(&folder)).collect()),
        Err(fault) => add(&mut shared, root.join(WORK), Err(fault)),
    }
    if let Some(slug) = shared
        .active()
        .map(String::from)
        .filter(|slug| has_no_markdown(&shared.workspace_folder(slug)))
    {
        Arc::make_mut(&mut shared.slugs).remove(&slug);
    }
    shared
}

fn has_no_markdown(folder: &Path) -> bool {
    list(folder).is_ok_and(|entries| {
        !entries
            .iter()
            .any(|(entry, _)| layout::is_markdown(&name_of(entry)))
    })
}

fn add(shared: &mut Shared, path: PathBuf, text: Result<String, ReadError>) {
    shared.files.insert(
        layout::relative(&path, &shared.root),
        File::read(path, text),
    );
}

fn load_specs(shared: &mut Shared, folder: &Path, depth: usize) {
    match list(folder) {
        Err(fault) => add(shared, folder.into(), Err(fault)),
        Ok(entries) => {
            for (path, kind) in entries
                .into_iter()
                .map(|(entry, kind)| (entry.path(), kind))
            {
                if depth > 0 && path.ends_with(SPEC) {
                    read_text(&path)
                        .into_iter()
                        .for_each(|text| add(shared, path.clone(), text));
                } else if depth < MAX_DEPTH
                    && (kind.is_dir() || (kind.is_symlink() && path.join(SPEC).exists()))
                {
                    load_specs(shared, &path, depth + 1);
                }
            }
        }
    }
}

/// The folders in `work/` or `archive/`, sorted. A link counts, so that it can be reported.
pub fn workspace_folders(shelf: &Path) -> Vec<PathBuf> {
    let mut folders: Vec<PathBuf> = subfolders(shelf)
        .into_iter()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    folders.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    folders
}

fn subfolders(shelf: &Path) -> Result<impl Iterator<Item = DirEntry> + use<>, ReadError> {
    Ok(list(shelf)?
        .into_iter()
        .filter(|(_, kind)| kind.is_dir() || kind.is_symlink())
        .map(|(entry, _)| entry))
}

fn name_of(entry: &DirEntry) -> String {
    entry.file_name().to_string_lossy().into_owned()
}

/// The workspace in `folder`; an empty one if there is none.
pub fn load_workspace(folder: &Path) -> Workspace {
    let mut workspace = Workspace::empty(folder);
    if folder.parent().is_some_and(Path::is_symlink) {
        return workspace;
    }
    let mut entries = BTreeMap::new();
    match list(folder) {
        Err(fault) => workspace.unreadable = Some(File::read(folder.into(), Err(fault))),
        Ok(listed) => {
            for (entry, kind) in listed {
                let name = name_of(&entry);
                let text = Workspace::reads(&name)
                    .then(|| read_text(&entry.path()))
                    .flatten();
                let size = || text.as_ref()?.as_ref().ok().map(|text| text.len() as u64);
                if kind.is_file() {
                    let size = size().or_else(|| Some(entry.metadata().ok()?.len()));
                    entries.extend(size.map(|size| (name.clone(), Entry::File(size))));
                } else {
                    explore(&entry, kind, name.clone(), &mut entries);
                }
                workspace
                    .files
                    .extend(text.map(|text| (name, File::read(entry.path(), text))));
            }
        }
    }
    Workspace {
        entries: entries.into(),
        ..workspace
    }
}

/// Notes `entry`, and what is in it, so that links to it can be checked.
fn explore(entry: &DirEntry, kind: FileType, name: String, entries: &mut BTreeMap<String, Entry>) {
    let inside = (kind.is_dir() && name.matches('/').count() < MAX_DEPTH)
        .then(|| list(&entry.path()).ok())
        .flatten();
    let is_unexplored = inside.is_none() && (kind.is_dir() || kind.is_symlink());
    for (child, kind) in inside.into_iter().flatten() {
        explore(&child, kind, format!("{name}/{}", name_of(&child)), entries);
    }
    entries.insert(
        name,
        if is_unexplored {
            Entry::Unexplored
        } else {
            Entry::Other
        },
    );
}

/// What is in `folder`: nothing if it is absent, or vanishes while it is read.
fn list(folder: &Path) -> Result<Vec<(DirEntry, FileType)>, ReadError> {
    if folder.is_symlink() {
        return Err(ReadError::Link);
    }
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries =
        entries.or_else(|error| fault_unless_absent(&error).map_or(Ok(Vec::new()), Err))?;
    Ok(entries
        .into_iter()
        .filter_map(|entry| entry.file_type().ok().map(|kind| (entry, kind)))
        .collect())
}
