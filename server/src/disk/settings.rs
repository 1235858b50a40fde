//! The settings file of an agent's host, and the facts of this machine that go into it.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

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

/// This program's own file, without links.
pub fn own_program() -> Option<PathBuf> {
    dunce::canonicalize(std::env::current_exe().ok()?).ok()
}

/// The user's home, without links.
pub fn home_folder() -> Option<PathBuf> {
    dunce::canonicalize(std::env::home_dir()?).ok()
}
