//! What a path under `.devrites/` is, told from the path alone.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

pub const ROOT: &str = ".devrites";
pub const WORK: &str = "work";
pub const ARCHIVE: &str = "archive";
pub const SPECS: &str = "specs";
pub const ACTIVE: &str = "ACTIVE";
pub const AFK: &str = "AFK";
pub const PRINCIPLES: &str = "principles.md";
pub const CONFIG: &str = "lsp.toml";

/// The files directly in the root that bear on every workspace.
pub const ROOT_FILES: [&str; 4] = [ACTIVE, AFK, PRINCIPLES, CONFIG];

/// Where in its root a path lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Area {
    /// The root itself, `work/` or `archive/`.
    Top,
    /// A file of [`ROOT_FILES`], or anything in `specs/`.
    Shared,
    /// The workspace in this folder, or anything in it.
    Workspace(PathBuf),
    Other,
}

/// The nearest `.devrites` folder that is or holds `path`.
pub fn root_of(path: &Path) -> Option<&Path> {
    path.ancestors()
        .find(|folder| folder.file_name() == Some(OsStr::new(ROOT)))
}

/// What follows the nearest `.devrites` folder in `path`.
pub(super) fn path_in_root(path: &Path) -> Option<&Path> {
    path.strip_prefix(root_of(path)?).ok()
}

/// The folder that holds `root`.
pub fn project_of(root: &Path) -> &Path {
    root.parent().unwrap_or(root)
}

/// The installer's list of the files of DevRites, which names its version. It is in `.claude`
/// whichever host runs the agent.
pub fn install_manifest(root: &Path) -> PathBuf {
    project_of(root).join(".claude").join("devrites.manifest")
}

/// The folder that holds the root of `path`.
pub fn project_holding(path: &Path) -> &Path {
    root_of(path).map_or(path, project_of)
}

pub fn area_of(path: &Path) -> Area {
    let Some(root) = root_of(path) else {
        return Area::Other;
    };
    let mut parts = path.strip_prefix(root).unwrap_or(path).iter();
    let Some(first) = parts.next() else {
        return Area::Top;
    };
    match (first.to_str().unwrap_or_default(), parts.next()) {
        (WORK | ARCHIVE, None) => Area::Top,
        (WORK | ARCHIVE, Some(slug)) => Area::Workspace(root.join(first).join(slug)),
        (SPECS, _) => Area::Shared,
        (name, None) if ROOT_FILES.contains(&name) => Area::Shared,
        _ => Area::Other,
    }
}

/// The folder of the workspace that is or holds `path`.
pub fn workspace_of(path: &Path) -> Option<PathBuf> {
    match area_of(path) {
        Area::Workspace(folder) => Some(folder),
        _ => None,
    }
}

/// Whether the workspace in `folder` lies in `archive/`.
pub fn is_archived(folder: &Path) -> bool {
    folder.parent().and_then(Path::file_name) == Some(OsStr::new(ARCHIVE))
}

/// The last part of `path`, as text.
pub fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// `path` from `base` on, with `/` between its parts; `..` leads out of `base` where it must.
pub fn relative(path: &Path, base: &Path) -> String {
    let common = path
        .iter()
        .zip(base)
        .take_while(|(part, base_part)| part == base_part)
        .count();
    // On Windows no relative path leads from one drive to another.
    if common == 0 {
        return path.to_string_lossy().replace('\\', "/");
    }
    let levels_up = base.iter().count() - common;
    let mut parts = vec![Cow::from(".."); levels_up];
    parts.extend(path.iter().skip(common).map(OsStr::to_string_lossy));
    if parts.is_empty() {
        ".".into()
    } else {
        parts.join("/")
    }
}

pub fn is_markdown(name: &str) -> bool {
    name.ends_with(".md")
}

pub fn is_batch(name: &str) -> bool {
    name.ends_with(".batch")
}

/// `path`, which lies in the folder `from`, as it is called when that folder is called `to`.
pub fn moved(path: &Path, from: &Path, to: &Path) -> PathBuf {
    to.iter()
        .chain(path.iter().skip(from.iter().count()))
        .collect()
}
