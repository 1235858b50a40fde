//! What the paths given to `check` stand for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::output::CliError;
use super::report::CheckResults;
use crate::disk::{self, Target};
use crate::rules::Report;
use crate::workspace::File;
use crate::workspace::layout::{self, Area};

/// Groups the command line's paths by their root. With no path, the default root is checked.
pub fn selections_by_root(
    paths: &[PathBuf],
    here: &Path,
) -> Result<BTreeMap<PathBuf, Selection>, CliError> {
    let mut targets = Vec::new();
    for path in paths {
        targets.push(Target::new(path)?);
    }
    if targets.is_empty() {
        targets.push(Target::whole(disk::default_root(here)?));
    }
    let mut selections: BTreeMap<PathBuf, Selection> = BTreeMap::new();
    for target in targets {
        let selection = selections.entry(target.root).or_default();
        selection.paths.insert(target.scope);
    }
    Ok(selections)
}

/// The files and folders of one root that the user asked about.
#[derive(Default)]
pub struct Selection {
    paths: BTreeSet<PathBuf>,
}

impl Selection {
    /// Whether `path` is selected, or lies in a selected folder.
    pub fn contains(&self, path: &Path) -> bool {
        path.ancestors()
            .any(|ancestor| self.paths.contains(ancestor))
    }

    /// Whether `path` itself is on the command line.
    pub fn names(&self, path: &Path) -> bool {
        self.paths.contains(path)
    }

    fn has_path_inside(&self, folder: &Path) -> bool {
        self.paths.iter().any(|path| path.starts_with(folder))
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

    /// Keeps the findings about the selection, and counts the selected `files`.
    pub fn filter(&self, report: Report, files: &BTreeMap<String, File>) -> CheckResults {
        let mut findings = report.findings;
        // A finding on a folder says that it cannot be read, and so neither can a file inside it.
        findings.retain(|finding| {
            self.contains(finding.at.path()) || self.has_path_inside(finding.at.path())
        });
        let selected_files = files.values().filter(|file| self.contains(file.path()));
        CheckResults {
            files: selected_files.count(),
            findings,
            ..CheckResults::default()
        }
    }
}
