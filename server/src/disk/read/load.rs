//! Loading a root's shared files and its workspaces, for `--check` and the server alike.

use std::collections::BTreeMap;
use std::fs::{DirEntry, FileType};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::discover::leaves_project;
use super::release::read_release;
use crate::disk::file::{is_absent, read_text};
use crate::disk::journal::read_journal;
use crate::disk::waiting::read_dir_patiently;
use crate::model::Phase;
use crate::model::artifact::{ASSUMPTIONS, DECISIONS, EVIDENCE, QUESTIONS, SPEC, STATE};
use crate::model::ids::Family;
use crate::model::journal::{JOURNAL, JOURNAL_FOLDER};
use crate::workspace::layout::{self, ROOT_FILES, SPECS, WORK};
use crate::workspace::{Entry, File, ReadError, Shared, Workspace};

/// How deep the subfolders of a workspace, and of `specs/`, are listed.
pub(super) const MAX_DEPTH: usize = 8;

/// The files directly in `root`, without the capability specs and the list of workspaces.
pub fn load_root_files(root: &Path) -> Shared {
    let mut shared = Shared::empty(root);
    if leaves_project(root) {
        add_shared_file(&mut shared, root.into(), Err(ReadError::Link));
    }
    for name in ROOT_FILES {
        load_shared_file(&mut shared, root.join(name));
    }
    shared.release = read_release(root);
    shared
}

pub fn load_shared(root: &Path) -> Shared {
    let mut shared = load_root_files(root);
    let specs = root.join(SPECS);
    load_specs(&mut shared, &specs, 0);
    for (entry, kind) in list_folder(&specs).unwrap_or_default() {
        let path = layout::relative(&entry.path(), root);
        add_entries(&entry, kind, path, Arc::make_mut(&mut shared.entries));
    }
    load_slugs(&mut shared);
    shared
}

fn load_shared_file(shared: &mut Shared, path: PathBuf) {
    if let Some(text) = read_text(&path) {
        add_shared_file(shared, path, text);
    }
}

fn add_shared_file(shared: &mut Shared, path: PathBuf, text: Result<String, ReadError>) {
    let name = layout::relative(&path, &shared.root);
    shared.files.insert(name, File::read(path, text));
}

fn load_specs(shared: &mut Shared, folder: &Path, depth: usize) {
    let entries = match list_folder(folder) {
        Ok(entries) => entries,
        Err(error) => {
            add_shared_file(shared, folder.into(), Err(error));
            return;
        }
    };
    for (entry, kind) in entries {
        let path = entry.path();
        // A `spec.md` directly in `specs/` belongs to no capability.
        if depth > 0 && path.ends_with(SPEC) {
            load_shared_file(shared, path);
            continue;
        }
        // A link to a capability's folder is entered only so that `list_folder` reports it.
        let is_linked_capability = kind.is_symlink() && path.join(SPEC).exists();
        if depth < MAX_DEPTH && (kind.is_dir() || is_linked_capability) {
            load_specs(shared, &path, depth + 1);
        }
    }
}

fn load_slugs(shared: &mut Shared) {
    let work = shared.root.join(WORK);
    match list_subfolders(&work) {
        Ok(folders) => shared.slugs = Arc::new(folders.iter().map(entry_name).collect()),
        Err(error) => add_shared_file(shared, work, Err(error)),
    }
    // `ACTIVE` may name an empty folder, which is no workspace. Only that folder is looked into,
    // since listing every one would be slow in a large project.
    if let Some(slug) = shared.active().map(String::from)
        && has_no_markdown(&shared.workspace_folder(&slug))
    {
        Arc::make_mut(&mut shared.slugs).remove(&slug);
    }
}

fn has_no_markdown(folder: &Path) -> bool {
    let Ok(entries) = list_folder(folder) else {
        return false;
    };
    !entries
        .iter()
        .any(|(entry, _)| layout::is_markdown(&entry_name(entry)))
}

/// The folders in `work/` or `archive/`, sorted. A link counts, so that it can be reported.
pub fn workspace_folders(parent: &Path) -> Vec<PathBuf> {
    let entries = list_subfolders(parent).unwrap_or_default();
    let mut folders: Vec<PathBuf> = entries.iter().map(DirEntry::path).collect();
    folders.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    folders
}

/// The workspace in `folder`, or an empty one if there is none.
pub fn load_workspace(folder: &Path) -> Workspace {
    let mut workspace = Workspace::empty(folder);
    if folder.parent().is_some_and(Path::is_symlink) {
        return workspace;
    }
    let listing = match list_folder(folder) {
        Ok(listing) => listing,
        Err(error) => {
            workspace.unreadable = Some(File::read(folder.into(), Err(error)));
            return workspace;
        }
    };
    if listing
        .iter()
        .any(|(entry, _)| entry.file_name() == JOURNAL_FOLDER)
    {
        load_journal(&mut workspace);
    }
    let mut entries = BTreeMap::new();
    for (entry, kind) in listing {
        let name = entry_name(&entry);
        let text = if Workspace::reads(&name) {
            read_text(&entry.path())
        } else {
            None
        };
        if !kind.is_file() {
            add_entries(&entry, kind, name.clone(), &mut entries);
        } else if let Some(Ok(text)) = &text {
            // The text gives the size, which saves a system call for each file.
            entries.insert(name.clone(), Entry::File(text.len() as u64));
        } else if let Ok(metadata) = entry.metadata() {
            entries.insert(name.clone(), Entry::File(metadata.len()));
        }
        if let Some(text) = text {
            workspace.files.insert(name, File::read(entry.path(), text));
        }
    }
    workspace.entries = Arc::new(entries);
    workspace
}

/// The workspace in `folder` with only `state.md`, `questions.md` and the journal.
pub fn load_cursor_files(folder: &Path) -> Workspace {
    let mut workspace = Workspace::empty(folder);
    load_journal(&mut workspace);
    for name in [STATE, QUESTIONS] {
        load_file(&mut workspace, name);
    }
    // The folder is judged as `load_workspace` judges it. To list each one would slow the inbox
    // down, so that is done only where something is amiss.
    let is_amiss =
        folder.is_symlink() || workspace.files.values().any(|it| it.read_error.is_some());
    if is_amiss && let Err(error) = list_folder(folder) {
        workspace.unreadable = Some(File::read(folder.into(), Err(error)));
    }
    workspace
}

/// The workspace in `folder` with only the files that say whether it is a person's turn there.
pub fn load_for_inbox(folder: &Path) -> Workspace {
    let mut workspace = load_cursor_files(folder);
    // Any file may show that the agent has dealt with a changed answer.
    if workspace.journal.has_overturns() && workspace.phase() != Some(Phase::Done) {
        return load_workspace(folder);
    }
    for name in workspace.files_that_tell_a_stop() {
        load_file(&mut workspace, name);
    }
    // It is the longest file, and says only which slices have a checkpoint.
    if workspace
        .slice_progress()
        .is_some_and(|it| it.unbuilt() > 0)
    {
        load_file(&mut workspace, EVIDENCE);
    }
    workspace
}

/// Adds the files in which the agent records what it has settled by itself.
pub fn add_records(workspace: &mut Workspace) {
    if workspace.phase() != Some(Phase::Done) {
        load_file(workspace, ASSUMPTIONS);
        load_file(workspace, DECISIONS);
    }
}

/// The workspace in `folder` with only the files that define what a question or a decision may name.
pub fn load_for_context(folder: &Path) -> Workspace {
    let mut workspace = load_cursor_files(folder);
    for family in Family::all().filter(|family| *family != Family::Test) {
        for name in family.owners() {
            load_file(&mut workspace, name);
        }
    }
    workspace
}

fn load_file(workspace: &mut Workspace, name: &str) {
    if workspace.files.contains_key(name) {
        return;
    }
    let path = workspace.folder.join(name);
    if let Some(text) = read_text(&path) {
        workspace.files.insert(name.into(), File::read(path, text));
    }
}

/// This must come before `questions.md` is read. A resolve writes the two in the other order, so an
/// answer that is being recorded never looks lost.
fn load_journal(workspace: &mut Workspace) {
    match read_journal(&workspace.folder) {
        Ok(journal) => workspace.journal = Arc::new(journal),
        Err(error) => {
            let path = workspace.folder.join(JOURNAL);
            workspace.unreadable_journal = Some(File::read(path, Err(error)));
        }
    }
}

/// Records `entry` under `path`, and everything inside it, so that links to them can be checked.
fn add_entries(
    entry: &DirEntry,
    kind: FileType,
    path: String,
    entries: &mut BTreeMap<String, Entry>,
) {
    let depth = path.matches('/').count();
    if kind.is_dir()
        && depth < MAX_DEPTH
        && let Ok(children) = list_folder(&entry.path())
    {
        for (child, child_kind) in children {
            let child_path = format!("{path}/{}", entry_name(&child));
            add_entries(&child, child_kind, child_path, entries);
        }
        entries.insert(path, Entry::Other);
    } else if kind.is_dir() || kind.is_symlink() {
        entries.insert(path, Entry::Unexplored);
    } else {
        entries.insert(path, Entry::Other);
    }
}

/// The folders and links in `folder`.
fn list_subfolders(folder: &Path) -> Result<Vec<DirEntry>, ReadError> {
    let subfolders = list_folder(folder)?
        .into_iter()
        .filter(|(_, kind)| kind.is_dir() || kind.is_symlink())
        .map(|(entry, _)| entry);
    Ok(subfolders.collect())
}

/// What is in `folder`. One that is absent, or vanishes while it is read, holds nothing.
fn list_folder(folder: &Path) -> Result<Vec<(DirEntry, FileType)>, ReadError> {
    if folder.is_symlink() {
        return Err(ReadError::Link);
    }
    match read_entries(folder) {
        Ok(entries) => Ok(entries),
        Err(error) if is_absent(&error) => Ok(Vec::new()),
        Err(error) => Err(ReadError::Io(error.to_string())),
    }
}

fn read_entries(folder: &Path) -> io::Result<Vec<(DirEntry, FileType)>> {
    let mut entries = Vec::new();
    for entry in read_dir_patiently(folder)? {
        let entry = entry?;
        if let Ok(kind) = entry.file_type() {
            entries.push((entry, kind));
        }
    }
    Ok(entries)
}

fn entry_name(entry: &DirEntry) -> String {
    entry.file_name().to_string_lossy().into_owned()
}
