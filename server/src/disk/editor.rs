//! Letting the user write a text in their own editor.

use std::fs;
use std::io;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use super::file::read_named;

const FALLBACK_EDITOR: &str = if cfg!(windows) { "notepad" } else { "vi" };
const FILE_NAME: &str = "ANSWER.md";

/// A temporary file for an answer. It is removed when this is dropped, unless it is kept.
pub struct AnswerFile {
    folder: TempDir,
}

impl AnswerFile {
    pub fn create(text: &str) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        // The file may be left behind in a folder that all users share.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("devrites-").tempdir()?;
        fs::write(folder.path().join(FILE_NAME), text)?;
        Ok(Self { folder })
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path().join(FILE_NAME)
    }

    pub fn keep(self) -> PathBuf {
        self.folder.keep().join(FILE_NAME)
    }

    /// A file that has been removed counts as empty.
    pub fn read(&self) -> io::Result<String> {
        match read_named(&self.path()) {
            Some(Ok(text)) => Ok(text),
            Some(Err(error)) => Err(io::Error::other(format!("the edited file {error}"))),
            None => Ok(String::new()),
        }
    }

    /// Runs the editor that `VISUAL` or `EDITOR` names, until it ends. As for a commit message, one
    /// that fails (`:cq` in Vim) is an error.
    pub fn edit(&self) -> io::Result<()> {
        let editor = editor_setting();
        let status = editor_command(&editor)?
            .arg(self.path())
            .status()
            .map_err(|error| io::Error::other(format!("cannot start `{editor}`: {error}")))?;
        if !status.success() {
            return Err(io::Error::other(format!("`{editor}` ended with {status}")));
        }
        Ok(())
    }
}

fn editor_setting() -> String {
    for variable in ["VISUAL", "EDITOR"] {
        if let Ok(command) = std::env::var(variable)
            && !command.trim().is_empty()
        {
            return command.trim().into();
        }
    }
    FALLBACK_EDITOR.into()
}

fn editor_command(editor: &str) -> io::Result<Command> {
    if cfg!(windows) {
        // There may be no `sh`, and a backslash in a path is no escape.
        let words = shlex::split(&editor.replace('\\', "/")).unwrap_or_default();
        let Some((program, arguments)) = words.split_first() else {
            return Err(io::Error::other(format!("`{editor}` is not a command")));
        };
        let mut command = Command::new(program);
        command.args(arguments);
        return Ok(command);
    }
    // As in Git, a shell reads the setting, so `~/edit` and `$HOME/edit` work. Without the trap, a
    // Ctrl-C that the editor survives would end that shell.
    let mut command = Command::new("/bin/sh");
    command.args(["-c", &format!("trap : INT QUIT; {editor} \"$@\""), "sh"]);
    Ok(command)
}
