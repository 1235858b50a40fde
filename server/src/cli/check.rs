//! The `check` command, and `explain`, which says what its rules look for.

use std::path::Path;

use rayon::prelude::*;

use super::arguments::CheckOptions;
use super::fix;
use super::output::{self, CliError, Exit};
use super::report::{self, CheckResults};
use super::selection::{Selection, selections_by_root};
use crate::disk;
use crate::project::{CheckedWorkspace, Project};
use crate::rules::catalog::RULES;
use crate::rules::{Rule, Severity};
use crate::text::{excerpt, nearest};
use crate::workspace::layout;

pub fn run(options: &CheckOptions) -> Result<Exit, CliError> {
    let here = disk::working_directory()?;
    let selections = selections_by_root(options, &here)?;
    let fix_exit = if options.diff {
        fix::preview(&selections, &here)?
    } else if options.fix {
        fix::apply(&selections)
    } else {
        Exit::Success
    };

    let mut results = CheckResults::default();
    for (root, selection) in &selections {
        results = results.merge(check_root(root, selection, options.gate));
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
    if options.diff {
        output::note(&results.summary());
    } else {
        report::print(results, options.format, &here)?;
    }
    if has_failed {
        Ok(Exit::Failure)
    } else {
        Ok(fix_exit)
    }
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
    let is_named = selection.names(folder);
    let CheckedWorkspace { workspace, report } = project.check(folder, is_named)?;
    let mut results = selection.filter(report, &workspace.files);
    results.workspaces = 1;
    Some(results)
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
