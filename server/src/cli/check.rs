//! `--check`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::arguments::CheckOptions;
use super::output::{CliError, Exit};
use super::report::{self, Checked};
use crate::disk::{self, Target};
use crate::project::{CheckedWorkspace, Project};
use crate::rules::{self, Report, Severity};
use crate::workspace::File;
use crate::workspace::layout::{self, Area};

pub fn run(options: &CheckOptions) -> Result<Exit, CliError> {
    let here = disk::working_directory()?;
    let mut targets = options
        .paths
        .iter()
        .map(|path| Target::new(path))
        .collect::<Result<Vec<_>, _>>()?;
    if targets.is_empty() {
        targets.push(Target::whole(disk::default_root(&here)?));
    }
    let mut scopes_by_root: BTreeMap<PathBuf, Scopes> = BTreeMap::new();
    for Target { root, scope } in targets {
        scopes_by_root.entry(root).or_default().0.insert(scope);
    }
    let roots = scopes_by_root
        .iter()
        .map(|(root, scopes)| check_root(root, scopes, options.gate));
    let checked = roots.fold(Checked::default(), Checked::merge);

    let failing = if options.deny_warnings {
        Severity::Warning
    } else {
        Severity::Error
    };
    let fails = checked
        .findings
        .iter()
        .any(|finding| finding.severity >= failing);
    report::print(checked, options.format, &here)?;
    Ok(if fails { Exit::Failure } else { Exit::Success })
}

/// The paths in one root to which the findings are narrowed.
#[derive(Default)]
struct Scopes(BTreeSet<PathBuf>);

impl Scopes {
    fn include(&self, path: &Path) -> bool {
        path.ancestors().any(|above| self.0.contains(above))
    }

    fn workspace_folders(&self, root: &Path) -> BTreeSet<PathBuf> {
        let folders_of = |scope: &PathBuf| match layout::area_of(scope) {
            Area::Top if scope == root => disk::workspace_folders(&root.join(layout::WORK)),
            Area::Top => disk::workspace_folders(scope),
            Area::Workspace(folder) => vec![folder],
            Area::Shared | Area::Other => Vec::new(),
        };
        self.0.iter().flat_map(folders_of).collect()
    }

    fn narrow<'a>(
        &self,
        report: Report,
        files: impl Iterator<Item = &'a File>,
        workspaces: usize,
    ) -> Checked {
        let mut findings = report.findings;
        // A folder that cannot be read hides whatever was asked for inside it.
        let hides_scope = |path: &Path| self.0.iter().any(|scope| scope.starts_with(path));
        findings
            .retain(|finding| self.include(finding.at.path()) || hides_scope(finding.at.path()));
        Checked {
            workspaces,
            files: files.filter(|file| self.include(file.path())).count(),
            findings,
            ..Checked::default()
        }
    }
}

/// Each workspace is dropped as soon as it is checked, so memory does not grow with their number.
fn check_root(root: &Path, scopes: &Scopes, gate: bool) -> Checked {
    let mut loaded = Project::open(root, gate);
    loaded.policy.shows_reported_elsewhere = !scopes.include(&root.join(layout::PRINCIPLES));
    let shared = scopes.narrow(
        rules::check_shared(&loaded.shared, &loaded.policy),
        loaded.shared.files.values(),
        0,
    );
    let workspaces = scopes
        .workspace_folders(root)
        .into_par_iter()
        .filter_map(|folder| {
            let CheckedWorkspace { workspace, report } =
                loaded.check(&folder, scopes.0.contains(&folder))?;
            Some(scopes.narrow(report, workspace.files.values(), 1))
        });
    let tuned = Checked {
        lowered: loaded.policy.lowered().collect(),
        ..shared
    };
    tuned.merge(workspaces.reduce(Checked::default, Checked::merge))
}
