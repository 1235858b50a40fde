//! What `init` has written, and what was there before. Only by this can it tell its own work from
//! the user's, and put a file back byte for byte.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::part::Part;
use crate::disk::{Refusal, machine};

/// How much of a file is ours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Share {
    Whole,
    /// Some lines, which were added at the end.
    Lines,
    /// The hook's entries in a host's settings.
    Hook,
    /// The language and its server in Helix's `languages.toml`.
    Language,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    pub part: Part,
    pub share: Share,
    /// None if there was no file.
    pub before: Option<String>,
    pub written: String,
    pub was_link: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Receipt {
    #[serde(skip)]
    file: PathBuf,
    pub records: BTreeMap<PathBuf, Record>,
    /// The folders that were made for our files.
    folders: BTreeSet<PathBuf>,
}

impl Receipt {
    pub fn load(file: PathBuf) -> Result<Self, Refusal> {
        let damaged = |error: &dyn std::error::Error| {
            let advice = "To start over, delete it";
            Refusal::new(&file, format!("cannot be read: {error}. {advice}"))
        };
        let receipt = match machine::read_private(&file).map_err(|error| damaged(&error))? {
            Some(text) => serde_json::from_str(&text).map_err(|error| damaged(&error))?,
            None => Self::default(),
        };
        Ok(Self { file, ..receipt })
    }

    pub fn files_of(&self, part: Part) -> Vec<PathBuf> {
        let records = self.records.iter().filter(|(_, it)| it.part == part);
        records.map(|(file, _)| file.clone()).collect()
    }

    /// Call this before `file` is written.
    pub fn note_folders_for(&mut self, file: &Path) {
        self.folders.extend(machine::absent_folders(file));
    }

    /// It is private, since it holds copies of settings, and those may hold keys.
    pub fn save(&mut self) -> Result<(), Refusal> {
        self.folders.extend(machine::absent_folders(&self.file));
        let text = serde_json::to_string(self).map_err(std::io::Error::other);
        let saved = text.and_then(|text| machine::write_private(&self.file, &text));
        saved.map_err(|error| Refusal::unwritable(&self.file, &error))
    }

    /// Removes the folders of ours that are empty, and the receipt once it has no records.
    pub fn tidy(&mut self) -> Result<(), Refusal> {
        if self.records.is_empty() {
            let removed = machine::remove_file(&self.file);
            removed.map_err(|error| Refusal::unwritable(&self.file, &error))?;
        }
        // A folder sorts before those in it.
        for folder in self.folders.iter().rev() {
            machine::remove_folder_if_empty(folder);
        }
        self.folders.retain(|folder| machine::is_present(folder));
        if self.records.is_empty() {
            return Ok(());
        }
        self.save()
    }
}
