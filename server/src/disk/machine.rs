//! What `init` needs of this machine: the user's folders, the programs on PATH, and files that are
//! written so that they can be taken away again.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::file::is_absent;
use super::{process, settings};

/// The folder that `variable` names. A relative path does not count, as XDG says.
pub fn folder_from(variable: &str) -> Option<PathBuf> {
    let folder = PathBuf::from(process::variable(variable)?);
    folder.is_absolute().then_some(folder)
}

/// Where Helix and fish keep their settings. On macOS too that is `~/.config`.
pub fn config_folder() -> Option<PathBuf> {
    if cfg!(windows) {
        return folder_from("APPDATA");
    }
    folder_from("XDG_CONFIG_HOME").or_else(|| Some(settings::home_folder()?.join(".config")))
}

pub fn data_folder() -> Option<PathBuf> {
    match folder_from("XDG_DATA_HOME") {
        Some(folder) => Some(folder),
        None if cfg!(windows) => folder_from("LOCALAPPDATA"),
        None => Some(settings::home_folder()?.join(".local/share")),
    }
}

/// The file that a shell would run for `name`, without links.
pub fn find_program(name: &str) -> Option<PathBuf> {
    let endings: &[&str] = if cfg!(windows) {
        &[".exe", ".cmd"]
    } else {
        &[""]
    };
    for folder in std::env::split_paths(&process::variable("PATH")?) {
        for ending in endings {
            let file = folder.join(format!("{name}{ending}"));
            if file.is_file() {
                return dunce::canonicalize(file).ok();
            }
        }
    }
    None
}

/// Whether anything is at `path`, even a link that leads nowhere.
pub fn is_present(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

pub fn is_link(path: &Path) -> bool {
    path.is_symlink()
}

/// The names in `folder`. None if it cannot be listed.
pub fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .map(|entry| entry.file_name().to_string_lossy().into())
        .collect()
}

/// The folders that must be made before `file` can be written.
pub fn absent_folders(file: &Path) -> Vec<PathBuf> {
    let folders = file.ancestors().skip(1);
    folders
        .take_while(|folder| !is_present(folder))
        .map(PathBuf::from)
        .collect()
}

/// As [`settings::write`], which could replace a file that its owner has made read-only.
pub fn write_unless_read_only(file: &Path, text: &str) -> io::Result<()> {
    if fs::metadata(file).is_ok_and(|it| it.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    settings::write(file, text)
}

/// Replaces `file` at once with one that only its owner can read.
pub fn write_private(file: &Path, text: &str) -> io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder)?;
    let mut new = NamedTempFile::new_in(folder)?;
    new.write_all(text.as_bytes())?;
    new.as_file().sync_all()?;
    fs::rename(new.into_temp_path(), file)
}

/// Unlike a settings file, it may be of any size.
pub fn read_private(file: &Path) -> io::Result<Option<String>> {
    match fs::read_to_string(file) {
        Err(error) if is_absent(&error) => Ok(None),
        text => text.map(Some),
    }
}

pub fn make_executable(file: &Path) -> io::Result<()> {
    let permissions = fs::metadata(file)?.permissions();
    #[cfg(unix)]
    let permissions = {
        use std::os::unix::fs::PermissionsExt;
        fs::Permissions::from_mode(permissions.mode() | 0o100)
    };
    fs::set_permissions(file, permissions)
}

pub fn has_same_bytes(one: &Path, other: &Path) -> bool {
    let (Ok(first), Ok(second)) = (fs::metadata(one), fs::metadata(other)) else {
        return false;
    };
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        if (first.dev(), first.ino()) == (second.dev(), second.ino()) {
            return true;
        }
    }
    first.len() == second.len() && fs::read(one).ok() == fs::read(other).ok()
}

/// Makes `copy` a second name of `program` where it can, since that takes no room.
pub fn copy_program(program: &Path, copy: &Path) -> io::Result<()> {
    fs::create_dir_all(copy.parent().unwrap_or(copy))?;
    // It may be running, and then cannot be written to.
    remove_file(copy)?;
    fs::hard_link(program, copy).or_else(|_| fs::copy(program, copy).map(drop))
}

/// For a link, removes the file that it leads to. One that is gone already is no error.
pub fn remove_file(file: &Path) -> io::Result<()> {
    match dunce::canonicalize(file).and_then(fs::remove_file) {
        Err(error) if is_absent(&error) => Ok(()),
        result => result,
    }
}

pub fn remove_folder_if_empty(folder: &Path) {
    fs::remove_dir(folder).ok();
}
