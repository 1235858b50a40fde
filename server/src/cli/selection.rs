//! What the paths given to `check` stand for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::arguments::CheckOptions;
use super::output::CliError;
use super::pre_commit;
use crate::disk::{self, Target};
use crate::rules::Finding;
use crate::workspace::File;
use crate::workspace::layout::{self, Area};

/// Groups what is to be checked by its root.
pub fn selections_by_root(
    options: &CheckOptions,
    here: &Path,
) -> Result<BTreeMap<PathBuf, Selection>, CliError> {
    let mut selections: BTreeMap<PathBuf, Selection> = BTreeMap::new();
    for target in targets(options, here)? {
        let selection = selections.entry(target.root).or_default();
        selection.paths.insert(target.scope);
        selection.is_from_commit = options.pre_commit;
    }
    Ok(selections)
}

/// With no path, the default root is checked.
fn targets(options: &CheckOptions, here: &Path) -> Result<Vec<Target>, CliError> {
    if options.pre_commit {
        return pre_commit::targets(&options.paths);
    }
    let mut targets = Vec::new();
    for path in &options.paths {
        targets.push(Target::new(path)?);
    }
    if targets.is_empty() {
        targets.push(Target::whole(disk::default_root(here)?));
    }
    Ok(targets)
}

/// The files and folders of one root that the user asked about.
#[derive(Default)]
pub struct Selection {
    paths: BTreeSet<PathBuf>,
    is_from_commit: bool,
}

impl Selection {
    /// Whether `path` is selected, or lies in a selected folder.
    pub fn contains(&self, path: &Path) -> bool {
        // This is asked of every file and finding, and most often the one path is the root.
        let is_in_first = self.paths.first().is_some_and(|it| path.starts_with(it));
        is_in_first || path.ancestors().any(|it| self.paths.contains(it))
    }

    /// Whether `path` itself is on the command line. A workspace that a commit touches is not, or
    /// touching finished work would have its digests judged, which are stale by design.
    pub fn names(&self, path: &Path) -> bool {
        !self.is_from_commit && self.paths.contains(path)
    }

    fn has_path_inside(&self, folder: &Path) -> bool {
        // Paths sort by their parts, so those inside a folder come straight after it.
        let next = self.paths.range(folder.to_owned()..).next();
        next.is_some_and(|path| path.starts_with(folder))
    }

    pub fn workspace_folders(&self, root: &Path) -> BTreeSet<PathBuf> {
        let mut folders = BTreeSet::new();
        for path in &self.paths {
            match layout::area_of(path) {
                // `archive/` is checked only if it is named.
                Area::Top if path == root => {
                    folders.extend(disk::workspace_folders(&root.join(layout::WORK)));
                }
                Area::Top => folders.extend(disk::workspace_folders(path)),
                Area::Workspace(folder) => {
                    folders.insert(folder);
                }
                Area::Shared | Area::Other => {}
            }
        }
        folders
    }

    /// Keeps the findings about the selection.
    pub fn filter(&self, findings: &mut Vec<Finding>) {
        // A finding on a folder says that it cannot be read, and so neither can a file inside it.
        findings.retain(|finding| {
            self.contains(finding.at.path()) || self.has_path_inside(finding.at.path())
        });
    }

    /// How many of the `files` are selected.
    pub fn count(&self, files: &BTreeMap<String, File>) -> usize {
        let selected = files.values().filter(|file| self.contains(file.path()));
        selected.count()
    }
}
