//! The `--check` command.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::arguments::CheckOptions;
use super::output::{CliError, Exit};
use super::report::{self, CheckResults};
use crate::disk::{self, Target};
use crate::project::{CheckedWorkspace, Project};
use crate::rules::{Report, Severity};
use crate::workspace::File;
use crate::workspace::layout::{self, Area};

pub fn run(options: &CheckOptions) -> Result<Exit, CliError> {
    let here = disk::working_directory()?;
    let mut results = CheckResults::default();
    for (root, selection) in selections_by_root(&options.paths, &here)? {
        results = results.merge(check_root(&root, &selection, options.gate));
    }

    let threshold = if options.deny_warnings {
        Severity::Warning
    } else {
        Severity::Error
    };
    let has_failed = results
        .findings
        .iter()
        .any(|finding| finding.severity >= threshold);
    report::print(results, options.format, &here)?;
    if has_failed {
        Ok(Exit::Failure)
    } else {
        Ok(Exit::Success)
    }
}

/// Groups the command line's paths by their root. With no path, the default root is checked.
fn selections_by_root(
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

fn check_root(root: &Path, selection: &Selection, gate: bool) -> CheckResults {
    let mut project = Project::open(root, gate);
    project.policy.shows_reported_elsewhere = !selection.contains(&root.join(layout::PRINCIPLES));

    let shared_report = project.check_shared();
    let mut shared_results = selection.filter(shared_report, &project.shared.files);
    shared_results.lowered = project.policy.lowered().collect();

    let workspace_results = selection
        .workspace_folders(root)
        .into_par_iter()
        .filter_map(|folder| check_workspace(&project, selection, &folder))
        .reduce(CheckResults::default, CheckResults::merge);
    shared_results.merge(workspace_results)
}

/// Only the findings outlive this call, so memory does not grow with the number of workspaces.
fn check_workspace(
    project: &Project,
    selection: &Selection,
    folder: &Path,
) -> Option<CheckResults> {
    let is_named = selection.paths.contains(folder);
    let CheckedWorkspace { workspace, report } = project.check(folder, is_named)?;
    let mut results = selection.filter(report, &workspace.files);
    results.workspaces = 1;
    Some(results)
}

/// The files and folders of one root that the user asked about.
#[derive(Default)]
struct Selection {
    paths: BTreeSet<PathBuf>,
}

impl Selection {
    /// Whether `path` is selected, or lies in a selected folder.
    fn contains(&self, path: &Path) -> bool {
        path.ancestors()
            .any(|ancestor| self.paths.contains(ancestor))
    }

    fn has_path_inside(&self, folder: &Path) -> bool {
        self.paths.iter().any(|path| path.starts_with(folder))
    }

    fn workspace_folders(&self, root: &Path) -> BTreeSet<PathBuf> {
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
    fn filter(&self, report: Report, files: &BTreeMap<String, File>) -> CheckResults {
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
