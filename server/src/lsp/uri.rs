//! URIs as paths. A file has one path, however a client spells its URI.

use std::path::{Component, Path, PathBuf};

use lsp_types::Url;

use crate::disk;
use crate::workspace::layout;

/// The path that a `file:` URI spells.
pub fn spelt_path(uri: &Url) -> Option<PathBuf> {
    let path = uri.to_file_path().ok().filter(|_| uri.scheme() == "file")?;
    // An escaped slash can smuggle `..` past the URI parser.
    let has_detour = path.components().any(|part| part == Component::ParentDir);
    (!has_detour).then(|| {
        path.components()
            .enumerate()
            .map(with_upper_case_drive)
            .collect()
    })
}

fn with_upper_case_drive((index, part): (usize, Component)) -> std::ffi::OsString {
    let part = part.as_os_str();
    if index <= 1 && matches!(part.as_encoded_bytes(), [_, b':']) {
        part.to_ascii_uppercase()
    } else {
        part.into()
    }
}

/// A path under some `.devrites` folder.
#[derive(Clone, Debug)]
pub struct Address {
    /// With no link above the root.
    pub path: PathBuf,
    pub root: PathBuf,
    /// The root as the client spells it.
    pub spelt_root: PathBuf,
}

impl Address {
    pub fn of(uri: &Url) -> Option<Self> {
        Self::of_path(&spelt_path(uri)?)
    }

    pub fn of_path(spelt: &Path) -> Option<Self> {
        let spelt_root = layout::root_of(spelt)?;
        let root = disk::real_root(spelt_root);
        Some(Self {
            path: layout::moved(spelt, spelt_root, &root),
            root,
            spelt_root: spelt_root.into(),
        })
    }
}
