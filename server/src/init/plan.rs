//! What it would take to set up one part.

use std::path::{Path, PathBuf};

use super::receipt::{Receipt, Share};
use crate::disk::{Refusal, read_settings};
use crate::text::lines_at_end;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    InPlace,
    /// It is there, but a setting of the user's keeps it from working.
    NotWorking,
    /// It is there, with a file of the user's in the place of one of ours.
    Customized,
    OutOfDate,
    Missing,
}

impl State {
    /// Whether to set the part up would change anything.
    pub const fn is_due(self) -> bool {
        matches!(self, Self::OutOfDate | Self::Missing)
    }
}

pub struct Edit {
    pub file: PathBuf,
    pub share: Share,
    pub text: String,
}

#[derive(Default)]
pub struct Plan {
    /// What is installed, such as "the plugin".
    pub subject: &'static str,
    /// The file or folder to name to the user.
    pub place: Option<PathBuf>,
    pub edits: Vec<Edit>,
    /// Files that an earlier version had, and this one has not.
    pub obsolete: Vec<PathBuf>,
    /// Whether any of it is there already.
    pub is_present: bool,
    /// Whether something is due that `edits` does not hold.
    pub is_behind: bool,
    pub needs_launcher: bool,
    pub has_users_file: bool,
    /// What keeps it from working, and is the user's to mend.
    pub obstacles: Vec<String>,
    pub notes: Vec<String>,
}

impl Plan {
    /// For a part that starts the program through the launcher.
    pub fn new(subject: &'static str, place: &Path) -> Self {
        Self {
            subject,
            place: Some(place.into()),
            needs_launcher: true,
            ..Self::default()
        }
    }

    pub fn state(&self) -> State {
        if !self.is_present {
            State::Missing
        } else if self.is_behind || !self.edits.is_empty() || !self.obsolete.is_empty() {
            State::OutOfDate
        } else if !self.obstacles.is_empty() {
            State::NotWorking
        } else if self.has_users_file {
            State::Customized
        } else {
            State::InPlace
        }
    }

    /// Its place, and each other file of the user's that it would edit.
    pub fn places(&self) -> Vec<&Path> {
        let mut places = Vec::from_iter(self.place.as_deref());
        for edit in &self.edits {
            if edit.share != Share::Whole && !places.contains(&edit.file.as_path()) {
                places.push(&edit.file);
            }
        }
        places
    }

    pub fn edit(&mut self, file: &Path, share: Share, text: String) {
        let file = file.into();
        self.edits.push(Edit { file, share, text });
    }

    /// Has `file` hold `text`, unless it holds something that we did not write.
    pub fn whole_file(
        &mut self,
        file: &Path,
        text: &str,
        receipt: &Receipt,
    ) -> Result<(), Refusal> {
        let Some(old) = read_settings(file)? else {
            self.edit(file, Share::Whole, text.into());
            return Ok(());
        };
        self.is_present = true;
        if old == text {
            return Ok(());
        }
        if receipt
            .records
            .get(file)
            .is_some_and(|it| it.written == old)
        {
            self.edit(file, Share::Whole, text.into());
        } else {
            let file = file.display();
            let note = format!("Your own {file} is kept. To get ours, delete it and run init.");
            self.notes.push(note);
            self.has_users_file = true;
        }
        Ok(())
    }

    /// Has `folder` hold `files`, each a path from there and a text.
    pub fn whole_files(
        &mut self,
        folder: &Path,
        files: &[(&str, &str)],
        receipt: &Receipt,
    ) -> Result<(), Refusal> {
        for (name, text) in files {
            self.whole_file(&folder.join(name), text, receipt)?;
        }
        for (file, record) in &receipt.records {
            let is_wanted = files.iter().any(|(name, _)| folder.join(name) == *file);
            if record.share == Share::Whole && file.starts_with(folder) && !is_wanted {
                self.obsolete.push(file.clone());
            }
        }
        Ok(())
    }

    /// Adds those of `wanted` that `file` lacks.
    pub fn lines(&mut self, file: &Path, wanted: &str) -> Result<(), Refusal> {
        let old = read_settings(file)?.unwrap_or_default();
        let mut absent = Vec::from_iter(wanted.lines());
        absent.retain(|line| !line.is_empty() && !old.lines().any(|it| it.trim() == *line));
        if !absent.is_empty() {
            self.edit(
                file,
                Share::Lines,
                lines_at_end::append(&old, &absent.join("\n")),
            );
        }
        Ok(())
    }
}
