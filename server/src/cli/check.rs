//! `--check`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::arguments::CheckOptions;
use super::output::{CliError, Exit};
use super::report::{self, Checked};
use crate::disk::{self, Relatives, Target};
use crate::rules::{self, Policy, Report, Severity};
use crate::workspace::layout::{self, Area};
use crate::workspace::{File, RequiredInputs, Shared, Workspace};

pub fn run(options: &CheckOptions) -> Result<Exit, CliError> {
    let here = disk::working_directory()?;
    let mut targets = options.paths.iter().map(|path| Target::new(path)).collect::<Result<Vec<_>, _>>()?;
    if targets.is_empty() {
        targets.push(Target::whole(disk::default_root(&here)?));
    }
    let mut scopes_by_root: BTreeMap<PathBuf, Scopes> = BTreeMap::new();
    for Target { root, scope } in targets {
        scopes_by_root.entry(root).or_default().0.insert(scope);
    }
    let roots = scopes_by_root.iter().map(|(root, scopes)| check_root(root, scopes, options.gate));
    let checked = roots.fold(Checked::default(), Checked::merge);

    let failing = if options.deny_warnings { Severity::Warning } else { Severity::Error };
    let fails = checked.findings.iter().any(|finding| finding.severity >= failing);
    report::print(checked, options.format, &here)?;
    Ok(if fails { Exit::Failure } else { Exit::Success })
}

/// A root, ready to have its workspaces checked one by one.
pub struct Root {
    pub shared: Shared,
    policy: Policy,
    relatives: Relatives,
}

impl Root {
    pub fn load(root: &Path, gate: bool) -> Self {
        let shared = disk::load_shared(root);
        Self { policy: Policy::new(&shared, gate), shared, relatives: Relatives::new(root) }
    }

    /// Loads and checks the workspace in `folder`, if there is one. Finished work is judged in full only if it `is_named`.
    pub fn check(&self, folder: &Path, is_named: bool) -> Option<(Workspace, Report)> {
        let workspace = Some(disk::load_workspace(folder)).filter(Workspace::exists)?;
        let around = disk::read_external_inputs(
            &workspace,
            &RequiredInputs::new(&self.shared, &workspace, is_named),
            &self.relatives,
        );
        let report = rules::check_workspace(&self.shared, &workspace, &around, &self.policy);
        Some((workspace, report))
    }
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

    fn narrow<'a>(&self, report: Report, files: impl Iterator<Item = &'a File>, workspaces: usize) -> Checked {
        let mut findings = report.findings;
        // A folder that cannot be read hides whatever was asked for inside it.
        let hides_scope = |path: &Path| self.0.iter().any(|scope| scope.starts_with(path));
        findings.retain(|finding| self.include(finding.at.path()) || hides_scope(finding.at.path()));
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
    let mut loaded = Root::load(root, gate);
    loaded.policy.shows_reported_elsewhere = !scopes.include(&root.join(layout::PRINCIPLES));
    let shared = scopes.narrow(rules::check_shared(&loaded.shared, &loaded.policy), loaded.shared.files.values(), 0);
    let workspaces = scopes.workspace_folders(root).into_par_iter().filter_map(|folder| {
        let (workspace, report) = loaded.check(&folder, scopes.0.contains(&folder))?;
        Some(scopes.narrow(report, workspace.files.values(), 1))
    });
    let tuned = Checked { lowered: loaded.policy.lowered().collect(), ..shared };
    tuned.merge(workspaces.reduce(Checked::default, Checked::merge))
}
