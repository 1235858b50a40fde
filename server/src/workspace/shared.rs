//! The part of a root that all its workspaces share.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::layout::{self, ACTIVE, AFK, ROOT_FILES, SPECS};
use super::{Document, Entry, File, Model, Parsed, ReadError};
use crate::model::afk::AfkSetting;
use crate::model::artifact::{SPEC, is_slug};
use crate::model::relative_path;
use crate::model::release::Release;
use crate::model::spec::Spec;

/// The files directly in `.devrites/`, and the capability specs.
#[derive(Clone, Debug, Default)]
pub struct Shared {
    pub root: PathBuf,
    /// By their path from the root. A folder that cannot be read is here too, as a file with a
    /// read error.
    pub files: BTreeMap<String, File>,
    /// Everything in `specs/`, by its path from the root.
    pub entries: Arc<BTreeMap<String, Entry>>,
    /// The names in `work/`, except the active one if its folder holds no workspace.
    pub slugs: Arc<BTreeSet<String>>,
    /// The release of DevRites that is installed in the project.
    pub release: Option<Release>,
}

impl Shared {
    pub fn empty(root: &Path) -> Self {
        Self {
            root: root.into(),
            ..Self::default()
        }
    }

    /// Whether the file at this path from the root is read.
    pub fn reads(name: &str) -> bool {
        ROOT_FILES.contains(&name) || capability_of(name).is_some()
    }

    /// Why the root itself is refused, as when it is a link that leads out of the project.
    pub fn root_error(&self) -> Option<&ReadError> {
        self.files.get(".")?.read_error.as_ref()
    }

    pub fn document(&self, name: &str) -> Option<&Arc<Document>> {
        self.files.get(name)?.document()
    }

    /// Each capability with its spec.
    pub fn specs(&self) -> impl Iterator<Item = (&str, Parsed<'_, Spec<'_>>)> {
        self.files
            .iter()
            .filter_map(|(name, file)| Some((capability_of(name)?, Parsed::new(file.document()?)?)))
    }

    pub fn spec(&self, capability: &str) -> Option<Parsed<'_, Spec<'_>>> {
        Parsed::new(self.document(&format!("{SPECS}/{capability}/{SPEC}"))?)
    }

    /// Whether `capability` has a spec, if only one that cannot be read or that lies in a folder
    /// that cannot.
    pub fn may_have_spec(&self, capability: &str) -> bool {
        let path = relative_path::cleaned(&format!("{SPECS}/{capability}/{SPEC}"));
        let mut folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
        self.files.contains_key(&path) || folders.any(|folder| self.has_unknown_contents(folder))
    }

    fn has_unknown_contents(&self, folder: &str) -> bool {
        self.files.contains_key(folder) || self.entries.get(folder) == Some(&Entry::Unexplored)
    }

    /// What `ACTIVE` says, trimmed; none if it is absent or blank.
    pub fn active_text(&self) -> Option<&str> {
        let text = self.document(ACTIVE)?.body().trim();
        if text.is_empty() { None } else { Some(text) }
    }

    /// The slug of the active workspace.
    pub fn active(&self) -> Option<&str> {
        self.active_text().filter(|text| is_slug(text))
    }

    pub fn is_afk(&self) -> bool {
        self.files.contains_key(AFK)
    }

    /// Whether `slug` is the workspace in which an agent is meant to work unattended.
    pub fn runs_unattended(&self, slug: &str) -> bool {
        self.is_afk() && self.active() == Some(slug)
    }

    /// Whether the AFK counter stops the agent at 0. It does not while the autocomplete skill runs.
    pub fn counts_afk_slices(&self) -> bool {
        self.is_afk() && !self.is_autocompleting()
    }

    /// Whether `AFK` has `mode: autocomplete`.
    pub fn is_autocompleting(&self) -> bool {
        match self.document(AFK).map(|document| document.model()) {
            Some(Model::Afk(settings)) => settings.iter().any(is_autocomplete_mode),
            _ => false,
        }
    }

    pub fn workspace_folder(&self, slug: &str) -> PathBuf {
        self.root.join(layout::WORK).join(slug)
    }
}

/// The capability whose spec lies at this path from the root.
fn capability_of(name: &str) -> Option<&str> {
    name.strip_prefix(SPECS)?
        .strip_prefix('/')?
        .strip_suffix(SPEC)?
        .strip_suffix('/')
}

fn is_autocomplete_mode(setting: &AfkSetting) -> bool {
    let value = setting.value.unwrap_or_default();
    setting.key.eq_ignore_ascii_case("mode") && value.eq_ignore_ascii_case("autocomplete")
}
