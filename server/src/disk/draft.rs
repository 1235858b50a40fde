//! Changes to the user's settings that are worked out and not yet written. So they can be shown
//! first, and a file that cannot be parsed stops them all.

use std::path::{Path, PathBuf};

use super::file::read_named;

/// Why a file is not changed. The cause follows the word "it".
#[derive(Debug, thiserror::Error)]
#[error("{} is left as it was, since it {cause}", file.display())]
pub struct Refusal {
    file: PathBuf,
    cause: String,
}

impl Refusal {
    pub fn new(file: &Path, cause: impl ToString) -> Self {
        Self {
            file: file.into(),
            cause: cause.to_string(),
        }
    }

    pub fn unwritable(file: &Path, error: &std::io::Error) -> Self {
        Self::new(file, format!("cannot be written: {error}"))
    }
}

/// The text of a settings file. None if it is absent.
pub fn read_settings(file: &Path) -> Result<Option<String>, Refusal> {
    let text = read_named(file).transpose();
    text.map_err(|error| Refusal::new(file, error))
}

#[derive(Default)]
pub struct Draft {
    /// Each file with its new text, in the order in which to write them.
    pub files: Vec<(PathBuf, String)>,
}

impl Draft {
    /// The text that `file` is going to have. One that is absent is taken for empty.
    pub fn read(&self, file: &Path) -> Result<String, Refusal> {
        match self.files.iter().find(|(path, _)| path == file) {
            Some((_, text)) => Ok(text.clone()),
            None => Ok(read_settings(file)?.unwrap_or_default()),
        }
    }

    pub fn write(&mut self, file: &Path, text: String) {
        self.files.retain(|(path, _)| path != file);
        self.files.push((file.into(), text));
    }
}
