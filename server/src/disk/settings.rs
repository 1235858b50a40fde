//! The settings file of an agent's host, and the facts of this machine that go into it.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::process;
use super::read::discover::git_top_level;
use super::read::repository::Repository;

/// Replaces the file's text at once, keeping its mode. A link, as into someone's dotfiles, stays.
pub fn write(path: &Path, text: &str) -> io::Result<()> {
    let Ok(target) = dunce::canonicalize(path) else {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        return fs::write(path, text);
    };
    let mut file = NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
    file.write_all(text.as_bytes())?;
    file.as_file()
        .set_permissions(fs::metadata(&target)?.permissions())?;
    file.as_file().sync_all()?;
    // Not `persist`, which on Windows fails while any program has the target open.
    fs::rename(file.into_temp_path(), target)
}

/// Removes the file, and its folder if that is then empty. False for a link, which stays.
pub fn remove(path: &Path) -> bool {
    if path.is_symlink() || fs::remove_file(path).is_err() {
        return false;
    }
    fs::remove_dir(path.parent().unwrap_or(path)).ok();
    true
}

/// The list of what Git ignores in this clone of `project` alone. None outside a repository.
pub fn git_exclude_list(project: &Path) -> Option<PathBuf> {
    let repository = Repository::of_worktree(git_top_level(project)?);
    Some(repository.folder.join("info/exclude"))
}

/// This program's own file, without links.
pub fn own_program() -> Option<PathBuf> {
    dunce::canonicalize(std::env::current_exe().ok()?).ok()
}

/// The user's home, without links.
pub fn home_folder() -> Option<PathBuf> {
    let variable = if cfg!(windows) { "USERPROFILE" } else { "HOME" };
    dunce::canonicalize(process::variable(variable)?).ok()
}

/// Where Claude Code keeps the user's own files.
pub fn claude_folder() -> Option<PathBuf> {
    host_folder("CLAUDE_CONFIG_DIR", ".claude")
}

/// The same for Codex.
pub fn codex_folder() -> Option<PathBuf> {
    host_folder("CODEX_HOME", ".codex")
}

fn host_folder(variable: &str, name_in_home: &str) -> Option<PathBuf> {
    match process::variable(variable) {
        Some(folder) => Some(folder.into()),
        None => Some(home_folder()?.join(name_in_home)),
    }
}
