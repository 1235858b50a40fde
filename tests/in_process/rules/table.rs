//! Tables of edits, each with what one rule must then report.

use std::fs;

use devrites_lsp::in_process;

use crate::support::{Finding, Project};

/// The text to replace, its replacement, and a part of the rule's one finding as [`reports`] gives
/// it. With nothing to replace, a line is added at the end.
pub type Case<'a> = (&'a str, &'a str, &'a str);

/// In the place of a finding: the rule must report nothing.
pub const SILENT: &str = "";

const REVIEW: &str = "eng-review.md";
const KEPT_CURRENT: &str = "Reviewed again after each change.";

/// Makes each edit to the file `name` of a new project, and asserts what the rule `code` reports.
/// It must report the same once the workspace's Markdown has CRLF.
#[track_caller]
#[expect(clippy::print_stdout, reason = "a failure shows which case it was")]
pub fn judge(new_project: impl Fn() -> Project, name: &str, code: &str, cases: &[Case]) {
    for &(old, new, expected) in cases {
        println!("{name}: {old:?} becomes {new:?}");
        let project = new_project();
        if old.is_empty() {
            let text = fs::read_to_string(project.path(name)).unwrap_or_default();
            project.write(name, format!("{text}{new}\n"));
        } else {
            project.replace(name, old, new);
        }
        reports(&project, code, expected);
        for entry in fs::read_dir(project.path("")).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            if name.ends_with(".md") {
                project.write(&name, project.read(&name).replace('\n', "\r\n"));
            }
        }
        reports(&project, code, expected);
    }
}

/// Asserts that under `--gate` the rule `code` is [`SILENT`], or has one finding with `expected` in
/// `SEVERITY on <the marked text>: MESSAGE`.
#[track_caller]
pub fn reports(project: &Project, code: &str, expected: &str) {
    let review = fs::read_to_string(project.path(REVIEW)).unwrap_or_default();
    if review.contains(KEPT_CURRENT) {
        keep_current(project);
    }
    let mut found = Vec::new();
    for finding in project.findings(&["--gate"]) {
        if finding.code == code {
            found.push(describe(project, &finding));
        }
    }
    let is_as_expected = match &found[..] {
        [] => expected == SILENT,
        [only] => expected != SILENT && only.contains(expected),
        _ => false,
    };
    assert!(is_as_expected, "{code}: not {expected:?}, but {found:#?}");
}

/// Records the review of a current engine, now and before each of [`reports`]. An edit to a reviewed
/// file would otherwise take away the only sign of that engine.
pub fn keep_current(project: &Project) {
    let digest = in_process::current_digest(&project.path(""));
    let mut review = format!("{KEPT_CURRENT}\nReadiness inputs SHA-256: {digest}\n");
    for line in project.read(REVIEW).lines() {
        if line != KEPT_CURRENT && !line.starts_with("Readiness inputs") {
            review += &format!("{line}\n");
        }
    }
    project.write(REVIEW, review);
}

fn describe(project: &Project, finding: &Finding) -> String {
    let bytes = fs::read(project.top().join(&finding.path)).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let line = text.lines().nth(finding.start.line - 1).unwrap_or_default();
    let length = finding.end.column.saturating_sub(finding.start.column);
    let marked = line.chars().skip(finding.start.column - 1).take(length);
    let marked = String::from_iter(marked);
    format!("{} on <{marked}>: {}", finding.severity, finding.message)
}

/// Moves the workspace of `project` to `phase`.
pub fn moved_to(phase: &str, project: Project) -> Project {
    let state = project.read("state.md");
    let row = state.lines().find(|line| line.starts_with("| phase |"));
    project.replace("state.md", row.unwrap(), &format!("| phase | {phase} |"));
    project
}
