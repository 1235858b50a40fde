//! The `check` command, and `explain`, which says what its rules look for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::arguments::CheckOptions;
use super::fix::{FixPlan, Fixer, PlannedFixes};
use super::output::{self, CliError, Exit};
use super::report::{self, CheckResults, Reporter};
use super::selection::{Selection, selections_by_root};
use crate::disk;
use crate::project::Project;
use crate::rules::catalog::RULES;
use crate::rules::{Report, Rule, Severity};
use crate::text::{excerpt, nearest};
use crate::workspace::{File, layout};

pub fn run(options: &CheckOptions) -> Result<Exit, CliError> {
    let here = disk::working_directory()?;
    let selections = selections_by_root(options, &here)?;
    let (mut results, plan) = check_roots(&selections, options, &here, options.fix || options.diff);
    let mut fix_exit = Exit::Success;
    if options.diff {
        fix_exit = plan.preview()?;
    } else if options.fix {
        let changes_files = plan.changes_files();
        fix_exit = plan.apply();
        if changes_files {
            drop(results);
            (results, _) = check_roots(&selections, options, &here, false);
        }
    }

    let threshold = if options.deny_warnings {
        Severity::Warning
    } else {
        Severity::Error
    };
    let has_failed = results.worst_severity() >= Some(threshold);
    if options.diff {
        output::note(&results.summary());
    } else {
        report::print(results, options.format)?;
    }
    if has_failed {
        Ok(Exit::Failure)
    } else {
        Ok(fix_exit)
    }
}

fn check_roots<'a>(
    selections: &'a BTreeMap<PathBuf, Selection>,
    options: &CheckOptions,
    here: &'a Path,
    plans_fixes: bool,
) -> (CheckResults, FixPlan<'a>) {
    let mut results = CheckResults::default();
    let mut plan = FixPlan::default();
    let mut reporter = None;
    for (root, selection) in selections {
        // The root of the first finding decides how all paths are written.
        if results.reports.is_empty() && !options.diff {
            reporter = Some(Reporter::new(options.format, here, root));
        }
        let mut project = Project::open(root, options.gate);
        project.policy.shows_reported_elsewhere =
            !selection.contains(&root.join(layout::PRINCIPLES));
        let check = RootCheck {
            project,
            selection,
            reporter: reporter.as_ref(),
            fixer: plans_fixes.then(|| Fixer::new(root, selection, options.diff.then_some(here))),
        };
        let planned = check.run(root, &mut results);
        if let Some(fixer) = check.fixer {
            plan.roots.push((fixer, planned));
        }
    }
    (results, plan)
}

struct RootCheck<'a, 'r> {
    project: Project,
    selection: &'a Selection,
    /// None if the findings are only counted.
    reporter: Option<&'r Reporter>,
    fixer: Option<Fixer<'a>>,
}

impl RootCheck<'_, '_> {
    /// Adds what it finds to `results`.
    fn run(&self, root: &Path, results: &mut CheckResults) -> Vec<PlannedFixes> {
        results.merge(self.results(self.project.check_shared(), &self.project.shared.files));
        results.lowered.extend(self.project.policy.lowered());

        let folders = self.selection.workspace_folders(root).into_par_iter();
        let workspaces: Vec<_> = folders.map(|it| self.check_workspace(&it)).collect();
        let mut planned = Vec::new();
        for (of_workspace, fixes) in workspaces {
            results.merge(of_workspace);
            planned.extend(fixes);
        }
        planned
    }

    /// No file's text outlives this call, so memory grows only with what is to be printed.
    fn check_workspace(&self, folder: &Path) -> (CheckResults, Option<PlannedFixes>) {
        let loaded = self
            .project
            .load(folder, self.selection.names(folder), None);
        let mut results = CheckResults::default();
        if let Some(report) = self.project.check_loaded(&loaded) {
            results = self.results(report, &loaded.workspace.files);
            results.workspaces = 1;
        }
        let fixes = self.fixer.as_ref().map(|fixer| fixer.plan(folder, loaded));
        (results, fixes)
    }

    fn results(&self, report: Report, files: &BTreeMap<String, File>) -> CheckResults {
        let mut findings = report.findings;
        self.selection.filter(&mut findings);
        let mut results = CheckResults {
            files: self.selection.count(files),
            ..CheckResults::default()
        };
        for finding in &findings {
            *results.counts.entry(finding.severity).or_default() += 1;
        }
        if let Some(reporter) = self.reporter {
            results.reports = reporter.file_reports(&findings);
        }
        results
    }
}

/// Prints a rule's page, or the list of rules.
pub fn explain(code: Option<&str>) -> Result<Exit, CliError> {
    let Some(code) = code else {
        output::print(&rule_list())?;
        return Ok(Exit::Success);
    };
    let Some(rule) = Rule::with_code(&code.to_lowercase()) else {
        return Err(unknown_rule(code));
    };
    output::print(rule.page)?;
    Ok(Exit::Success)
}

fn rule_list() -> String {
    let width = RULES.iter().map(|rule| rule.code.len()).max().unwrap_or(0);
    let mut list = String::new();
    for rule in RULES {
        let class = rule.class.label();
        list += &format!("{:width$}  {class:11}  {}\n", rule.code, rule.summary());
    }
    list
}

fn unknown_rule(code: &str) -> CliError {
    let help = match nearest(code, RULES.map(|rule| rule.code)) {
        Some(suggestion) => format!("did you mean `{suggestion}`?"),
        None => "`devrites-lsp explain` lists them".to_owned(),
    };
    let message = format!("there is no rule `{}`; {help}", excerpt(code));
    CliError::new(Exit::CannotStart, message)
}
