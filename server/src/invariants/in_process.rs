//! `check`, `check --fix` and `resolve` without a process or a write, for tests that bring their own
//! expectations and try thousands of workspaces.

use std::path::Path;

use super::input::TIME;
use crate::model::questions::Status;
use crate::project::Project;
use crate::project::fix::{FixScope, plan_fixes};
use crate::resolve::{self, Context, Request, Texts};
use crate::rules::Severity;
use crate::workspace::layout;

/// The code and message of each error that `check` finds in the workspace `folder`.
pub fn errors(folder: &Path) -> Vec<String> {
    let checked = open_project(folder).check(folder, false);
    let mut errors = Vec::new();
    for finding in checked.expect("a workspace").report.findings {
        if finding.severity == Severity::Error {
            errors.push(format!("{}: {}", finding.rule.code, finding.message()));
        }
    }
    errors
}

/// The name and new text of each file that `check --fix` would write in the workspace `folder`.
pub fn fixed_files(folder: &Path) -> Vec<(String, String)> {
    let scope = FixScope {
        folder,
        is_named: false,
        includes: &|_| true,
    };
    let mut files = Vec::new();
    for change in plan_fixes(&open_project(folder), scope).changes {
        files.push((layout::name_of(&change.path).to_string(), change.after));
    }
    files
}

/// The texts of `state.md` and `questions.md` once `id` has this `answer`, or why it is refused.
pub fn resolved(
    [state, questions]: [String; 2],
    id: &str,
    answer: &str,
    is_human: bool,
) -> Result<[String; 2], String> {
    let mut request = Request::close(id, Status::Answered, answer).map_err(|it| it.to_string())?;
    request.is_human = is_human;
    let context = Context {
        slug: "seed-swap",
        time: TIME,
    };
    let resolution = resolve::resolve(&Texts { state, questions }, &[request], context);
    match resolution.refusal {
        Some(refusal) => Err(refusal.to_string()),
        None => Ok([resolution.texts.state, resolution.texts.questions]),
    }
}

fn open_project(folder: &Path) -> Project {
    Project::open(layout::root_of(folder).expect("a root"), false)
}
