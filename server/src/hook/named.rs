//! The folders that a shell command is likely to change: those of the project in which it runs, and
//! those that it names. The command is only read, and roughly: a wrong guess costs one more look.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::event::{active_workspace, checked_path, project_root, without_parent_steps};
use crate::disk;
use crate::model::artifact::is_slug;
use crate::workspace::layout::{self, ROOT, WORK};

/// No more folders are looked at, and no more paths are tried.
const MAX_FOLDERS: usize = 64;
/// The words after which comes a folder in which something is run.
const FOLDER_WORDS: [&str; 5] = ["cd", "pushd", "-C", "Set-Location", "DEVRITES_ROOT"];
/// These programs take a workspace by its slug.
const PROGRAMS: [&str; 2] = ["devrites-engine", "devrites-lsp"];

/// The roots and workspaces to look at before and after `command`, which runs in `cwd`.
pub fn folders_at_stake(command: &str, cwd: &Path) -> BTreeSet<PathBuf> {
    let words = split_words(command);
    let places = entered_folders(&words, cwd);
    let mut folders = BTreeSet::new();
    let mut roots = BTreeSet::new();
    for place in &places {
        roots.extend(project_root(place));
        let inside = checked_path(place, Path::new(""));
        folders.extend(inside.and_then(|path| layout::workspace_of(&path)));
    }
    for root in &roots {
        folders.insert(root.clone());
        folders.extend(active_workspace(root));
    }
    if command.contains(ROOT) {
        add_named_paths(&words, &places, &roots, &mut folders);
    }
    if PROGRAMS.iter().any(|program| command.contains(program)) {
        for root in &roots {
            add_named_slugs(&words, root, &mut folders);
        }
    }
    folders
}

/// Whether `command` is about our files, and not just one that may happen to change them.
pub fn is_aimed_at_us(command: &str) -> bool {
    command.contains(ROOT) || PROGRAMS.iter().any(|program| command.contains(program))
}

/// The folder in which `command` ends up.
pub fn last_folder(command: &str, cwd: &Path) -> PathBuf {
    entered_folders(&split_words(command), cwd)
        .pop()
        .unwrap_or_default()
}

/// `cwd`, and then each folder that the command goes to.
fn entered_folders(words: &[String], cwd: &Path) -> Vec<PathBuf> {
    let mut places = vec![cwd.to_owned()];
    for pair in words.windows(2) {
        if FOLDER_WORDS.contains(&pair[0].as_str()) && places.len() < MAX_FOLDERS {
            places.push(locate(&places[places.len() - 1], &pair[1]));
        }
    }
    places
}

fn add_named_paths(
    words: &[String],
    places: &[PathBuf],
    roots: &BTreeSet<PathBuf>,
    folders: &mut BTreeSet<PathBuf>,
) {
    let mut paths = BTreeSet::new();
    for word in words.iter().filter(|word| word.contains(ROOT)) {
        // A quoted word is a path with blanks in it, or a script that has paths of its own.
        for path in split_words(word).iter().chain([word]) {
            if let Some((start, rest)) = path.rsplit_once(ROOT)
                && paths.len() < MAX_FOLDERS
            {
                let in_work = rest.strip_prefix(&format!("/{WORK}/")).unwrap_or_default();
                let slug = in_work.split('/').next().unwrap_or_default();
                paths.insert((format!("{start}{ROOT}"), slug.to_owned()));
            }
        }
    }
    for (written_root, slug) in paths {
        let mut named = Vec::from_iter(places.iter().map(|it| locate(it, &written_root)));
        named.retain(|root| disk::modification_time(root).is_some());
        // What `$PROJECT/.devrites` stands for is not known.
        if named.is_empty() {
            named.extend(roots.iter().cloned());
        }
        for root in named.iter().map(|root| disk::real_root(root)) {
            if slug.contains(['*', '?', '$', '{']) {
                add(disk::workspace_folders(&root.join(WORK)), folders);
            } else if is_slug(&slug) {
                add([root.join(WORK).join(&slug)], folders);
            }
            add([root], folders);
        }
    }
}

fn add_named_slugs(words: &[String], root: &Path, folders: &mut BTreeSet<PathBuf>) {
    // An id may be written `SLUG/QID`.
    let slugs = words.iter().filter_map(|word| word.split('/').next());
    for slug in slugs.filter(|slug| is_slug(slug)).take(MAX_FOLDERS) {
        let folder = root.join(WORK).join(slug);
        if disk::modification_time(&folder).is_some() {
            add([folder], folders);
        }
    }
}

fn add(more: impl IntoIterator<Item = PathBuf>, folders: &mut BTreeSet<PathBuf>) {
    let room = MAX_FOLDERS.saturating_sub(folders.len());
    folders.extend(more.into_iter().take(room));
}

fn locate(place: &Path, written: &str) -> PathBuf {
    let from_home = written
        .strip_prefix("~/")
        .or(written.strip_prefix("$HOME/"));
    match from_home.and_then(|path| Some(disk::settings::home_folder()?.join(path))) {
        Some(path) => path,
        None => without_parent_steps(&place.join(written)),
    }
}

/// The words of a command for any shell. A backslash escapes a blank, and is otherwise taken for
/// PowerShell's `/`.
fn split_words(command: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word = String::new();
    let mut quote = None;
    let mut characters = command.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\\' => word.push(characters.next_if_eq(&' ').unwrap_or('/')),
            _ if quote == Some(character) => quote = None,
            '"' | '\'' if quote.is_none() => quote = Some(character),
            _ if quote.is_none()
                && (character.is_whitespace() || ";&|<>()=,`".contains(character)) =>
            {
                if !word.is_empty() {
                    words.push(std::mem::take(&mut word));
                }
            }
            _ => word.push(character),
        }
    }
    words.push(word);
    words
}
