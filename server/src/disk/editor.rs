//! Letting the user write a text in their own editor.

use std::process::Command;
use std::{fs, io};

use super::file::read_named;

const FALLBACK_EDITOR: &str = if cfg!(windows) { "notepad" } else { "vi" };

/// Opens `text` in the editor that `VISUAL` or `EDITOR` names, and returns what is left when it
/// ends. As for a commit message, an editor that fails (`:cq` in Vim) cancels.
pub fn edit_text(text: &str) -> io::Result<String> {
    let folder = tempfile::Builder::new().prefix("devrites-").tempdir()?;
    let path = folder.path().join("ANSWER.md");
    fs::write(&path, text)?;

    let editor = editor_command();
    let words = if cfg!(windows) {
        // A backslash in a path there is no escape.
        shlex::split(&editor.replace('\\', "/"))
    } else {
        shlex::split(&editor)
    };
    let Some((program, arguments)) = words.as_deref().and_then(<[String]>::split_first) else {
        return Err(io::Error::other(format!("`{editor}` is not a command")));
    };
    let status = Command::new(program)
        .args(arguments)
        .arg(&path)
        .status()
        .map_err(|error| io::Error::other(format!("cannot start `{editor}`: {error}")))?;
    if !status.success() {
        return Err(io::Error::other(format!("`{editor}` ended with {status}")));
    }
    match read_named(&path) {
        Some(Ok(edited)) => Ok(edited),
        Some(Err(error)) => {
            let _kept = folder.keep();
            Err(io::Error::other(format!("{} {error}", path.display())))
        }
        None => Ok(String::new()),
    }
}

fn editor_command() -> String {
    for variable in ["VISUAL", "EDITOR"] {
        if let Ok(command) = std::env::var(variable)
            && !command.trim().is_empty()
        {
            return command;
        }
    }
    FALLBACK_EDITOR.into()
}
